// A row holds all that the engine, validate and audit know of one event or method. Its fields are checked by `types/`.
import type { CoreEngineInterface, CoreEventName, CoreEventOf, OpEventName, ResultOf } from 'claude-code'
import type { Check, Shape, Shapes } from './checks.ts'
import type { Fields } from './methods.ts'

/** `live` works in a session. `test-only` can be raised, hooked and stubbed, but nothing answers it at the bottom. */
export type Support = 'live' | 'test-only'
/** What raises an event: the person's request to the mod, typing or a turn, or anything else. */
type Trigger = 'asked' | 'perTurn' | 'unattended'

export type Trait =
  | 'gate' // A hook's answer can refuse what was asked, as it can for every call on `$`.
  | 'holdsQueue' // The running prompt or command waits for its hooks in full.
  | 'refusesPrompts' // Its hooks may not submit a prompt.
  | 'private' // A mod hears it only for its own drawings, unless a matcher names another's.
  | 'notedAsPrivate' // Validate says so. As in Claude Code, these are not quite the same events.
  | 'indirect' // It is raised only on the way to something else, so a test has no call for it.
  | 'writes' // The call changes something that outlasts it.
  | 'redirectable' // A hook can change which command is run, or which address is asked.
  | 'pinsAll' // No field may be rewritten.
  | 'logs' // The call counts towards a mod's limit of lines.
  | 'usesBudget' // The wait for its answer is the hook's own time.
  | 'waits' // It is answered when its time has come, so `mock.clock` holds it.
  | 'guardsFiles' // Its hooks are asked about every call that amounts to it.
  | 'admitsTool' // A tool call raises it on its way to the tool.
  | 'aboutAgent' // Its origin is the engine, even in a subagent that a mod spawned.
  | 'prolongs' // Its hooks can keep one turn going.
  | 'versioned' // With `isVersioned`, a version stands beside the value, for hooks and for the caller.
  | 'exactOnly' // No pattern with `*` or `!` hears it.
  | 'nounOnly' // `noun.*` hears it, but `*` and negations do not.
  | 'runsProgram' // Its `argv` is started.
  | 'fetches' // Its `url` is asked.

type Dollar = Omit<CoreEngineInterface, 'plugin'>
export type MethodName = { [Noun in keyof Dollar]: `${Noun}.${keyof Dollar[Noun] & string}` }[keyof Dollar]
export type Name = CoreEventName | MethodName

type KeyOf<T> = T extends readonly unknown[] ? never : T extends object ? keyof T & string : never
type At<Table, N> = N extends keyof Table ? Table[N] : never
type Method<N> = N extends `${infer Noun}.${infer Verb}` ? At<At<Dollar, Noun>, Verb> : never
type InputField<N> = KeyOf<At<CoreEventOf, N>>
type Option<N> = Method<N> extends (...args: infer Args) => unknown ? KeyOf<Args[number]> : never

/** How an argument enters `e`: whole under a name, spread, or only the fields of a list. Its `signal` never does. */
type Param<Field> = Field | '...' | readonly Field[]
/** Why a well-formed answer is refused, given what `next` last resolved to and what the hook heard. */
export type Verify = (result: Fields, answered: unknown, e: Fields | undefined) => string | undefined

interface Facts<Arg extends string, Input extends string, Result extends string> {
  /** Set for a method of `$`. */
  params?: readonly Param<Arg>[]
  /** What the caller gets in place of a promise. A `notice` gives nothing; a `local` is answered inside the realm. */
  kind?: 'notice' | 'stream' | 'timer' | 'registration' | 'local'
  defaults?: Partial<Record<Arg, unknown>>
  /** What a call must fit, with its defaults, before any hook hears it. */
  args?: Shapes<Arg> | Check
  /** The event that the method raises, where it is not one itself. */
  event?: Name
  /** The other events that a call leads to. */
  alsoRaises?: readonly Name[]
  /** It may make a model request on the mod's behalf. */
  spends?: true
  /** The methods whose work it does, and with which it is denied. */
  amountsTo?: readonly MethodName[]
  /** The argument that names what it writes, where that is not the first. */
  written?: Arg
  /** What a hook may pass to `next`. The values of a call are checked by whoever answers it. */
  input?: Shapes<Input>
  /** Rules like those below, for what lies deeper than the fields of `e`. */
  rewrite?: { check(given: Fields, passed: Fields): string | undefined; restore(given: Fields, passed: Fields): Fields }
  /** A hook may not rewrite a `pinned` field. A `restored` one is put back if left out, and a `kept` one is both. */
  pinned?: readonly Input[]
  restored?: readonly Input[]
  kept?: readonly Input[]
  result?: Shapes<Result> | Check
  /** An answer that is let through without the checks of `result`. */
  bareResult?: Shape
  /** The other answer. `excludes` may not stand beside it, and an early one is too late once `next` has answered. */
  refusal?: { key: Result; reason?: Shape; excludes?: Result; isEarly?: true }
  verify?: Verify
  /** Set where hooks are async generators. */
  chunk?: Shape
  /** The fields of an answer that make the model run. */
  prompting?: readonly Result[]
  traits?: readonly Trait[]
}

/** `trigger` is set for an event that the engine raises, which has its own result where a call has `{ value }`. */
export type AnyRow = Readonly<Facts<string, string, string> & { support: Support; trigger?: Trigger; reason?: string }>

/** The names of positional arguments that no event hears. */
type Unheard = { 'ui.ask': 'question' | 'options'; 'session.waitUntil': 'work'; 'wasm.compile': 'source' }
type ArgField<N> = InputField<N extends 'http.stream' ? 'http.fetch' : N> | Option<N> | At<Unheard, N>
type FactsOf<N> = Facts<ArgField<N>, InputField<N>, KeyOf<At<ResultOf, N>>>
type EngineEventName = Exclude<CoreEventName, OpEventName>
type EventFacts<N> = FactsOf<N> & (N extends MethodName ? { params: unknown } : { params?: never })
/** `name` is never set: through it, the key of a row gives the types of its fields. */
type Row<N, S = Support> = AnyRow & { support: S; name?: N }
export type Rows<Noun extends string> = { [N in Extract<Name, `${Noun}.${string}`>]: Row<N> }

const rowsWith = <S extends Support>(support: S, reason?: string) => ({
  /** An event that the engine raises. With `params`, it is a method too. */
  event: <N extends EngineEventName>([trigger, ...traits]: [Trigger, ...Trait[]], facts: NoInfer<EventFacts<N>>) =>
    ({ support, reason, trigger, traits, ...(facts as object) }) as Row<N, S>,
  method: <N extends Exclude<Name, EngineEventName>>(
    params: NoInfer<Param<ArgField<N>>[]>,
    facts?: NoInfer<FactsOf<N>>,
  ) => ({ support, reason, params, ...facts }) as Row<N, S>,
})
export const live = rowsWith('live')
export const testOnly = { ...rowsWith('test-only'), because: (reason: string) => rowsWith('test-only', reason) }
