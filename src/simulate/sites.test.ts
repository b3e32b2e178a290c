import { expect, test } from 'vitest'
import { mod } from '../../test/support/cli.ts'
import { readPlugin } from '../plugin/plugin.ts'
import { knownSites } from './sites.ts'

function linesIn(body, isDetailed = false) {
  const source = `type Unused = string\nexport const register = on => on('session.start', async $ => {\n${body}\n})`
  const sites = knownSites([readPlugin(mod('probe', source))], isDetailed)?.get('probe')
  return sites && Object.fromEntries([...sites].map(([method, { line }]) => [method, line]))
}

test('a method that is called from one place needs no stack', () => {
  expect(linesIn(`await $.clock.now()\n\nawait $.process.run(['git'])`)).toEqual({ 'clock.now': 3, 'process.run': 5 })
})

test('two calls of one method do, unless nothing will point at them', () => {
  expect(linesIn(`await $.fs.read('a')\nawait $.fs.read('b')`)).toBeUndefined()
  expect(linesIn(`$.ui.status('a')\n$.ui.status('b')`)).toEqual({})
  expect(linesIn(`$.ui.status('a')\n$.ui.status('b')`, true)).toBeUndefined()
})
