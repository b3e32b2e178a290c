import type { Position } from '../base/errors.ts'

export interface Problem {
  readonly message: string
  readonly position?: Position | undefined
  /** The calls that led there, innermost first, each as `name (file:line:column)`. */
  readonly frames?: readonly string[]
  /** Two texts that should have been the same. */
  readonly sides?: { readonly expected: string; readonly received: string } | undefined
}

export type Status = 'pass' | 'fail' | 'skip'

export interface TestResult {
  /** Its name, led by those of the groups around it. */
  readonly title: string
  readonly status: Status
  readonly ms: number
  readonly failures: readonly Problem[]
  /** Ticks and hooks that threw while it ran. */
  readonly warnings: readonly Problem[]
  readonly logs: readonly string[]
}

export interface FileResult {
  readonly file: string
  readonly tests: readonly TestResult[]
}

export interface RunResult {
  readonly files: readonly FileResult[]
  readonly ms: number
  /** Set where `--bail` left tests unrun. */
  readonly hasBailed: boolean
}

export function tally(files: readonly FileResult[]): Record<Status, number> {
  const counts = { pass: 0, fail: 0, skip: 0 }
  for (const { tests } of files) for (const { status } of tests) counts[status]++
  return counts
}
