// Some libraries do slow work as they load, and most runs never call them. In the bundle, they load at the first call.
import path from 'node:path'

const PREFIX = '\0first-call:'
const call = (name, member = '') => `(...args) => require('${name}')${member}(...args)`
const visitorKeys = path.resolve('node_modules/oxc-parser/src-js/generated/visit/keys.js')

const STAND_INS = new Map([
  [
    'oxc-parser',
    `export const parseSync = ${call('oxc-parser', '.parseSync')}
     export { default as visitorKeys } from ${JSON.stringify(visitorKeys)}`,
  ],
  ['oxc-transform', `export const transformSync = ${call('oxc-transform', '.transformSync')}`],
  ['cross-spawn', `export default ${call('cross-spawn')}`],
])

export const firstCallPlugin = {
  name: 'first-call',
  resolveId: (id, importer) => (STAND_INS.has(id) && !importer?.startsWith(PREFIX) ? PREFIX + id : null),
  load: id => (id.startsWith(PREFIX) ? STAND_INS.get(id.slice(PREFIX.length)) : null),
}
