import { Temporal, toTemporalInstant } from 'temporal-polyfill/full/implementation'

export default { globalThis: { Temporal }, 'Date.prototype': { toTemporalInstant } }
