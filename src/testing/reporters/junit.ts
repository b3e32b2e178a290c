import { printable } from '../../base/text.ts'
import { type FileResult, type Problem, type RunResult, type TestResult, tally } from '../results.ts'
import { describeProblem, shortPath, unpainted } from './problem.ts'

/** What XML cannot hold even as a reference, once `printable` has taken the control characters. */
const UNSPEAKABLE = /[\ufffe\uffff\p{Surrogate}]/gu

const escaped = (text: string): string =>
  printable(text)
    .replace(UNSPEAKABLE, '\ufffd')
    .replace(/[&<>"]/g, character => `&#${character.charCodeAt(0)};`)

function element(name: string, attributes: Record<string, string | number>, content = ''): string {
  const pairs = Object.entries(attributes).map(([key, value]) => ` ${key}="${escaped(String(value))}"`)
  return `<${name}${pairs.join('')}${content ? `>${content}</${name}>` : '/>'}\n`
}

const seconds = (ms: number): string => (ms / 1000).toFixed(3)
const described = (problems: readonly Problem[]): string =>
  escaped(problems.map(problem => describeProblem(problem, unpainted)).join('\n\n'))

function testCase(file: string, { title, status, ms, failures, warnings, logs }: TestResult): string {
  const parts = [
    status === 'skip' && element('skipped', {}),
    failures[0] && element('failure', { message: failures[0].message.split('\n')[0] ?? '' }, described(failures)),
    logs.length > 0 && element('system-out', {}, escaped(logs.join('\n'))),
    warnings.length > 0 && element('system-err', {}, described(warnings)),
  ]
  return element('testcase', { name: title, classname: file, file, time: seconds(ms) }, parts.filter(Boolean).join(''))
}

function counts(files: readonly FileResult[]): Record<string, number> {
  const { pass, fail, skip } = tally(files)
  return { tests: pass + fail + skip, failures: fail, errors: 0, skipped: skip }
}

function testSuite(result: FileResult): string {
  const name = shortPath(result.file)
  const time = seconds(result.tests.reduce((sum, { ms }) => sum + ms, 0))
  const cases = result.tests.map(test => testCase(name, test))
  return element('testsuite', { name, ...counts([result]), time }, `\n${cases.join('')}`)
}

export function junitReport({ files, ms }: RunResult): string {
  const attributes = { name: 'tickover', ...counts(files), time: seconds(ms) }
  return `<?xml version="1.0" encoding="UTF-8"?>\n${element('testsuites', attributes, `\n${files.map(testSuite).join('')}`)}`
}
