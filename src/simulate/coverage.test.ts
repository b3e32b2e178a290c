import { expect, test } from 'vitest'
import { command, register, run, start } from '../../test/support/simulate.ts'
import { mergeCoverage } from './coverage.ts'
import { reachOf } from './summary.ts'

const linesIn = byFile => Object.values(byFile).flat()

const SWITCH = `${start(register('go'))}
${command('go', `if (e.args === 'up') return { text: 'up' } // here\nif (e.args) {\n$.ui.log('other')\n}`)}`
const withCommand = line => run(SWITCH, { for: '1m', events: [{ at: '1s', command: line }] })

test('a run with no person names the hook that never ran, and points to --workday', async () => {
  const report = await run(SWITCH, { for: '1m' })
  expect(report.mods.probe.unexercised).toEqual([
    { event: 'command.run', file: expect.stringMatching(/mod\.tsx$/), line: report.markedLine - 1 },
  ])
  expect(reachOf(report)).toMatch(/^1 of 2 hooks and 4 of 8 lines ran\. .*--workday/)
})

test('a line with a statement that did not run is partial, until another run makes up for it', async () => {
  const [bare, up] = [await withCommand('/go'), await withCommand('/go up')]
  const { lines } = bare.mods.probe
  expect([linesIn(lines.partial), linesIn(lines.missed)]).toEqual([[bare.markedLine], [bare.markedLine + 2]])
  expect(reachOf(bare)).toBe('2 of 2 hooks and 7 of 8 lines ran.')
  // Each run has a folder of its own.
  const [file] = Object.keys(lines.missed)
  const other = { ...up.mods.probe.lines, missed: { [file]: linesIn(up.mods.probe.lines.missed) } }
  expect(mergeCoverage(bare.mods.probe, { ...up.mods.probe, lines: other }).lines).toEqual({ ...lines, partial: {} })
})

test('a hook whose pattern turns every event away has not run', async () => {
  const source = `on('prompt.submit', { text: /^never/ }, ($, e, next) => next(e))`
  const { mods } = await run(source, { for: '1m', events: [{ at: '1s', prompt: 'hello' }] })
  expect(mods.probe.hooks).toEqual({ ran: 0, total: 1 })
})

test('counting changes nothing that the code does', async () => {
  const { mods } = await run(
    start(`const seen = []
    const pair = a => b => ({ a, b })
    outer: for (const a of [1, 2]) for (let b = 0; b < 3; b++) if (b === 1) continue outer; else seen.push(pair(a)(b).a)
    if (seen.length > 9) if (seen) seen.push('x'); else seen.push('y')
    do seen.push(3); while (false)
    switch (seen.length) { case 3: seen.push(4)
      default: seen.push((() => (0, 5))()) }
    class Base { static { seen.push(6) } }
    $.ui.status(seen.join(''))`),
    { for: '1s' },
  )
  expect(mods.probe.drawn[0].text).toBe('123456')
})

test('what was cleared, closed or has timed out is not drawn', async () => {
  const { mods } = await run(
    `${start(`$.ui.status('busy'); $.ui.toast('hello'); $.ui.log('kept')
    await $.ui.open({ id: 'main' })
    $.clock.after(1000, () => { $.ui.status(undefined); $.ui.close({ id: 'main' }) })`)}
    on('ui.render', { component: 'Pane' }, ($, e) => h($.ui.resolve(e).Text, {}, 'pane'))`,
    { for: '1m' },
  )
  const places = list => list.map(({ place }) => place).sort()
  expect([places(mods.probe.drawn), places(mods.probe.gone)]).toEqual([['log'], ['pane main', 'status', 'toast']])
})

test('a fork costs less while the cache is warm, and is counted in its class', async () => {
  const forkAfter = async ms => {
    const source = start(`$.clock.after(${ms}, () => $.model.fork({ prompt: 'ping' }))`)
    const events = [{ at: '1s', prompt: 'word '.repeat(20_000) }]
    return (await run(source, { for: '12h', events })).mods.probe
  }
  const [warm, cold] = [await forkAfter(60_000), await forkAfter(7_200_000)]
  expect(warm.tokens.unattended).toBeGreaterThan(20_000)
  expect(cold.tokens).toEqual(warm.tokens)
  expect(cold.usd.unattended).toBeGreaterThan(5 * warm.usd.unattended)
  expect(cold.perDay.usd).toBeCloseTo(2 * cold.usd.unattended, 5)
})
