import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { commandMod, openSession } from '../../test/support/session.ts'

/** A module with nothing but a custom section of that one-letter name. */
const binary = name => Buffer.from([0, 97, 115, 109, 1, 0, 0, 0, 0, 2, 1, name.charCodeAt(0)])
const SECTIONS = `const module = await $.wasm.compile('./a.wasm')
  return ['x', 'y'].filter(name => WebAssembly.Module.customSections(module, name).length)`

function compiling(body) {
  const dir = commandMod('a', body)
  fs.writeFileSync(path.join(dir, 'hooks', 'a.wasm'), binary('x'))
  return dir
}

test('a hook hears the file, and can replace its bytes without getting WebAssembly', async () => {
  const top = 'let heard'
  const hooks = `on('wasm.compile', ($, e, next) => { heard = e; return next({ base64: '${binary('y').toString('base64')}' }) })`
  const { ask } = await openSession([
    commandMod('b', 'return [heard, typeof WebAssembly]', { top, hooks }),
    compiling(SECTIONS),
  ])
  expect(await ask('/a')).toEqual({ value: ['y'] })
  expect((await ask('/b')).value).toEqual([
    { path: 'hooks/a.wasm', base64: binary('x').toString('base64') },
    'undefined',
  ])
})

test('a path that no call spells out is not read', async () => {
  const { ask } = await openSession([compiling(`const file = './a.wasm'; return $.wasm.compile(file)`)])
  expect((await ask('/a')).error).toContain('must be a string literal')
})
