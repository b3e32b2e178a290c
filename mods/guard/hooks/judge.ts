// Decides whether a mod's call may spend, and counts what it cost.
import type { EngineInterface, ModelUsage, NextOrigin, PluginOptions } from 'claude-code'
import type { SpendClass } from '../types/index.d.ts'
import { note } from './activity.ts'
import { type Attention, type Cause, inHindsight, UNHEARD_COMMAND } from './attention.ts'
import { count, sum, talliesOf, verdictOn } from './ledger.ts'
import { costOf, tokensIn } from './prices.ts'
import { seatingAdvice } from './words.ts'

export interface Guard {
  readonly options: PluginOptions
  readonly attention: Attention
  /** What the person has been told in this conversation. */
  readonly told: Set<string>
}

export interface Payer {
  readonly mod: string
  readonly class: SpendClass
}

export interface Ruling extends Payer {
  readonly cause: Cause
  /** Unset where the call may go on. */
  readonly refusal: string | undefined
}

/** The mod that made a call. The engine and its built-in mods are never judged. */
export const modOf = ({ plugin, tier }: Pick<NextOrigin, 'plugin' | 'tier'>): string | undefined =>
  tier === 'core' || tier === 'builtin' || plugin === 'guard' ? undefined : plugin

async function refusalOf($: EngineInterface, { mode, budget }: PluginOptions, payer: Payer) {
  const { mod } = payer
  const verdict = await verdictOn($, mod)
  if (verdict === 'block') return `${mod} is blocked. /guard reset ${mod} lifts that`
  if (mode === 'watch') return undefined
  if (Number(budget) > 0) {
    const { usd } = sum((await talliesOf($, 1)).filter(tally => tally.mod === mod))
    if (usd >= Number(budget)) return `${mod} has spent its $${budget} for today. Raise the guard's budget in /config`
  }
  if (verdict === 'allow' || payer.class === 'asked') return undefined
  if (payer.class === 'perTurn' && mode !== 'strict') return undefined
  const when = payer.class === 'perTurn' ? 'with each turn' : 'on its own'
  return `${mod} tried to use the model ${when}, and was stopped. /guard allow ${mod} lets it`
}

function tellOnce($: EngineInterface, { told }: Guard, text: string): void {
  if (told.has(text)) return
  told.add(text)
  // A toast would be gone by the time that the person is back.
  $.ui.log(text)
}

export async function judge($: EngineInterface, guard: Guard, mod: string, call: string): Promise<Ruling> {
  const estimate = guard.attention.spend(mod)
  const doubtMs = (estimate.silence?.trustedAt ?? 0) - Date.now()
  if (doubtMs > 0) await $.clock.sleep(doubtMs)
  const cause = inHindsight(mod, estimate)
  const payer = { mod, class: cause.class }
  const refusal = await refusalOf($, guard.options, payer)
  if (refusal !== undefined) {
    count($, mod, cause.class, { refused: 1 })
    note(mod, 'refused', `${call} (${cause.class})`)
    tellOnce($, guard, refusal)
  } else if (cause === UNHEARD_COMMAND) tellOnce($, guard, seatingAdvice($.plugin.root))
  return { ...payer, cause, refusal }
}

export interface Spent {
  readonly model?: string | undefined
  readonly usage?: ModelUsage | undefined
  readonly isWholeTurn?: boolean
}

export function charge($: EngineInterface, payer: Payer, { model = '', usage, isWholeTurn }: Spent): void {
  const usd = usage && costOf(model, usage, !isWholeTurn)
  const tokens = usage ? tokensIn(usage) : 0
  count($, payer.mod, payer.class, { requests: 1, tokens, usd, unpriced: usd === undefined ? 1 : 0 })
}
