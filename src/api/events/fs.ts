import * as is from '../checks.ts'
import { live, type Rows } from '../row.ts'
import { ifVersion, maybeCount, path, VERSIONED_WRITE } from './shared.ts'

const markdownName = is.matching('a relative .md file name', /^(?![/\\])(?!(.*[/\\])?\.\.[/\\]).*\.md$/i)
const markdownNames = is.listOf('relative .md file names', markdownName)
const bytes = is.objectWith({ base64: is.matching('base64', /^[\w+/\s-]*=*\s*$/) })
const length = is.optional(is.wholeNumber(0, 4_194_304))
const transfer = {
  args: { from: path, to: path },
  amountsTo: ['fs.read', 'fs.write'],
  traits: ['writes'],
  written: 'to',
} as const

export const FS = {
  'fs.ancestors': live.method([['names', 'of', 'below']], {
    args: { names: markdownNames, of: is.optional(path), below: is.optional(path) },
    amountsTo: ['fs.read'],
  }),
  'fs.copy': live.method(['from', 'to'], transfer),
  'fs.exists': live.method(['path'], { args: { path } }),
  'fs.list': live.method(['path'], { defaults: { path: '.' }, args: { path } }),
  'fs.read': live.method(['path', ['as', 'offset', 'length']], {
    defaults: { as: 'text' },
    args: { path, as: is.oneOf('text', 'bytes'), offset: maybeCount, length },
    traits: ['guardsFiles'],
  }),
  'fs.remove': live.method(['path', ['ifVersion']], {
    args: { path, ifVersion },
    amountsTo: ['fs.write'],
    ...VERSIONED_WRITE,
  }),
  'fs.rename': live.method(['from', 'to'], transfer),
  'fs.stat': live.method(['path', ['resolve']], { defaults: { resolve: false }, args: { path, resolve: is.boolean } }),
  'fs.write': live.method(['path', 'text', ['ifVersion']], {
    args: { path, text: is.either(is.string, bytes), ifVersion },
    ...VERSIONED_WRITE,
    traits: ['writes', 'guardsFiles'],
  }),
} satisfies Rows<'fs'>
