import type { ClassicResult } from 'claude-code'
import type { CommandHookAnswer } from '../../kernel/command-hooks.ts'
import type { Mod } from '../../kernel/mods/mod.ts'
import { raiseClassic, untilAborted } from '../context.ts'
import { hookSpender, type Spender } from '../spending/ledger.ts'
import type { TurnSetup } from './turn.ts'

/** Claude Code's variable and default: how often in a row Stop hooks may send the model back. 0 is no limit. */
const CAP_VARIABLE = 'CLAUDE_CODE_STOP_HOOK_BLOCK_CAP'
const DEFAULT_CAP = 8

/** What `classic.Stop` hooks want of a turn that was about to end. */
export interface Objection {
  /** Unset for a command hook in the person's settings. */
  readonly spender: Spender | undefined
  /** For the model. Unset where the hooks only added context, which sends it back too. */
  readonly reason: string | undefined
}

type Objector = Mod | CommandHookAnswer

const objects = (result: ClassicResult | undefined): boolean =>
  result?.block !== undefined || Boolean(result?.additionalContext?.length)

/** The `classic.Stop` hooks, or a subagent's `classic.SubagentStop` hooks, over one turn. */
export class StopHooks {
  #hasSentBack = false
  #inARow = 0

  constructor(
    private readonly setup: TurnSetup,
    private readonly signal: AbortSignal,
  ) {}

  get #event(): 'Stop' | 'SubagentStop' {
    return this.setup.context.subagent ? 'SubagentStop' : 'Stop'
  }

  /** A tool call shows progress, so the count starts again. */
  noteToolUse(): void {
    this.#inARow = 0
  }

  async ask(answer: string): Promise<Objection | undefined> {
    const { context, conversation, cause } = this.setup
    const { signal } = this
    const { kernel, ids } = context
    const name = this.#event
    // Forked now, so that the time that the hooks take counts as their wait.
    const waiting = cause.fork(kernel.clock)
    let blocker: Objector | undefined
    let objector: Objector | undefined
    const check = (given: unknown, mod: Objector): undefined => {
      const result = given as ClassicResult | undefined
      blocker = result?.block === undefined ? undefined : (blocker ?? mod)
      objector = objects(result) ? (objector ?? mod) : undefined
    }
    const e = {
      stop_hook_active: this.#hasSentBack,
      last_assistant_message: answer,
      background_tasks: context.background.list(),
      session_crons: [],
      ...(ids.agentId && { agent_transcript_path: context.transcriptPath(ids.agentId) }),
    }
    const { block, preventContinuation, additionalContext } = await untilAborted(signal, () =>
      raiseClassic(context, name, e, {
        cause,
        signal,
        check,
        onCommandHooks: answer => check(answer.result, answer),
      }),
    )
    await conversation.appendContext(additionalContext, cause, name)
    const mod = blocker ?? objector
    if (mod && 'result' in mod && !preventContinuation) {
      const spender =
        mod.objector === undefined ? undefined : { mod: mod.objector, method: `classic.${name}`, cause: waiting }
      return {
        spender,
        reason: block === undefined ? undefined : `A ${name} hook does not let the turn end yet: ${block}`,
      }
    }
    const hook = kernel.hooks.hearing(`classic.${name}`).find(each => each.mod === mod)
    if (!hook || preventContinuation) return undefined
    const reason = block === undefined ? undefined : `The ${hook.mod.name} mod does not let the turn end yet: ${block}`
    const spender = hookSpender(hook, `classic.${name}`, waiting)
    return { spender, reason }
  }

  /** Counts an objection, and says whether it is one too many. The person is told if so. */
  overrules({ spender }: Objection): boolean {
    const mod = spender?.mod
    const given = Number.parseInt(this.setup.context.world.env[CAP_VARIABLE] ?? '', 10)
    const cap = Number.isNaN(given) ? DEFAULT_CAP : given
    this.#hasSentBack = true
    if (++this.#inARow <= cap || cap <= 0) return false
    const text = `${mod ? 'its' : 'a'} classic.${this.#event} hook refused the end of the turn ${this.#inARow} times in a row, and was overruled. It should give way once e.stop_hook_active is true; ${CAP_VARIABLE} changes the limit`
    this.setup.context.kernel.trace.emit('notice', { mod, text, code: 'stop-overruled' })
    return true
  }
}
