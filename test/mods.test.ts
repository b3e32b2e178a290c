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

test('audit --run finds nothing in them', async () => {
  const { status, stdout } = await run('audit', '--run', '--json', '.', 'templates/starter-mod')
  const { mods, findings, errors } = JSON.parse(stdout)
  expect({ status, findings, errors }).toEqual({ status: 0, findings: [], errors: [] })
  expect(Object.entries(mods).map(([name, { spend }]) => `${name} ${spend}`)).toEqual([
    'guard never',
    'longrun never',
    'quote never',
    'wake unattended',
    'read-counter-example never',
  ])
})
