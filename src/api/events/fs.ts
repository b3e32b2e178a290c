import * as is from '../checks.ts'
import { live, type Rows } from '../row.ts'
import { maybeCount, path } from './shared.ts'

const markdownName = is.matching('a relative .md file name', /^(?![/\\])(?!(.*[/\\])?\.\.[/\\]).*\.md$/i)

export const FS = {
  'fs.ancestors': live.method([['names', 'of', 'below']], {
    args: {
      names: is.listOf('relative .md file names', markdownName),
      of: is.optional(path),
      below: is.optional(path),
    },
    amountsTo: ['fs.read'],
  }),
  'fs.copy': live.method(['from', 'to'], {
    args: { from: path, to: path },
    amountsTo: ['fs.read', 'fs.write'],
    traits: ['writes'],
  }),
  'fs.exists': live.method(['path'], { args: { path } }),
  'fs.list': live.method(['path'], { defaults: { path: '.' }, args: { path } }),
  'fs.read': live.method(['path', ['as', 'offset', 'length']], {
    defaults: { as: 'text' },
    args: {
      path,
      as: is.oneOf('text', 'bytes'),
      offset: maybeCount,
      length: is.optional(is.wholeNumber(0, 4_194_304)),
    },
  }),
  'fs.remove': live.method(['path', ['ifVersion']], {
    args: { path, ifVersion: maybeCount },
    restored: ['ifVersion'],
    amountsTo: ['fs.write'],
    traits: ['writes'],
  }),
  'fs.rename': live.method(['from', 'to'], {
    args: { from: path, to: path },
    amountsTo: ['fs.read', 'fs.write'],
    traits: ['writes'],
  }),
  'fs.stat': live.method(['path', ['resolve']], { defaults: { resolve: false }, args: { path, resolve: is.boolean } }),
  'fs.write': live.method(['path', 'text', ['ifVersion']], {
    args: {
      path,
      text: is.either(is.string, is.objectWith({ base64: is.matching('base64', /^[\w+/\s-]*=*\s*$/) })),
      ifVersion: maybeCount,
    },
    restored: ['ifVersion'],
    traits: ['writes'],
  }),
} satisfies Rows<'fs'>
