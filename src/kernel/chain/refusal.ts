import { METHODS, nounOf } from '../../api/methods.ts'
import type { NounTable } from '../../realm/protocol.ts'
import type { Kernel } from '../kernel.ts'
import type { Call } from './call.ts'

/** `$` as it is until a plugin changes it. */
export const NO_NOUNS: NounTable = {}

/** Why a mod may not make a call at all. This comes before the chain, so no hook can undo it. */
export function refusalOf(kernel: Kernel, { method, mod }: Pick<Call, 'method' | 'mod'>): string | undefined {
  if (mod.slot.callRefusal) return mod.slot.callRefusal
  if (kernel.denied.length > 0) {
    const names = [method, ...(METHODS[method]?.amountsTo ?? [])].flatMap(name => [name, nounOf(name)])
    // A stream is its plain call by another name. `$.ui.ask` is only heard as a tool call.
    if (METHODS[method]?.kind === 'stream') names.push(METHODS[method].event ?? method)
    const denial = kernel.denied.find(name => names.includes(name))
    if (denial) return `refused by --deny ${denial}`
  }
  const withheldBy = kernel.nouns === NO_NOUNS ? undefined : kernel.nouns[nounOf(method)]?.withheldBy
  if (withheldBy === undefined) return undefined
  const isBeneath = kernel.mods.indexOf(mod) > kernel.mods.findIndex(other => other.name === withheldBy)
  return isBeneath ? `${withheldBy} withholds $.${nounOf(method)}` : undefined
}
