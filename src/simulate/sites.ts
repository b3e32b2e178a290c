import { METHODS } from '../api/methods.ts'
import type { Position } from '../base/errors.ts'
import { positionsIn } from '../plugin/files.ts'
import type { Plugin } from '../plugin/plugin.ts'

/** By mod, then by method: the line of its only call. */
export type KnownSites = ReadonlyMap<string, ReadonlyMap<string, Position>>

/** The loader accepts a call on `$` only as `$.noun.method(...)`, so the text shows where it can be. */
function placesOf({ program }: Plugin, method: string): Position[] {
  const call = new RegExp(`\\.\\s*${method.replaceAll('$', '\\$').replace('.', '\\s*\\.\\s*')}\\b`, 'g')
  return (program?.modules ?? []).flatMap(module =>
    Array.from(module.code.matchAll(call), ({ index }) => {
      const { line = 1, column = 1 } = positionsIn(module.file, module.code)(index)
      return module.locate(line, column)
    }),
  )
}

/**
 * Taking a stack for every call is a third of a run's time, and needless where each method is called from one place.
 * Gives nothing where a stack is needed to tell places apart.
 */
export function knownSites(plugins: readonly Plugin[], isDetailed: boolean): KnownSites | undefined {
  const known = new Map<string, Map<string, Position>>()
  for (const plugin of plugins) {
    const places = new Map<string, Position>()
    for (const method of plugin.scan.calls) {
      // `read` and `update` reach the state without naming it.
      if (method.startsWith('state.')) return undefined
      const [only, ...others] = placesOf(plugin, method)
      // The realm notes these itself, and no finding points at a notice.
      const { kind, spends } = METHODS[method] ?? {}
      const isNeeded = !spends && kind !== 'timer' && kind !== 'local' && (isDetailed || kind !== 'notice')
      if (only && others.length === 0) places.set(method, only)
      else if (isNeeded) return undefined
    }
    known.set(plugin.name, places)
  }
  return known
}
