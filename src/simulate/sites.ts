import { METHODS } from '../api/methods.ts'
import type { Position } from '../base/errors.ts'
import type { Plugin } from '../plugin/plugin.ts'

/** By mod, then by method: the line of its only call. */
export type KnownSites = ReadonlyMap<string, ReadonlyMap<string, Position>>

/**
 * Taking a stack for every call is a third of a run's time, and needless where each method is called from one place.
 * Gives nothing where a stack is needed to tell places apart.
 */
export function knownSites(plugins: readonly Plugin[], isDetailed: boolean): KnownSites | undefined {
  const known = new Map<string, Map<string, Position>>()
  for (const plugin of plugins) {
    const places = new Map<string, Position>()
    for (const { method, position } of plugin.scan.callSites) {
      // `read` and `update` reach the state without naming it.
      if (method.startsWith('state.')) return undefined
      const isOnly = plugin.scan.callSites.filter(site => site.method === method).length === 1
      // The realm notes these itself, and no finding points at a notice.
      const { kind, spends } = METHODS[method] ?? {}
      const isNeeded = !spends && kind !== 'timer' && kind !== 'local' && (isDetailed || kind !== 'notice')
      if (isOnly) places.set(method, position)
      else if (isNeeded) return undefined
    }
    known.set(plugin.name, places)
  }
  return known
}
