import { expect, test } from 'vitest'
import { ROOT, tickover } from './support/cli.ts'

const SHIPPED = ['mods/guard', 'mods/longrun', 'mods/quote', 'mods/wake', 'templates/starter-mod']
const run = (...args) => tickover(args, { cwd: ROOT })

test.each([...SHIPPED, '.'])('%s validates', async dir => {
  expect(await run('plugin', 'validate', dir)).toMatchObject({ status: 0, stdout: expect.stringContaining('passed') })
})

test.each([...SHIPPED, 'test/mods'])('the tests of %s pass, and no tick or hook throws', async dir => {
  const { status, stdout } = await run('plugin', 'test', dir, '--strict', '--reporter', 'json')
  const { pass, tests } = JSON.parse(stdout)
  expect(tests.filter(({ status }) => status !== 'pass')).toEqual([])
  expect(pass).toBeGreaterThan(1)
  expect(status).toBe(0)
})

test.each([
  ['mods/guard', 'never', []],
  ['mods/longrun', 'never', []],
  ['mods/quote', 'never', []],
  // The prompt that the person asks for with --auto.
  ['mods/wake', 'unattended', [{ rule: 'unattended-spend', message: expect.stringContaining('$.prompt.submit') }]],
  ['templates/starter-mod', 'never', []],
  ['templates/new-mod', 'never', []],
])('check finds no fault in %s', { timeout: 180_000 }, async (dir, spend, expected) => {
  const { status, stdout } = await run('check', '--json', '--max-spend', spend, dir)
  const { mods, findings, accepted, notes, errors } = JSON.parse(stdout)
  expect({ status, findings, accepted, errors }).toEqual({ status: 0, findings: [], accepted: [], errors: [] })
  expect(notes.filter(({ rule }) => rule === 'unattended-spend')).toMatchObject(expected)
  expect(Object.values(mods)).toMatchObject([{ spend }])
})
