import type { Fields } from '../../api/methods.ts'
import { TIERS, type Tier } from '../../api/patterns.ts'
import { checkInput, restoreInput } from '../../api/row-checks.ts'
import type { Mod } from '../mods/mod.ts'
import type { Dispatch } from './chain.ts'
import { Packet } from './packet.ts'
import { Pipe } from './pipe.ts'
import type { Cancellable, Sink } from './sink.ts'

export type Beneath = (e: Packet<Fields>, sink: Sink, tier?: number) => Cancellable

function checkJump(mod: Mod, tier: string | undefined): string | undefined {
  if (tier === undefined) return undefined
  if (mod.tier === 'user') return 'used next.to, which is not for a plugin in the user tier'
  return TIERS.indexOf(tier as Tier) > TIERS.indexOf(mod.tier)
    ? undefined
    : `jumped to ${tier}, which is not a tier beneath it`
}

/** Where an event leaves a plugin for the rest of the chain. It remembers each time that it did. */
export class Downstream {
  /** Oldest first. */
  readonly #branches: Pipe[] = []
  #isCancelled = false
  /** What was last sent on. */
  passed: Packet<Fields> | undefined

  constructor(
    private readonly dispatch: Dispatch,
    private readonly mod: Mod,
    /** As it came to the plugin. */
    private readonly e: Packet<Fields>,
    private readonly beneath: Beneath,
  ) {}

  get last(): Pipe | undefined {
    return this.#branches.at(-1)
  }

  /** Sends on what the plugin's hooks made of `e`. If they may not do that, `reader` is told why. */
  forward(passed: Packet<Fields>, reader: Sink, tier?: string): Pipe | undefined {
    const isRewritten = passed !== this.e
    const fault = isRewritten ? checkInput(this.dispatch.event, this.e.value, passed.value) : undefined
    const refusal = fault ?? checkJump(this.mod, tier)
    if (refusal !== undefined) {
      reader.fail(new Error(`the hook ${refusal}`))
      return undefined
    }
    const branch = new Pipe(reader)
    this.#branches.push(branch)
    const e = isRewritten ? this.#complete(passed.value) : passed
    this.passed = e
    branch.source = this.beneath(e, branch, tier === undefined ? undefined : TIERS.indexOf(tier as Tier))
    if (this.#isCancelled) branch.cancel()
    return branch
  }

  /** The last one forwarded answers in the plugin's place. If there was none, the chain goes on with `e` as it came. */
  handOver(above: Sink): void {
    const { last } = this
    for (const branch of this.#branches) if (branch !== last) branch.cancel()
    if (last) {
      last.isTakenOver = true
      last.addReader(above)
    }
    const successor = last ?? this.forward(this.e, above)
    successor?.pull()
    if (this.#isCancelled) successor?.cancel()
  }

  errorSaying(message: string): Error | undefined {
    return this.#branches.map(branch => branch.errorSaying(message)).find(Boolean)
  }

  cancel(): void {
    this.#isCancelled = true
    for (const branch of this.#branches) branch.cancel()
  }

  #complete(passed: Fields): Packet<Fields> {
    const { event, prepare } = this.dispatch
    const restored = restoreInput(event, this.e.value, passed) as Fields
    return Packet.of(prepare ? prepare(restored) : restored)
  }
}
