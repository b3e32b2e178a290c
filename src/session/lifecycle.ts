// The events at the start and the end of a conversation.

import type { ClassicOwnFields, SessionEndReason } from 'claude-code'
import type { Agent } from '../agent/agent.ts'
import { raiseClassic } from '../agent/context.ts'
import { hookSpender, type Spender } from '../agent/spending/ledger.ts'
import { Cause } from '../kernel/cause.ts'
import type { CommandHookAnswer } from '../kernel/command-hooks.ts'
import { SyncPromise } from '../kernel/loop/sync-promise.ts'
import type { Mod } from '../kernel/mods/mod.ts'
import type { CallOrder } from '../nouns/call-order.ts'
import { WatchedPaths } from './watched-paths.ts'

/** All the mods share this much time to hear `classic.SessionEnd`, and as much for `session.end`. */
export const END_MS = 1_500

export class Lifecycle {
  readonly watchedPaths: WatchedPaths

  constructor(
    private readonly agent: Agent,
    private readonly fileCalls: CallOrder,
  ) {
    const { context } = agent
    this.watchedPaths = new WatchedPaths(context, 'classic.FileChanged', (file_path, event) => {
      void raiseClassic(context, 'FileChanged', { file_path, event }, {})
    })
  }

  /** Raises `classic.SessionStart`, acts on its answer, and gives the context that is for the model. */
  async raiseStart(
    e: ClassicOwnFields['SessionStart'],
    cause = Cause.unattended('classic.SessionStart'),
  ): Promise<string[]> {
    const { context, prompts } = this.agent
    const { kernel } = context
    if (!kernel.isHooked('classic.SessionStart')) return []
    const { conversation } = this.agent.main
    const { title } = conversation
    let author: Mod | CommandHookAnswer | undefined
    const check = (given: unknown, mod: Mod | CommandHookAnswer): undefined => {
      author = Object(given).initialUserMessage ? (author ?? mod) : undefined
    }
    const answer = await raiseClassic(
      context,
      'SessionStart',
      { ...e, ...(title && { session_title: title }) },
      {
        cause,
        check,
        onCommandHooks: beneath => check(beneath.result, beneath),
      },
    )
    conversation.title = answer.sessionTitle ?? title
    if (answer.reloadSkills) context.skills.forget()
    const { additionalContext = [], watchPaths, initialUserMessage } = answer
    if (watchPaths || e.source !== 'compact') await this.watchedPaths.watch(watchPaths)
    if (initialUserMessage?.trim() && !context.isInteractive && (e.source === 'startup' || e.source === 'resume')) {
      const hook = kernel.hooks.hearing('classic.SessionStart').find(({ mod }) => mod === author)
      const mod = author && 'result' in author ? author.objector : undefined
      const spender: Spender | undefined = mod
        ? { mod, method: 'classic.SessionStart', cause }
        : hook && hookSpender(hook, 'classic.SessionStart', cause)
      prompts.submitInitial(initialUserMessage, spender)
    }
    return additionalContext
  }

  /** With `only`, for a mod that is turned off while the session goes on. */
  async raiseEnd(reason: SessionEndReason, only?: (mod: Mod) => boolean): Promise<void> {
    const { context } = this.agent
    const { kernel } = context
    const sessionId = context.sessionId()
    if (reason !== 'unload' && kernel.isHooked('classic.SessionEnd')) {
      const cause = Cause.unattended('session.end')
      await this.#inTime(async () => await raiseClassic(context, 'SessionEnd', { reason }, { cause }))
    }
    await this.#inTime(async () => {
      const e = { reason, sessionId, resume: { id: sessionId } }
      await kernel.raise('session.end', e, { only, core: () => ({ sessionId }) })
      // Calls that a hook made and did not await are on their way by then.
      await kernel.scheduler.settled()
      await this.fileCalls.begun()
    })
  }

  async #inTime(work: () => Promise<unknown>): Promise<void> {
    const over = new SyncPromise<unknown>()
    const cancel = this.agent.context.kernel.budgets.deadline(END_MS, () => over.resolve(undefined))
    work().then(over.resolve, over.reject)
    try {
      await over
    } finally {
      cancel()
    }
  }
}
