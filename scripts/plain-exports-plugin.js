// Rolldown gives each export of a shared chunk a getter, in case it is assigned later. Few are, and a short run makes
// hundreds of those getters and calls one for every use.
import { parseSync, Visitor } from 'oxc-parser'

const GETTER =
  /^Object\.defineProperty\(exports, "([\w$]+)", \{\s+enumerable: true,\s+get: function\(\) \{\s+return ([\w$]+);\s+\}\s+\}\);$/gm

/** It would also give each chunk a getter for every function of `node:fs` and its kin. */
const BUILT_IN_COPY = /^(node_\w+) = \w+\.\w+\(\1(, 1)?\);$/gm

/** Every name that occurs in the target of an assignment, whatever its scope. */
function assignedIn(code) {
  const names = new Set()
  const note = ({ type, start, end }) => {
    if (type !== 'MemberExpression') for (const name of code.slice(start, end).split(/[^\w$]+/)) names.add(name)
  }
  new Visitor({
    AssignmentExpression: ({ left }) => note(left),
    UpdateExpression: ({ argument }) => note(argument),
    ForInStatement: ({ left }) => note(left),
    ForOfStatement: ({ left }) => note(left),
  }).visit(parseSync('chunk.js', code, { sourceType: 'commonjs' }).program)
  return names
}

export const plainExportsPlugin = {
  name: 'plain-exports',
  generateBundle(_, bundle) {
    for (const chunk of Object.values(bundle)) {
      let assigned
      if (chunk.type !== 'chunk') continue
      chunk.code = chunk.code.replace(BUILT_IN_COPY, '$1 = { __proto__: $1, default: $1 };')
      if (chunk.isDynamicEntry) continue
      const { code } = chunk
      chunk.code = code.replace(GETTER, (getter, key, name) => {
        assigned ??= assignedIn(code)
        return assigned.has(name) ? getter : `exports.${key} = ${name};`
      })
    }
  },
}
