import type { BaseHookInput, ClassicHookEvent, ClassicOwnFields, ClassicResult, PromptContextBlock } from 'claude-code'
import type { Effort } from '../api/models.ts'
import { factsOf } from '../api/models.ts'
import type { Cause } from '../kernel/cause.ts'
import type { Call } from '../kernel/chain/call.ts'
import type { Kernel } from '../kernel/kernel.ts'
import { type MaybeAsync, SyncPromise, whenDone } from '../kernel/loop/sync-promise.ts'
import type { Mod } from '../kernel/mods/mod.ts'
import * as classic from '../nouns/classic.ts'
import type { Commands } from '../nouns/commands.ts'
import type { Plugin } from '../plugin/plugin.ts'
import type { Settings } from '../plugin/settings.ts'
import type { ToolQuestion } from '../ui/questions.ts'
import type { World } from '../worlds/world.ts'
import type { Activity } from './activity.ts'
import type { BackgroundTasks } from './background/tasks.ts'
import type { AgentEvent } from './events.ts'
import type { AgentOptions, PermissionMode } from './options.ts'
import type { Permissions } from './permissions/permissions.ts'
import type { Plan } from './plan.ts'
import type { Skills } from './skills/index.ts'
import type { Ledger, Spender } from './spending/ledger.ts'
import type { Meter } from './spending/meter.ts'

/** What the agent needs of its session. */
export interface AgentHost {
  readonly kernel: Kernel
  readonly world: World
  /** Where the session started. */
  readonly cwd: string
  /** Where the model's `cd` has led. Relative paths start here. */
  readonly folder: { path: string }
  readonly screen: { askPerson: Context['askPerson'] }
  readonly id: string
  /** Null where nobody is there to give permission. */
  readonly surface: string | null
  readonly commands: Commands
  readonly plugins: { readonly entries: readonly { readonly plugin?: Plugin; readonly mod?: Mod }[] }
  readonly settings: Settings
  readonly config: { engineValue(key: 'autoCompact'): unknown }
  ready(): Promise<void>
  /** Raises `classic.SessionStart`, and gives its context for the model. */
  raiseStart(e: ClassicOwnFields['SessionStart'], cause: Cause): Promise<string[]>
  /** The main loop's transcript, or a subagent's. */
  transcriptPath(agentId?: string): string
}

/** How a subagent's loop differs from the main one. */
export interface SubagentTraits {
  readonly type: string
  /** In place of what `prompt.compose` gives. */
  readonly systemPrompt: string | undefined
  readonly maxTurns: number
  readonly cwd: string
  mode(): PermissionMode
  /** In place of `prompt.context`, which only the main loop raises. */
  contextBlocks(cause: Cause): Promise<readonly PromptContextBlock[]>
}

/** What the parts of one loop share. */
export interface Context extends Pick<AgentHost, 'kernel' | 'world' | 'cwd' | 'folder'> {
  /** To spread into the `e` of its events. The main loop's is empty. */
  readonly ids: { readonly agentId?: string }
  readonly subagent?: SubagentTraits
  readonly isInteractive: boolean
  /** Gives nothing where the person dismisses the question. */
  askPerson(question: ToolQuestion, call: Call): SyncPromise<string | undefined>
  sessionId(): string
  /** Of the latest prompt or command. */
  promptId(): string | undefined
  model(): string
  /** Unset where the model takes none. */
  effort(): string | undefined
  permissions(): Permissions
  settings(): Settings
  readonly raiseStart: AgentHost['raiseStart']
  readonly activity: Activity
  isAutoCompactOn(): boolean
  readonly transcriptPath: AgentHost['transcriptPath']
  readonly options: AgentOptions
  readonly ledger: Ledger
  readonly skills: Skills
  readonly meter: Meter
  /** The level for a request to `model`, under the session's settings. */
  effortFor(model: string, chosen: Effort | undefined): Effort | undefined
  readonly background: BackgroundTasks
  readonly plan: Plan
  /** The mod that pays for what a tool call sets going: the one that made it, or that pays for the loop's turn. */
  payerOf(call: Call, agentId: string | undefined): Spender | undefined
  emit(event: AgentEvent): void
}

export const modeOf = (context: Context): PermissionMode => context.subagent?.mode() ?? context.permissions().mode

/** Whose loop it is, for `tool.offer`. */
export const loopOf = ({ ids, subagent }: Context) => ({ ...ids, ...(subagent && { subagentType: subagent.type }) })

/** The events that come from inside a model's turn, and so say more of it. */
const OF_TURN = /^(PostTool|PreSkill|Permission|Stop|SubagentStop|Interrupt)/
const OF_PROMPT = /^UserPrompt/

/** The base fields of a classic event. With no name, those of an event about a tool call. */
export function envelopeOf(context: Context, name: ClassicHookEvent = 'PostToolUse'): BaseHookInput {
  const { sessionId, transcriptPath, folder, ids, subagent } = context
  const [promptId, model, isOfTurn] = [context.promptId(), context.model(), OF_TURN.test(name)]
  const level = isOfTurn ? context.effort() : undefined
  return {
    ...classic.envelopeOf(sessionId(), folder.path, transcriptPath()),
    ...(subagent && { agent_id: ids.agentId, agent_type: subagent.type }),
    ...(promptId && { prompt_id: promptId }),
    ...((isOfTurn ? name !== 'StopFailure' : OF_PROMPT.test(name)) && { permission_mode: modeOf(context) }),
    ...(name === 'SessionStart' && promptId && { model }),
    ...(level && { effort: { level } }),
    ...(isOfTurn && { model, context_window: { context_window_size: factsOf(model).window } }),
  }
}

export const raiseClassic = <Name extends Exclude<ClassicHookEvent, 'PreToolUse'>>(
  context: Context,
  name: Name,
  fields: ClassicOwnFields[Name],
  options: classic.ClassicOptions,
): SyncPromise<ClassicResult> => classic.raiseClassic(context.kernel, envelopeOf(context, name), name, fields, options)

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
