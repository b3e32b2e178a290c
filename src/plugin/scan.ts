import { InputError, type Position } from '../api/errors.ts'
import type { Graph } from './graph.ts'

export interface ScannedHook {
  /** As given to `on`: a name, a glob or a negation. */
  readonly event: string
  /** As validate prints it, such as `{tool=Read}`; empty without one. */
  readonly matcher: string
  readonly hasCatch: boolean
  readonly position: Position
}

export interface StateAddress {
  readonly plugin: string
  readonly key: string
}

/** What a hooks module can do, read off its source. */
export interface Scan {
  /** In source order. */
  readonly hooks: readonly ScannedHook[]
  /** Methods of `$`, such as `fs.read`: sorted, each once. */
  readonly calls: readonly string[]
  readonly env: { readonly reads: readonly string[]; readonly writes: readonly string[] }
  readonly state: { readonly reads: readonly StateAddress[]; readonly writes: readonly StateAddress[] }
  /** The first use of `next.to`, which a plugin of the user tier may not make. */
  readonly jump?: Position
}

export const EMPTY_SCAN: Scan = {
  hooks: [],
  calls: [],
  env: { reads: [], writes: [] },
  state: { reads: [], writes: [] },
}

export function scanGraph({ entry }: Graph): Scan {
  if (!entry.exports.has('register')) throw new InputError('the module exports no "register"', { file: entry.file })
  return EMPTY_SCAN
}
