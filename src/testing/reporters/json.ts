import { type Problem, type RunResult, tally } from '../results.ts'
import { shortPath } from './problem.ts'

const problemOf = ({ message, position, sides }: Problem): object => ({
  message,
  ...(position && { ...position, file: shortPath(position.file) }),
  ...sides,
})

export function jsonReport({ files, ms }: RunResult): string {
  const tests = files.flatMap(({ file, tests }) =>
    tests.map(({ title, status, ms, failures, warnings, logs }) => ({
      file: shortPath(file),
      name: title,
      status,
      durationMs: Math.round(ms),
      failures: failures.map(problemOf),
      warnings: warnings.map(problemOf),
      logs,
    })),
  )
  return `${JSON.stringify({ ...tally(files), durationMs: Math.round(ms), tests }, null, 2)}\n`
}
