import { expect, test } from 'vitest'
import { run, start } from '../../test/support/simulate.ts'

const tick = body => start(`$.clock.every(60000, async () => { ${body} })`)
const GH = `const { exitCode, stdout } = await $.process.run(['gh']);`
const LOG = `let log = (await $.store.get('log')) ?? [];`
const SAVE = `await $.store.set('log', log)`
const KEYS = `await $.store.set('at:' + Date.now(), 1); const keys = await $.store.keys();`

async function rulesOf(source, scenario = {}) {
  const { findings, notes } = await run(source, { for: '2h', ...scenario })
  return [findings, notes.filter(({ rule }) => rule !== 'made-up')].map(list => list.map(({ rule }) => rule))
}

test.each([
  tick(`${GH} if (exitCode === 0) JSON.parse(stdout)`),
  tick(`const { ok, text } = await $.http.fetch('https://example.com'); if (ok) JSON.parse(text).now.degrees`),
  start(`${GH} if (exitCode === 0) JSON.parse(stdout)`),
  start(`void (async () => { while ((await $.process.run(['inotifywait'])).exitCode === 0); })()`),
])('what only a made-up reply provokes is a note: %s', async source => {
  expect(await rulesOf(source)).toEqual([[], ['made-up-reply']])
})

test.each([
  ['a failure is not checked for', tick(`${GH} JSON.parse(stdout)`)],
  ['no reply explains the error', tick(`${GH} if (exitCode === 0) misspelt()`)],
  [
    'a failure trips another line',
    tick(`const body = JSON.parse((await $.http.fetch('https://example.com')).text)\nbody.now.degrees`),
  ],
])('a tick that throws is a finding when %s', async (_, source) => {
  expect(await rulesOf(source)).toEqual([['tick-throws'], []])
})

test('a scripted reply is no excuse', async () => {
  const source = tick(`await $.process.run(['git']); ${GH} if (exitCode === 0) JSON.parse(stdout)`)
  expect(await rulesOf(source, { replies: { process: [{ match: 'gh' }] } })).toEqual([['tick-throws'], []])
})

test.each([
  ['by length', tick(`${LOG} log = [...log, Date.now()].slice(-5000); ${SAVE}`)],
  ['one for one', tick(`${LOG} log.push(Date.now()); if (log.length > 5000) log.shift(); ${SAVE}`)],
  ['by age', tick(`${LOG} log = [...log, Date.now()].filter(at => Date.now() - at < 7 * 864e5); ${SAVE}`)],
  ['of its oldest keys', tick(`${KEYS} if (keys.length > 500) await $.store.delete(keys[0])`)],
])('a store that is trimmed %s, later than the run reaches, is a note', async (_, source) => {
  expect(await rulesOf(source)).toEqual([[], ['store-growth']])
})

test.each([
  ['drops only repeats', tick(`${LOG} log = [...new Set([...log, Date.now()])]; ${SAVE}`)],
  ['never reads it back', `const log = []\n${tick(`log.push(Date.now()); ${SAVE}`)}`],
  ['counts its keys from 0', `let count = 0\n${tick(`await $.store.set('entry-' + count++, Date.now())`)}`],
  ['adds to a text', tick(`await $.store.set('log', ((await $.store.get('log')) ?? '') + Date.now())`)],
  [
    'trims later than it is full',
    tick(
      `${LOG} log = [...log, { at: Date.now(), text: 'x'.repeat(500) }].filter(({ at }) => Date.now() - at < 90 * 864e5); ${SAVE}`,
    ),
  ],
])('growth is a finding when the mod %s', async (_, source) => {
  expect(await rulesOf(source)).toEqual([['store-growth'], []])
})
