import { expect, test } from 'vitest'
import { parseScenario } from '../simulate/scenario/read.ts'
import { writtenScenario } from '../simulate/scenario/write.ts'
import { shortened } from './shorten.ts'
import { shrink } from './shrink.ts'

const read = text => parseScenario(text, 'a.yaml').scenario

test('only what the finding needs is left', async () => {
  const events = Array.from({ length: 40 }, (_, index) => ({ at: index * 600_000, command: `/c${index}` }))
  const run = async ({ events = [], headless }) => {
    const needed = events.filter(({ command }) => command === '/c7' || command === '/c21')
    return { mods: {}, findings: headless && needed.length === 2 ? [{ rule: 'tick-throws', at: needed[1].at }] : [] }
  }
  const scenario = { for: 86_400_000, seed: 3, headless: true, events }
  const smallest = await shrink({ scenario, finding: (await run(scenario)).findings[0] }, run, 20_000)
  expect(smallest.scenario).toEqual(
    read('{ for: 3m, headless: true, events: [{ at: 1m, command: /c7 }, { at: 2m, command: /c21 }] }'),
  )
})

test('long pauses are cut; quick steps and sleep are not', () => {
  const scenario = read(
    '{ for: 9h, events: [{ at: 1h, clear: true }, { at: 1h2s, sleep: 3h }, { at: 6h, reload: true }] }',
  )
  expect(shortened(scenario, 0, 60_000)).toEqual(
    read('{ for: 3h3m2s, events: [{ at: 1m, clear: true }, { at: 1m2s, sleep: 3h }, { at: 3h2m2s, reload: true }] }'),
  )
})

test('a written scenario reads back the same', () => {
  const scenario = read(`
    for: 2d3h4m5s6ms
    store: { a: { at: 5 } }
    replies: { process: [{ takes: 1m700ms, exitCode: 1 }] }
    events:
      - { at: 0, slow: { calls: [http.*], by: 1ms } }
      - { at: 1h1s, prompt: a, reply: { tools: [{ name: Agent, reply: { takes: 90s } }] } }`)
  expect(read(JSON.stringify(writtenScenario(scenario)))).toEqual(scenario)
})
