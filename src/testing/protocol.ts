// What the runner and the kit inside a test file's realm say to each other.
import type { Fields } from '../api/methods.ts'
import type { Tier } from '../api/patterns.ts'
import type { ErrorFacts } from '../realm/protocol.ts'

export type PluginTier = Exclude<Tier, 'core'>

/** The name by which the runner starts the kit, as it would a mod's entry. */
export const KIT_ENTRY = 'tickover:kit'
export const DEFAULT_TIMEOUT_MS = 5_000

export const ENDED = 'this test has ended: await its calls on $'

export interface Thrown extends ErrorFacts {
  readonly sides?: { readonly expected: string; readonly received: string } | undefined
}

export interface DeclaredTest {
  readonly title: string
  readonly mode: 'run' | 'only' | 'skip'
  readonly timeoutMs: number
  /** How long its code may run without a pause. */
  readonly stallMs: number
  readonly site: string | undefined
}

/** What a file declared while it loaded. */
export interface Declarations {
  readonly tests: readonly DeclaredTest[]
  /** The handle of a function from a `TestRequest` to a `TestOutcome`. */
  readonly run: number
  readonly thrown: Thrown | undefined
}

export interface TestRequest {
  readonly index: number
  readonly snapshots: readonly string[]
  /** What `toMatchSnapshot` may write: nothing, those that are not there yet, or all. */
  readonly writes: 'none' | 'new' | 'all'
}

export interface TestOutcome {
  readonly thrown: Thrown | undefined
  readonly snapshots: readonly string[]
}

/** The plugins of one test. */
export interface TestPlugins {
  readonly tier: PluginTier
  readonly options: Fields | undefined
  readonly inline: readonly { readonly name: string; readonly tier: PluginTier; readonly source: string }[]
  /** Why the test's own hooks cannot load. */
  readonly refusal: string | undefined
}

/** A call of a method of one of the test's sessions. */
export interface Act {
  readonly id: number
  readonly method: string
  readonly args: readonly unknown[]
}

export interface SessionUpdate {
  /** What to add to the session's lists. */
  readonly added: Record<'toasts' | 'logs' | 'failures', string[]>
  /** Its other fields. */
  readonly facts: Fields
}

export type ActAnswer = SessionUpdate & { readonly value?: unknown; readonly error?: string }
