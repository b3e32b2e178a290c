// What the host and its engine's process say to each other.
import type {
  Drawings,
  Engine,
  EngineEvent,
  EngineOptions,
  Fields,
  HostTool,
  ModelPiece,
  ToolCall,
  ToolOutcome,
  TraceRecord,
} from './api.d.ts'

type Callbacks = 'model' | 'tools' | 'world' | 'person' | 'onEvent' | 'onTrace'

/** The options as plain data. Each function of the host's is known by its name in `supplied`. */
export interface Setup extends Omit<EngineOptions, Callbacks> {
  readonly cwd: string
  readonly env: Record<string, string | undefined>
  readonly tools: readonly Omit<HostTool, 'run'>[] | undefined
  readonly supplied: readonly string[]
  readonly hasFiles: boolean
  readonly isInteractive: boolean
  readonly isTraced: boolean
}

/** An error would lose its `code` and `status` on the way, so it crosses as a value. */
export type Settled = { value: unknown } | { error: { message: string; code?: string; status?: number } }

export interface HostSide {
  call(ticket: number, name: string, args: unknown[]): Promise<Settled>
  cancel(ticket: number): void
  event(event: EngineEvent): void
  trace(record: TraceRecord): void
}

export interface EngineSide
  extends Pick<
    Engine,
    | 'submit'
    | 'interrupt'
    | 'sessionId'
    | 'passPrompt'
    | 'spending'
    | 'draw'
    | 'erase'
    | 'press'
    | 'input'
    | 'select'
    | 'setDraft'
  > {
  start(setup: Setup): Promise<void>
  /** Ends the session, and then the process. */
  end(): Promise<void>
  /** The next piece of the answer to a call. It is done when the engine wants another. */
  piece(ticket: number, piece: ModelPiece): Promise<void>
  raise(event: string, e: Fields, answer: string | undefined): Promise<unknown>
  passToolCall(call: ToolCall, run: string): Promise<ToolOutcome>
  drawings(size: Parameters<Engine['drawings']>[0]): Promise<Drawings>
}

/** Calls one of the host's functions by name. */
export type AskHost = <T>(
  name: string,
  args: unknown[],
  signal?: AbortSignal,
  onPiece?: (piece: ModelPiece) => Promise<void>,
) => Promise<T>
