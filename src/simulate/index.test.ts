import fs from 'node:fs'
import { expect, test } from 'vitest'
import { folder } from '../../test/support/cli.ts'
import { run, start } from '../../test/support/simulate.ts'

/** Each minute it adds what `expression` gives to its status line. */
const sampling = expression =>
  start(`const samples = []
  $.clock.every(60000, async () => {
    try { samples.push(${expression}) } catch (error) { samples.push('failed') }
    $.ui.status(samples.join(' '))
  })`)

const drawnIn = ({ mods: { probe } }, place = 'status') =>
  [...probe.drawn, ...probe.gone].find(drawn => drawn.place === place)?.text

test('a day of git status every 30 s', async () => {
  const { mods, findings, notes } = await run(start(`$.clock.every(30000, () => $.process.run(['git', 'status']))`))
  expect(mods.probe).toMatchObject({
    ticks: 2880,
    calls: { 'process.run': 2880 },
    processes: { git: 2880 },
    spend: { asked: 0, perTurn: 0, unattended: 0 },
    perDay: { ticks: 2880, processes: 2880 },
  })
  expect(findings).toEqual([])
  expect(notes).toEqual([{ rule: 'made-up', message: 'Made up: 2,880 runs of git exited 0 with no output' }])
})

test('Date follows the clock and the zone, across a change to summer time', async () => {
  const scenario = { for: '3m', from: '2026-03-29T00:58', tz: 'europe/lisbon' }
  const report = await run(sampling('new Date().toTimeString().slice(0, 5)'), scenario)
  expect([report.from, report.tz, drawnIn(report)]).toEqual([
    '2026-03-29T00:58:00.000Z',
    'Europe/Lisbon',
    '00:59 02:00 02:01',
  ])
})

test('a run repeats exactly, and another seed gives another', async () => {
  const source = sampling('[Math.random(), crypto.randomUUID(), await $.session.id(), performance.now()]')
  const drawnWith = async seed => drawnIn(await run(source, { for: '2m', seed }))
  expect(await drawnWith(1)).toBe(await drawnWith(1))
  expect(await drawnWith(1)).not.toBe(await drawnWith(2))
})

test('reads fall through, files change on cue, and nothing is written to the disk', async () => {
  const cwd = folder({ 'a.txt': 'disk' })
  const events = [
    { at: '90s', files: { 'a.txt': 'changed' } },
    { at: '150s', files: { 'a.txt': null } },
  ]
  const report = await run(
    sampling(`(await $.fs.write('b.txt', 'b'), await $.fs.read('a.txt'))`),
    { for: '3m', events },
    { cwd },
  )
  expect([drawnIn(report), fs.readdirSync(cwd)]).toEqual(['disk changed failed', ['a.txt']])
})

test('replies are chosen by their text and their time', async () => {
  const replies = {
    process: [
      { match: 'git status', until: '90s', stdout: 'clean' },
      { match: 'git', stdout: 'dirty' },
    ],
    http: [{ match: 'ci.test/runs', body: { ok: true } }],
    model: [{ match: 'why', text: 'because' }],
  }
  const source =
    sampling(`[(await $.process.run(['git', 'status'])).stdout, (await $.http.fetch('https://ci.test/runs')).text,
    (await $.model.complete({ model: 'haiku', prompt: 'why?' })).text]`)
  const report = await run(source, { for: '2m', replies })
  expect([drawnIn(report), report.madeUp]).toEqual(['clean,{"ok":true},because dirty,{"ok":true},because', []])
})

test('a scripted turn calls its tools, then answers', async () => {
  const source = `on('tool.call', async ($, e, next) => { $.ui.status(e.tool + ' ' + (await next(e)).text); return { deny: 'seen' } })
  on('turn.complete', ($, e, next) => { $.ui.toast(e.answer); return next(e) })`
  const replies = {
    model: [{ match: 'look', tools: [{ name: 'Read', input: { file_path: 'a.txt' } }], text: 'Done.' }],
  }
  const report = await run(source, {
    for: '2m',
    files: { 'a.txt': 'olá' },
    replies,
    events: [{ at: '1m', prompt: 'look' }],
  })
  expect([drawnIn(report), drawnIn(report, 'toast')]).toEqual([expect.stringMatching(/^Read .*olá/), 'Done.'])
})

test('calls turn slow or fail for as long as the event says', async () => {
  const events = [
    { at: '90s', slow: { calls: ['store.get'], by: '5s', for: '1m' } },
    { at: '150s', fail: { calls: ['store.*'], for: '1m' } },
  ]
  const source = sampling(`(await $.store.get('key'), new Date().getSeconds())`)
  expect(drawnIn(await run(source, { for: '4m', events }))).toBe('0 5 failed 0')
})

test('a failing model resolves with its reason', async () => {
  const source = sampling(`(await $.model.complete({ model: 'haiku', prompt: 'hi' })).reason`)
  expect(drawnIn(await run(source, { for: '1m', events: [{ at: 0, fail: { calls: ['model.*'] } }] }))).toBe('api-error')
})

test('after the machine sleeps, a timer fires once and goes on from there', async () => {
  const source = sampling('new Date().toISOString().slice(14, 19)')
  expect(drawnIn(await run(source, { for: '13m', events: [{ at: '90s', sleep: '10m' }] }))).toBe('01:00 11:30 12:30')
})

test('options, disable and enable load the mod anew', async () => {
  const manifest = { userConfig: { word: { type: 'string', title: 'Word', description: 'x', default: 'none' } } }
  const source = start(`await $.store.set('words', ((await $.store.get('words')) ?? '') + ' ' + options.word)
    $.ui.status(await $.store.get('words'))
    $.clock.every(60000, () => {})`)
  const events = [
    { at: '150s', options: { probe: { word: 'two' } } },
    { at: '5m', disable: 'probe' },
    { at: '8m', enable: 'probe' },
  ]
  const scenario = { for: '10m', options: { probe: { word: 'one' } }, store: { probe: { words: 'zero' } }, events }
  const report = await run(source, scenario, { manifest })
  expect([drawnIn(report), report.mods.probe.ticks, report.findings]).toEqual(['zero one two two', 6, []])
})

test('a second session runs the mod again, until it closes', async () => {
  const events = [
    { at: '2m', open: true },
    { at: '330s', session: 2, close: true },
  ]
  expect((await run(start('$.clock.every(60000, () => {})'), { for: '10m', events })).mods.probe.ticks).toBe(13)
})

test('spending is counted by class, with no cap', async () => {
  const ask = `await $.model.complete({ model: 'haiku', prompt: 'hi' })`
  const source = `${start(`await $.command.register({ name: 'ask', description: 'x' })\n$.clock.every(1000, async () => { ${ask} })`)}
  on('command.run', { command: 'ask' }, async $ => { ${ask}; return { text: '' } })
  on('turn.complete', async ($, e, next) => { ${ask}; return next(e) })`
  const events = [
    { at: '1m', command: '/ask' },
    { at: '1m', every: '1m', until: '2m', prompt: 'hi' },
  ]
  const { mods } = await run(source, { for: '5m', events })
  expect(mods.probe).toMatchObject({ spend: { asked: 1, perTurn: 2, unattended: 300 }, commands: ['ask'] })
})

test('a button is pressed by key or label, and the last drawing is kept', async () => {
  const source = `let count = 0
  ${start(`await $.ui.open({ id: 'main', title: 'Main' })`)}
  on('ui.render', { component: 'Pane' }, ($, e) => {
    const { Box, Text, Button } = $.ui.resolve(e)
    return <Box><Text>count {count} </Text><Button key="add" label="More" onPress={() => { count++; $.ui.invalidate('ui.render') }} /></Box>
  })
  on('ui.render', { component: 'AbovePrompt' }, ($, e) => { const { Text } = $.ui.resolve(e); return <Text>band {count}</Text> })`
  const report = await run(source, { for: '5m', events: ['add', 'More'].map(press => ({ at: '1m', press })) })
  expect([drawnIn(report, 'pane main'), drawnIn(report, 'band')]).toEqual([
    expect.stringContaining('count 2'),
    'band 2',
  ])
  expect(report.mods.probe.controls).toEqual(['add'])
})

test("the person answers a mod's question", async () => {
  const source = start(
    `$.clock.after(1000, async () => $.ui.status(JSON.stringify(await $.ui.ask('Go on?', ['Yes', 'No']))))`,
  )
  expect(drawnIn(await run(source, { for: '5m', events: [{ at: '1m', answer: 'No' }] }))).toContain('No')
})

test('an event that finds nothing to act on is a note with its line', async () => {
  const events = [
    { at: '1m', command: '/nope' },
    { at: '1m', press: 'nope' },
    { at: '1m', answer: 'nope' },
    { at: '1m', clear: true, during: ['http.*'] },
  ]
  const { notes, madeUp } = await run(start(''), { for: '5m', events })
  expect(notes.map(({ rule, line }) => [rule, line])).toEqual([4, 8, 12, 16].map(line => ['no-effect', line]))
  expect(madeUp).toEqual([])
})

test('a reply that nothing matched is a note with its line', async () => {
  const replies = { process: [{ match: 'Git' }, { match: 'git' }] }
  const { notes } = await run(sampling(`await $.process.run(['git'])`), { for: '1m', replies })
  expect(notes).toMatchObject([{ rule: 'no-effect', line: 5 }])
})

test('a drawing is made at the instant of the change, before time moves on', async () => {
  const source = `${start(`$.clock.after(60000, () => $.ui.invalidate('ui.render'))`)}
  on('ui.render', { component: 'AbovePrompt' }, ($, e) => { const { Text } = $.ui.resolve(e); return <Text>{new Date().toISOString()}</Text> })`
  expect(drawnIn(await run(source, { for: '5m' }), 'band')).toBe('2026-01-05T09:01:00.000Z')
})

test('a conversation that goes on all day is compacted', async () => {
  const source = start(`$.clock.every(60000, async () => {
    await $.prompt.submit({ text: 'news?' })
    $.ui.status(String((await $.session.messages()).length))
  })`)
  const report = await run(source, { for: '10h' })
  expect(report.mods.probe.spend.unattended).toBe(600)
  expect(Number(drawnIn(report))).toBeLessThan(1000)
})

test('a failure at time 0 refuses a command at the start', async () => {
  const source = start(`await $.command.register({ name: 'mine', description: 'x' })\n$.clock.every(60000, () => {})`)
  const { findings, mods } = await run(source, {
    for: '5m',
    events: [{ at: 0, fail: { calls: ['command.register'] } }],
  })
  expect([findings.map(({ rule }) => rule), mods.probe.ticks]).toEqual([['start-aborted'], 0])
})

test('a start that never ends is cut off, and the run goes on', async () => {
  const { findings, mods } = await run(start('$.clock.every(60000, () => {})\nawait new Promise(() => {})'), {
    for: '5m',
  })
  expect([findings.map(({ rule }) => rule), mods.probe.ticks]).toEqual([['start-aborted'], 5])
})

test('expectations that do not hold are listed with their lines', async () => {
  const probe = { ticks: 2, calls: { 'ui.status': { min: 3 }, 'fs.read': 0 }, spend: { asked: { max: 0 } }, drawn: 'y' }
  const { unmet } = await run(sampling(`'x'`), { for: '2m', expect: { findings: ['tick-throws'], mods: { probe } } })
  expect(unmet.map(({ line, message }) => `${line} ${message}`)).toEqual([
    '4 findings: expected tick-throws, got none',
    '11 mods.probe.calls.ui.status: expected at least 3, got 2',
    '21 mods.probe.drawn: expected to find "y" in "x x"',
  ])
})

test('a mod that does not load ends the run with its line', async () => {
  await expect(run(`throw new Error('no way')`)).rejects.toThrow(/mod\.tsx:3:\d+: Error: no way/)
})
