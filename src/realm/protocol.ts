// What the kernel and a realm say to each other. Every `data` is text from `encode`, or a `Parcel` where it says so.
import type { Parcel } from './parcel.ts'

/** The kernel's note of why some guest code is running. A realm only carries it from a host message to the guest's. */
export type Frame = object

/** What a realm may read of a hook's time budget. */
export interface TimeBudgetFacts {
  readonly budgetMs: number
  readonly spentMs: number
  /** Unset while the hook waits on `next` or `$`, which is free. */
  readonly countingSince: number | undefined
}

/** One cell for all realms, since only one runs at a time. No mod can reach it. */
export interface Running {
  frame: Frame | undefined
  /** The time in the virtual world. */
  now: number
}

export interface ErrorFacts {
  readonly name: string
  readonly message: string
  readonly stack: string
}

export type TimerKind = 'clock.after' | 'clock.every' | 'setTimeout' | 'setInterval'

/** How `engine.create` left `$`. A noun with no `provider` is the engine's own. */
export type NounTable = Record<string, Noun>
export interface Noun {
  readonly provider?: string
  readonly methods?: Record<string, { readonly handle: number; readonly isStream: boolean }>
  readonly withheldBy?: string
}

export interface HookMessage {
  readonly op: 'hook'
  readonly id: number
  readonly hook: number
  readonly event: string
  readonly data: string
  readonly origin: string
  readonly budget: TimeBudgetFacts
  /** Set to run the hook's `.catch` handler in its place. */
  readonly caught: string | undefined
}

/** What a realm's code threw. The kernel never looks inside, and hands it back only to that realm. */
export interface Thrown {
  readonly value: unknown
}

/** A request fails with `thrown`, or else with an error whose message is `data`. */
export interface Rejection {
  readonly op: 'reject'
  readonly id: number
  readonly data: string
  readonly name?: string | undefined
  readonly thrown?: Thrown | undefined
}

/** To a realm. The kernel numbers tasks; the realm numbers its requests and timers. */
export type HostMessage =
  // Tasks
  | HookMessage
  | { readonly op: 'register'; readonly id: number; readonly entry: string; readonly data: string }
  | { readonly op: 'invoke'; readonly id: number; readonly handle: number; readonly data: string }
  | { readonly op: 'abort' | 'resume'; readonly id: number }
  // Requests
  | { readonly op: 'answer'; readonly id: number; readonly data: Parcel; readonly trail: string | undefined }
  | { readonly op: 'chunk'; readonly id: number; readonly data: string }
  | Rejection
  // Timers
  | { readonly op: 'fire' | 'disarm'; readonly id: number }
  // The rest
  | { readonly op: 'nouns'; readonly data: string }
  | { readonly op: 'release'; readonly handle: number }
  | { readonly op: 'unhandled'; readonly reason: unknown }

/** From a realm. `site` is `file:line:column` in compiled code. */
export type GuestMessage = { frame?: Frame } & (
  | TaskMessage
  | RequestMessage
  | { op: 'pull' | 'cancel'; id: number }
  | {
      op: 'on'
      id: number
      pattern: string
      matcher: string
      namesPlugin: boolean
      namesComponent: boolean
      site: string | undefined
    }
  | { op: 'catch'; id: number }
  /** A hook, or a counted statement, runs for the first time. */
  | { op: 'entered'; id: number }
  | { op: 'reached'; probe: number }
  | { op: 'arm'; id: number; kind: TimerKind; ms: number; site: string | undefined }
  | { op: 'rearm' | 'clear' | 'ticked'; id: number }
  | { op: 'fault'; where: 'timer' | 'promise'; error: ErrorFacts }
  | { op: 'console'; level: string; text: string }
  | { op: 'undrawable'; element: string; surface: string; site: string | undefined }
)

export type TaskMessage =
  | { op: 'return'; task: number; data: Parcel }
  | { op: 'yield'; task: number; data: string }
  | { op: 'throw'; task: number; error: ErrorFacts; thrown: Thrown; blame: Blame; isSync: boolean }
  | { op: 'unmatched'; task: number }
  /** Without `data`, `e` goes on as it came. */
  | { op: 'next'; task: number; id: number; data: string | undefined; tier: string | undefined }

/** Whether the code threw, answered something that cannot be sent, or let through a rejection of its `next`. */
export type Blame = 'throw' | 'shape' | 'beneath'

/** A call on `$`, or an extension's question to a service. A notice wants no answer and has the id 0. */
export interface RequestMessage {
  op: 'call' | 'ask'
  id: number
  name: string
  data: Parcel
  isStreamed: boolean
  site: string | undefined
}

export interface Stream<Chunk = unknown, Result = unknown> extends AsyncGenerator<Chunk, Result> {
  readonly result: Promise<Result>
}

/** What guest extensions, such as drawing and the test kit, are built on. */
export interface Runtime {
  readonly plugin: { readonly name: string; readonly root: string }
  /** Gives a function a number by which the kernel can `invoke` it. */
  expose(callback: (...args: never[]) => unknown): number
  release(handle: number): void
  /** Asks a service that the kernel `provide`s. */
  ask(service: string, args?: unknown): Promise<unknown>
  askStream(service: string, args?: unknown): Stream
  /** Runs a module that the realm was given, and waits for its top level. */
  importModule(file: string): Promise<Record<string, unknown>>
  provideModule(name: string, exports: object): void
  /** As a mod's `on`, but at any time. */
  on(pattern: string, ...rest: unknown[]): { catch(handler: unknown): void }
  /** Says that a hook is the extension's own, so that no stack is taken to learn its place in a module. */
  own<Hook extends object>(hook: Hook): Hook
  /** The time on a clock that is not the real one. */
  now(): number
  /** Forgets every hook, for a realm that moves on to another kernel. */
  clearHooks(): void
  /** The place in the realm's modules that is calling now, for `Realm.locate`. */
  site(): string | undefined
  /** Names objects that modules can reach and that outlive them. A realm in which one changes is not used again. */
  watch(value: unknown): void
}

export type Extension = (runtime: Runtime) => void
