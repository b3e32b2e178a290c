import type { BaseHookInput, ClassicHookEvent, ClassicOwnFields, ClassicResult } from 'claude-code'
import type { Call } from '../kernel/chain/call.ts'
import type { Kernel } from '../kernel/kernel.ts'
import { type MaybeAsync, SyncPromise, whenDone } from '../kernel/loop/sync-promise.ts'
import * as classic from '../nouns/classic.ts'
import type { Commands } from '../nouns/commands.ts'
import type { Settings } from '../plugin/settings.ts'
import type { World } from '../worlds/world.ts'
import type { BackgroundTasks } from './background/tasks.ts'
import type { AgentEvent } from './events.ts'
import type { AgentOptions } from './options.ts'
import type { Ledger, Spender } from './spending/ledger.ts'

/** What the agent needs of its session. */
export interface AgentHost {
  readonly kernel: Kernel
  readonly world: World
  readonly cwd: string
  readonly id: string
  /** Null where nobody is there to give permission. */
  readonly surface: string | null
  readonly commands: Commands
  readonly settings: Settings
  ready(): Promise<void>
  /** The main loop's transcript, or a subagent's. Empty where none is kept. */
  transcriptPath(agentId?: string): string
}

/** What the parts of one loop share. */
export interface Context extends Pick<AgentHost, 'kernel' | 'world' | 'cwd'> {
  /** To spread into the `e` of its events. The main loop's is empty. */
  readonly ids: { readonly agentId?: string }
  readonly isInteractive: boolean
  sessionId(): string
  readonly transcriptPath: AgentHost['transcriptPath']
  readonly options: AgentOptions
  readonly ledger: Ledger
  readonly background: BackgroundTasks
  /** The mod that pays for what a tool call sets going: the one that made it, or that pays for the loop's turn. */
  payerOf(call: Call, agentId: string | undefined): Spender | undefined
  emit(event: AgentEvent): void
}

export function envelopeOf({ sessionId, transcriptPath, cwd, options }: Context): BaseHookInput {
  return {
    ...classic.envelopeOf(sessionId(), cwd, transcriptPath()),
    permission_mode: options.permissionMode ?? 'default',
  }
}

export const raiseClassic = <Name extends Exclude<ClassicHookEvent, 'PreToolUse'>>(
  context: Context,
  name: Name,
  fields: ClassicOwnFields[Name],
  options: classic.ClassicOptions,
): SyncPromise<ClassicResult> => classic.raiseClassic(context.kernel, envelopeOf(context), name, fields, options)

/** Stops waiting at an abort, whether or not the work heeds it. */
export function untilAborted<T>(signal: AbortSignal, work: () => MaybeAsync<T>): SyncPromise<T> {
  const done = new SyncPromise<T>()
  const abort = (): void => done.reject(signal.reason)
  const forget = (): void => signal.removeEventListener('abort', abort)
  signal.addEventListener('abort', abort)
  done.listen(forget, forget)
  if (signal.aborted) abort()
  else whenDone(work, done.resolve, done.reject)
  return done
}
