import { expect, test } from 'vitest'
import { run, start } from '../../test/support/simulate.ts'

/** Runs hooks that call `say`, and gives what they said. */
async function said(hooks, events, setup = {}) {
  const source = `const log = []\nconst say = text => log.push(text)\n${hooks}
  ${start(`$.clock.every(60000, () => $.ui.status(log.join('; ')))`)}`
  const { mods, notes } = await run(source, { for: '10m', events, ...setup })
  const text = mods.probe.drawn.find(({ place }) => place === 'status')?.text
  return { text, notes: notes.filter(({ rule }) => rule === 'no-effect').map(({ message }) => message) }
}

const RESULTS = `on('tool.call', async ($, e, next) => {
  const answer = await next(e)
  say(new Date().getMinutes() + ' ' + answer.text.replaceAll('\\n', ' '))
  return answer
})`
const bash = (command, more = {}) => ({ name: 'Bash', input: { command }, ...more })
const turn = (...tools) => ({ at: '1m', prompt: 'go', reply: { tools, text: 'Done.' } })

test('a reply follows its prompt through a rewrite, and scripts a failing command', async () => {
  const rewrite = `on('prompt.submit', ($, e, next) => next({ ...e, text: 'other words' }))`
  const failing = bash('make', { result: { stdout: 'no rule', exitCode: 2, takes: '2m' } })
  expect(await said(`${rewrite}\n${RESULTS}`, [turn(failing)])).toEqual({ text: '3 Exit code 2 no rule', notes: [] })
})

test('the person is slow to allow one call, and refuses another', async () => {
  const calls = [bash('make a', { permission: { after: '3m' } }), bash('make b', { permission: { answer: 'refuse' } })]
  expect(await said(RESULTS, [turn(...calls)])).toEqual({
    text: '4 (no output); 4 The person did not allow this Bash call.',
    notes: [],
  })
})

test('after an interrupt, the next prompt gets its own reply', async () => {
  const hooks = `on('turn.complete', ($, e, next) => (say(e.reason + ' ' + e.answer), next(e)))`
  const events = [
    turn(bash('make', { result: { takes: '100s' } })),
    { at: '90s', interrupt: true },
    { at: '2m', prompt: 'again', reply: { text: 'Second.' } },
  ]
  expect((await said(hooks, events)).text).toMatch(/^aborted.*; answer Second\.$/)
  const replies = { model: [{ match: 'again', text: 'Matched.' }] }
  expect((await said(hooks, events.with(2, { at: '2m', prompt: 'again' }), { replies })).text).toMatch(/Matched\.$/)
})

test('calls that have no effect are reported', async () => {
  const glob = { name: 'Glob', input: { pattern: '*' }, permission: {} }
  const events = [turn({ name: 'Reed' }, glob), { at: '2m', command: '/clear', reply: { tools: [bash('ls')] } }]
  expect((await said('', events)).notes).toEqual([
    expect.stringMatching(/^This Reed call failed: /),
    'This Glob call needed no permission, so nobody was asked',
    'This Bash call was never made: no turn got that far',
  ])
})

test('resume goes back to the conversation before a clear, unheard where classic hooks are skipped', async () => {
  const hooks = `on('classic.SessionStart', ($, e, next) => (say(e.source), next(e)))
  on('session.end', ($, e, next) => (say('end'), next(e)))`
  const events = [turn(), { at: '2m', clear: true }, { at: '3m', resume: true }]
  expect((await said(hooks, events)).text).toBe('startup; end; clear; end; resume')
  expect((await said(hooks, events, { skipClassic: true })).text).toBe('end; end')
})

test('a restart loads the mod anew, on the same conversation', async () => {
  const hooks = `on('classic.SessionStart', async ($, e, next) => (say(e.source + (await $.session.messages()).length), next(e)))`
  expect((await said(hooks, [turn(), { at: '150s', restart: true }])).text).toBe('resume2')
})

test('the person types, chooses and answers', async () => {
  const hooks = `on('ui.render', { component: 'AbovePrompt' }, ($, e) => {
    const { Box, Input, Select } = $.ui.resolve(e)
    return <Box><Input key="name" onSubmit={text => { say(text) }} />
      <Select key="size" options={[{ value: 's', label: 'S' }]} onSelect={async value => { say(value + await $.ui.ask('Sure?', ['Yes', 'No'])) }} /></Box>
  })`
  const events = [
    { at: '1m', input: { key: 'name', text: 'olá' } },
    { at: '2m', every: '1m', until: '3m', select: { key: 'size', value: 's' } },
  ]
  expect(await said(hooks, events, { answerAfter: '2s' })).toEqual({ text: 'olá; sYes; sNo', notes: [] })
})

test('open repeats, up to the limit on sessions', async () => {
  const source = start('$.clock.after(1000, () => {})')
  const opening = until => run(source, { for: '1h', events: [{ at: '1m', every: '1m', until, open: true }] })
  expect((await opening('3m')).mods.probe.ticks).toBe(4)
  await expect(opening('16m')).rejects.toThrow('16 sessions at most')
})
