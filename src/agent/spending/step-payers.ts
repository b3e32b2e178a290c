import type { TurnStepChunk } from 'claude-code'
import type { Cause } from '../../kernel/cause.ts'
import type { HookRun } from '../../kernel/chain/hook-run.ts'
import { Packet } from '../../kernel/chain/packet.ts'
import type { Kernel } from '../../kernel/kernel.ts'
import type { TaskMessage } from '../../realm/protocol.ts'
import { hookSpender, type Spender } from './ledger.ts'

const prolongs = (chunk: TurnStepChunk | undefined): boolean =>
  chunk?.kind === 'tool' || (chunk?.kind === 'stop' && chunk.stopReason === 'pause_turn')

/** Finds which of one step's `turn.step` hooks is behind a further request, so that one that only watches never pays. */
export class StepPayers {
  readonly #hasCalledNext = new WeakSet<HookRun>()
  #repeater: Spender | undefined
  #prolonger: Spender | undefined

  constructor(
    private readonly kernel: Kernel,
    private readonly cause: Cause,
  ) {}

  readonly hear = (letter: TaskMessage, run: HookRun): void => {
    if (letter.op === 'next') {
      if (this.#hasCalledNext.has(run)) this.#repeater = this.#spenderOf(run)
      this.#hasCalledNext.add(run)
    }
    // A chunk passes outwards, so the first hook to yield it is its author.
    if (letter.op === 'yield' && prolongs(Packet.from<TurnStepChunk>(letter.data).value))
      this.#prolonger ??= this.#spenderOf(run)
  }

  /** Who called `next` again. */
  get repeater(): Spender | undefined {
    return this.#repeater ?? this.#outermost
  }

  /** Who gave the reply a tool call or a stop reason that needs another request. */
  get prolonger(): Spender | undefined {
    return this.#prolonger ?? this.#outermost
  }

  get #outermost(): Spender | undefined {
    const [hook] = this.kernel.hooks.hearing('turn.step')
    return hook && hookSpender(hook, 'turn.step', this.cause)
  }

  #spenderOf(run: HookRun): Spender {
    // The tools that run before the next request are no wait of the hook's.
    const cause = run.cause.fork(this.kernel.clock)
    cause.stopwatch?.pause()
    return hookSpender(run.hook, 'turn.step', cause)
  }
}
