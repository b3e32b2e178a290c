import fs from 'node:fs'
import { describe, expect, test } from 'vitest'
import { folder, mod } from '../../test/support/cli.ts'
import { commandMod, openSession } from '../../test/support/session.ts'

const CHANGES = `const calls = [$.fs.remove('kept'), $.fs.rename('kept', 'new'), $.fs.rename('other', 'kept'), $.fs.copy('other', 'kept')]
  const errors = await Promise.all(calls.map(call => call.catch(error => error.message)))
  return [errors, await $.fs.read('kept'), (await $.fs.list()).length]`

const guard = hooks => mod('guard', `export function register(on) { ${hooks} }`)

describe.each([true, false])('in the real world: %s', isReal => {
  const run = async (dirs, body, options = {}) => {
    const cwd = folder({ kept: 'K', other: 'O' })
    return (await openSession([...dirs, commandMod('a', body)], { isReal, cwd, ...options })).ask('/a')
  }
  const allRefused = reason => ({ value: [Array(4).fill(expect.stringContaining(reason)), 'K', 2] })

  test('--deny fs.write covers every change', async () => {
    expect(await run([], CHANGES, { denied: ['fs.write'] })).toEqual(allRefused('--deny fs.write'))
  })

  test.each([
    [`{ deny: 'mine' }`, 'mine'],
    ['{ value: undefined }', 'refused'],
    [`next({ ...e, text: 'changed' })`, 'refused'],
  ])('a guard on fs.write that gives %s stops every change', async (answer, reason) => {
    const dir = guard(`on('fs.write', ($, e, next) => (e.path.endsWith('kept') ? ${answer} : next(e)))`)
    expect(await run([dir], CHANGES)).toEqual(allRefused(reason))
  })

  test('calls that nobody awaits keep their order under a guard', async () => {
    const dir = guard(`on('fs.write', ($, e, next) => next(e))`)
    const body = `$.fs.rename('kept', 'moved'); await $.fs.write('kept', 'new')
      return [await $.fs.read('moved'), await $.fs.read('kept')]`
    expect(await run([dir], body)).toEqual({ value: ['K', 'new'] })
  })

  test('a guard hears the content of a copy, and may use $.fs meanwhile', async () => {
    const dir = guard(
      `on('fs.write', async ($, e, next) => (e.text === (await $.fs.read('kept')) ? { deny: 'secret' } : next(e)))`,
    )
    const body = `await $.fs.rename('other', 'moved')
      return [await $.fs.read('moved'), await $.fs.copy('kept', 'leak').catch(error => error.message)]`
    expect(await run([dir], body)).toEqual({ value: ['O', 'a: $.fs.write: secret'] })
  })
})

test.skipIf(process.platform === 'win32')('a guard on fs.read hears where a link leads', async () => {
  const cwd = folder({ kept: 'K' })
  fs.symlinkSync('kept', `${cwd}/link`)
  const dir = guard(`on('fs.read', ($, e, next) => (e.path.endsWith('kept') ? { deny: 'mine' } : next(e)))`)
  const { ask } = await openSession([dir, commandMod('a', `await $.fs.copy('link', 'leak')`)], { isReal: true, cwd })
  expect(await ask('/a')).toEqual({ error: 'a: $.fs.read: mine' })
})

test('the end of the session finishes a guarded rename that nobody awaits', async () => {
  const hooks = `on('session.end', ($, e, next) => ($.fs.rename('old', 'new'), next(e)))`
  const dirs = [guard(`on('fs.write', ($, e, next) => next(e))`), commandMod('a', '', { hooks })]
  const { session, world, cwd } = await openSession(dirs, { isReal: true, cwd: folder({ old: '' }) })
  await session.end()
  await world.close()
  expect(fs.readdirSync(cwd)).toEqual(['new'])
})
