// This file runs on both sides: in the runner, or in the test's realm where the test wraps the mock's hooks.
import type { EventOf } from 'claude-code'
import type { Fields } from '../../api/methods.ts'

export type StoreRequest = EventOf['store.get'] & EventOf['store.set']

export const DONE = Object.freeze({ value: undefined })

/** By event, the answers of one store that every plugin shares. */
export function storeAnswers(initial: Fields): Record<string, (e: StoreRequest) => object> {
  const entries = new Map<string, { readonly value: unknown; readonly version: number }>()
  let writes = 0
  const versionOf = (key: string): number => entries.get(key)?.version ?? 0
  const write = (key: string, value: unknown): void => void entries.set(key, { value, version: ++writes })
  for (const [key, value] of Object.entries(initial)) write(key, value)

  /** Makes a change unless `ifVersion` is stale. Only a conditional one says how it went. */
  function change({ key, ifVersion }: StoreRequest, flag: string, apply: () => void): object {
    const holds = ifVersion === undefined || ifVersion === versionOf(key)
    if (holds) apply()
    return ifVersion === undefined ? DONE : { value: { [flag]: holds, version: versionOf(key) } }
  }

  return {
    'store.get': ({ key, isVersioned }) => {
      const value = entries.get(key)?.value
      return isVersioned ? { value, version: versionOf(key) } : { value }
    },
    'store.set': e => change(e, 'isSet', () => write(e.key, e.value)),
    'store.delete': e => change(e, 'isDeleted', () => entries.delete(e.key)),
    'store.keys': () => ({ value: [...entries.keys()] }),
  }
}
