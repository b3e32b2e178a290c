import { styleText } from 'node:util'
import { printable } from '../../base/text.ts'
import { type RunResult, type TestResult, tally } from '../results.ts'
import { describeProblem, type Paint, shortPath } from './problem.ts'

const COLOURS = { pass: 'green', fail: 'red', skip: 'yellow' } as const

// `styleText` leaves the text alone where the output is no terminal, or NO_COLOR is set.
const paint: Paint = (style, text) => styleText(style, text, { stream: process.stdout })
const indent = (text: string): string => text.replace(/^(?=.)/gm, '  ')
const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`

export const prettyFile = (file: string): string => `\n${paint('bold', printable(shortPath(file)))}:\n`

export function prettyTest({ title, status, ms, failures, warnings, logs }: TestResult): string {
  const time = status === 'skip' ? '' : paint('dim', ` [${ms.toFixed(2)}ms]`)
  const details = [
    logs.map(line => printable(line).replace(/^/gm, paint('dim', '> '))).join('\n'),
    ...failures.map(failure => describeProblem(failure, paint)),
    ...warnings.map(warning => `${paint('yellow', 'warning:')} ${describeProblem(warning, paint)}`),
  ]
  const body = details.filter(Boolean).map(text => `${indent(text)}\n\n`)
  return `${paint(COLOURS[status], `(${status})`)} ${printable(title)}${time}\n${body.join('')}`
}

export function prettySummary({ files, ms, hasBailed }: RunResult): string {
  const { pass, fail, skip } = tally(files)
  const warned = files.flatMap(({ tests }) => tests).filter(test => test.status === 'pass' && test.warnings.length > 0)
  const lines = [
    paint('green', ` ${pass} pass`),
    skip > 0 && paint('yellow', ` ${skip} skip`),
    paint(fail > 0 ? 'red' : 'dim', ` ${fail} fail`),
    `Ran ${plural(pass + fail, 'test')} across ${plural(files.length, 'file')}. [${(ms / 1000).toFixed(2)}s]`,
    hasBailed && 'Stopped at the first failure.',
    warned.length > 0 &&
      `A tick or hook threw in ${plural(warned.length, 'passing test')}; --strict makes that a failure.`,
  ]
  return `\n${lines.filter(Boolean).join('\n')}\n`
}
