// Some libraries are large or slow to load, and most runs never call them. In the bundle each is a file of its own,
// which loads at the first call.
import path from 'node:path'

const PREFIX = '\0first-call:'
const fileOf = name => `${name}.js`
const load = name => `require('./${fileOf(name)}')`
const call = (name, member) => `(...args) => ${load(name)}.${member}(...args)`
const visitorKeys = path.resolve('node_modules/oxc-parser/src-js/generated/visit/keys.js')

/** By library: what its file exports, and what its importers get. */
const STAND_INS = {
  'oxc-parser': [
    '{ parseSync }',
    `export const parseSync = ${call('oxc-parser', 'parseSync')}
     export { default as visitorKeys } from ${JSON.stringify(visitorKeys)}`,
  ],
  'oxc-transform': ['{ transformSync }', `export const transformSync = ${call('oxc-transform', 'transformSync')}`],
  'cross-spawn': ['{ default as spawn }', `export default ${call('cross-spawn', 'spawn')}`],
  'magic-string': [
    '{ default as MagicString }',
    `export default function (...args) { return new (${load('magic-string')}.MagicString)(...args) }`,
  ],
  diff: [
    '{ diffArrays, structuredPatch }',
    `export const diffArrays = ${call('diff', 'diffArrays')}, structuredPatch = ${call('diff', 'structuredPatch')}`,
  ],
}
const NAMES = Object.keys(STAND_INS)

export const firstCallPlugin = {
  name: 'first-call',
  buildStart() {
    for (const name of NAMES) this.emitFile({ type: 'chunk', id: `${PREFIX}file:${name}`, fileName: fileOf(name) })
  },
  resolveId(id, importer) {
    if (id.startsWith(PREFIX)) return id
    if (importer?.startsWith(PREFIX))
      return NAMES.some(name => id === `./${fileOf(name)}`) ? { id, external: true } : null
    return NAMES.includes(id) ? `${PREFIX}stand-in:${id}` : null
  },
  load(id) {
    if (!id.startsWith(PREFIX)) return null
    const [, kind, name] = id.split(':')
    const [exported, standIn] = STAND_INS[name]
    return kind === 'file' ? `export ${exported} from '${name}'` : standIn
  },
}
