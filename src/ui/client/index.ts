// A session loads these at its first `Client`.
export { Clients } from './clients.ts'
export { ClientRealms } from './realm.ts'
