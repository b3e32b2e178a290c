import { expect, test } from 'vitest'
import { run, start } from '../../test/support/simulate.ts'

const statusOf = async (source, seed) => (await run(source, { for: '2m', seed })).mods.probe.drawn[0].text

test("a question's id comes from the seed", async () => {
  const source = start(`$.clock.after(1000, () => $.ui.ask('Go on?').catch(() => {}))`)
  const hook = `on('tool.call', ($, e) => ($.ui.status(e.tool_use_id), { deny: 'no' }))`
  const idWith = seed => statusOf({ probe: hook, asker: source }, seed)
  expect(await idWith(1)).toMatch(/^toolu_/)
  expect(await idWith(1)).toBe(await idWith(1))
  expect(await idWith(1)).not.toBe(await idWith(2))
})

test('the machine is the same on every computer', async () => {
  expect(await statusOf(start(`$.ui.status((await $.session.machine()).release)`))).toBe('6.1.0')
})
