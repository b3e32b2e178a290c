import { InputError } from '../base/errors.ts'
import { elapsedMs } from '../base/stand-ins.ts'
import { printable } from '../base/text.ts'
import type { CompileCache } from '../plugin/cache.ts'
import { inputFiles } from '../plugin/files.ts'
import { readPlugin } from '../plugin/plugin.ts'
import { writeReports } from '../plugin/reports.ts'
import type { TestFile } from './discover.ts'
import { type FileOptions, FileRun } from './file-run.ts'
import { Plugins } from './plugins.ts'
import { jsonReport } from './reporters/json.ts'
import { junitReport } from './reporters/junit.ts'
import { prettyFile, prettySummary, prettyTest } from './reporters/pretty.ts'
import { type FileResult, type RunResult, type TestResult, tally } from './results.ts'

const REPORTS = { json: jsonReport, junit: junitReport }

export interface RunOptions extends FileOptions {
  readonly cache?: CompileCache | undefined
  readonly bail?: boolean | undefined
  readonly reporter?: keyof typeof REPORTS | undefined
  /** Where the reporter writes. Without it the report takes the place of the usual output. */
  readonly outputFile?: string | undefined
  /** The folder for coverage reports. Unset, none is measured. */
  readonly coverageDir?: string | undefined
}

export interface RunStatus {
  readonly hasPassed: boolean
  /** By test file, the files and folders that it ran on. */
  readonly inputs: ReadonlyMap<string, ReadonlySet<string>>
}

/** No report may overwrite a test or its mod, even one that the run never came to read. */
function noteInputs(found: readonly TestFile[], plugins: Plugins): void {
  for (const { file } of found) inputFiles.add(file)
  for (const dir of new Set(found.flatMap(({ modDir }) => modDir ?? []))) {
    try {
      if (!plugins.read.some(({ root }) => root === dir)) readPlugin(dir)
    } catch (error) {
      if (!(error instanceof InputError)) throw error
    }
  }
}

/** Runs test files one after another, and reports as it goes. */
export async function runTests(found: readonly TestFile[], options: RunOptions): Promise<RunStatus> {
  const { reporter, outputFile, coverageDir, pattern, bail } = options
  const isQuiet = reporter !== undefined && outputFile === undefined
  const print = (text: string): void => void (isQuiet || process.stdout.write(text))
  const coverage = coverageDir === undefined ? undefined : await import('./coverage.ts')
  await coverage?.startCoverage()
  const startedAt = elapsedMs()
  const plugins = new Plugins(options.cache)
  const inputs = new Map<string, ReadonlySet<string>>()
  const files: FileResult[] = []
  let hasBailed = false

  for (const testFile of found) {
    const { file } = testFile
    const run = new FileRun(testFile, plugins, options, testFile === found.at(-1))
    const tests: TestResult[] = []
    inputs.set(file, run.inputs)
    // Nobody watches a pipe line by line, and one write for a file costs less than one for each test.
    if (!process.stdout.isTTY) process.stdout.cork()
    for await (const test of run.results()) {
      if (tests.push(test) === 1) print(prettyFile(file))
      print(prettyTest(test))
      hasBailed = bail === true && test.status === 'fail'
      if (hasBailed) break
    }
    process.stdout.uncork()
    if (tests.length > 0) files.push({ file, tests })
    if (hasBailed) break
  }

  const result: RunResult = { files, ms: elapsedMs() - startedAt, hasBailed }
  if (outputFile !== undefined || coverage) noteInputs(found, plugins)
  if (coverage && coverageDir !== undefined) {
    const table = await coverage.reportCoverage(plugins.read, coverageDir)
    ;(isQuiet ? process.stderr : process.stdout).write(`\n${printable(table)}`)
  }
  print(prettySummary(result))
  if (reporter && outputFile !== undefined)
    writeReports('--output-file', new Map([[outputFile, REPORTS[reporter](result)]]))
  else if (reporter) process.stdout.write(REPORTS[reporter](result))

  const isUnmatched = pattern !== undefined && found.length > 0 && files.length === 0
  if (isUnmatched) process.stderr.write(`tickover: no test's title matches ${printable(String(pattern))}\n`)
  return { hasPassed: tally(files).fail === 0 && !isUnmatched, inputs }
}
