import { entry } from '../../base/maps.ts'
import { workOf } from '../observer.ts'
import type { Detector, Findings } from './findings.ts'
import { losesAddition } from './values.ts'
import { shortened, times } from './wording.ts'

/** A key's value at one moment, as the store holds it. `undefined` is unset. */
type Copy = { readonly json: string; readonly version: number } | undefined

const valueIn = (copy: Copy): unknown => copy && JSON.parse(copy.json)

/** `lost-store-write`: a write that was worked out from an old copy undoes another that came in between. */
export function lostWrite(findings: Findings): Detector {
  /** Each key that some session has read, as its last write left it. */
  const latest = new Map<string, { copy: Copy; session: number | undefined }>()
  return {
    observe(observer) {
      /** The last copy that this session read or wrote. A cached value is at least this old. */
      const seen = new Map<string, Copy>()
      /** What each piece of work has read and not yet written back. */
      const held = new WeakMap<object, Map<string, { copy: Copy; reads: number }>>()

      observer.onAnswer(['store.get', 'store.set', 'store.delete'], (call, { error }) => {
        const { mod, method, e, cause } = call
        const address = `${mod} ${e.key}`
        const copy = findings.store.read(mod).entries.get(e.key as string)
        if (error !== undefined) return
        if (method === 'store.get') {
          const reads = entry(held, workOf(cause), () => new Map())
          const before = reads.get(address)
          reads.set(address, { copy, reads: before && before.copy === copy ? before.reads + 1 : 1 })
          seen.set(address, copy)
          entry(latest, address, () => ({ copy, session: undefined }))
          return
        }

        const theirs = latest.get(address)
        if (!theirs || theirs.copy === copy) return
        latest.set(address, { copy, session: observer.session })
        if (!seen.has(address)) return
        const own = held.get(workOf(cause))?.get(address)
        const base = own && own.reads-- > 0 ? own.copy : seen.get(address)
        seen.set(address, copy)
        if (e.ifVersion !== undefined || base === theirs.copy) return
        if (!losesAddition(valueIn(base), valueIn(theirs.copy), valueIn(copy))) return
        const rival = theirs.session === observer.session ? 'other work of the same session' : 'another session'
        const key = shortened(JSON.stringify(e.key))
        findings.find('lost-store-write', call, count => `A write to ${key} undid one by ${rival}, ${times(count)}`)
      })
    },
  }
}
