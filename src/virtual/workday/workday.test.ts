import { expect, test } from 'vitest'
import { run } from '../../../test/support/simulate.ts'
import { HOUR } from '../../base/units.ts'
import { workday } from './index.ts'

const WITNESS = `const seen = new Set()
  const see = what => seen.add(what)
  on('turn.complete', async ($, e, next) => {
    see((e.agentId ? 'subagent-' : 'turn-') + e.reason)
    const { context, rateLimits } = await $.session.usage()
    if (context.percent >= 80) see('full')
    const used = rateLimits.find(limit => limit.kind === 'five_hour')?.percentUsed
    if (used > 80) see('limited')
    if (used < 20 && seen.has('limited')) see('reset')
    $.ui.status([...seen].join(' '))
    return next(e)
  })
  on('prompt.submit', ($, e, next) => (see(e.origin.kind), next(e)))
  on('session.compact', ($, e, next) => (see('compact'), next(e)))
  on('classic.PermissionRequest', ($, e, next) => (see('asked'), next(e)))
  on('tool.call', async ($, e, next) => {
    const answer = await next(e)
    for (const kind of Object.keys(answer.result?.gitOperation ?? {})) see(kind)
    if (answer.text?.includes('1 failed')) see('red')
    return answer
  })`

const EVERYTHING =
  'asked commit compact composer full limited pr push red reset subagent-answer task-notification turn-aborted turn-answer turn-error'

test.each([
  { seed: 0, short: false },
  { seed: 1, short: true },
  { seed: 2, short: true },
])('every part of the day takes effect: %j', async options => {
  const day = workday(options)
  const events = day.events.map(event => ({ ...event, optional: false }))
  const { mods, notes } = await run(WITNESS, {}, { ...day, events })
  expect(mods.probe.drawn[0].text.split(' ').sort().join(' ')).toBe(EVERYTHING)
  expect(notes).toEqual([])
})

test('a seed gives one day, which ends within eight hours', () => {
  expect(workday({ seed: 3 })).toEqual(workday({ seed: 3 }))
  expect(workday({ seed: 3 })).not.toEqual(workday({ seed: 4 }))
  expect(workday({ seed: 3 }).events.at(-1).at).toBeLessThan(8 * HOUR)
})
