import * as is from '../checks.ts'
import { live, type Rows } from '../row.ts'
import { ifVersion, maybeText, VERSIONED_WRITE } from './shared.ts'

const json = is.shape('JSON data', is.anything.fits)
const storeKey = is.shape(
  'a string of 1 to 256 characters',
  value => is.filled.fits(value) && (value as string).length <= 256,
)

export const STORE = {
  'state.get': live.method(['...'], { args: { id: maybeText }, pinned: ['plugin', 'key'], kept: ['id'] }),
  'state.set': live.method(['...', 'value', '...'], {
    args: { id: maybeText, value: json, ifVersion },
    pinned: ['plugin', 'key'],
    kept: ['id'],
  }),
  'store.delete': live.method(['key', ['ifVersion']], { args: { key: storeKey, ifVersion }, ...VERSIONED_WRITE }),
  'store.get': live.method(['key', ['isVersioned']], {
    args: { key: storeKey },
    restored: ['isVersioned'],
    traits: ['versioned'],
  }),
  'store.keys': live.method([]),
  'store.set': live.method(['key', 'value', ['ifVersion']], {
    args: { key: storeKey, value: json, ifVersion },
    ...VERSIONED_WRITE,
  }),
} satisfies Rows<'state' | 'store'>
