import { type Fields, METHODS, nounOf } from '../api/methods.ts'
import type { Call } from './call.ts'
import type { Kernel } from './kernel.ts'

/** What a built-in tool does, in terms of `$`. Otherwise `$.tool.call` would be a way around `--deny`. */
const TOOL_EFFECTS = new Map<unknown, readonly string[]>([
  ['Bash', ['process.run', 'process.spawn']],
  ['Read', ['fs.read']],
  ['Grep', ['fs.read']],
  ['Glob', ['fs.list']],
  ['Write', ['fs.write']],
  ['Edit', ['fs.write']],
])

/** Why a mod may not make a call at all. This comes before the chain, so no hook can undo it. */
export function refusalOf(kernel: Kernel, { method, mod }: Call, e?: Fields): string | undefined {
  if (kernel.denied.length > 0) {
    const effects = method === 'tool.call' ? (TOOL_EFFECTS.get(e?.tool) ?? []) : []
    const names = [method, ...effects].flatMap(name => [name, nounOf(name)])
    // A stream is its plain call by another name. `$.ui.ask` is only heard as a tool call.
    if (METHODS[method]?.kind === 'stream') names.push(METHODS[method].event ?? method)
    const denial = kernel.denied.find(name => names.includes(name))
    if (denial) return `refused by --deny ${denial}`
  }
  const withheldBy = kernel.nouns[nounOf(method)]?.withheldBy
  if (withheldBy === undefined) return undefined
  const isBeneath = kernel.mods.indexOf(mod) > kernel.mods.findIndex(other => other.name === withheldBy)
  return isBeneath ? `${withheldBy} withholds $.${nounOf(method)}` : undefined
}
