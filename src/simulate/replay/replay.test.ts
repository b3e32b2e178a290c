import fs from 'node:fs'
import path from 'node:path'
import { describe, expect, test } from 'vitest'
import { folder, mod } from '../../../test/support/cli.ts'
import { DAY, HOUR } from '../../base/units.ts'
import { simulateWithTimeline } from '../index.ts'
import { pageOf } from '../page/index.ts'
import { formatReport } from '../print.ts'
import { readRecording, recentRecording } from './recording.ts'
import { withoutText } from './without-text.ts'

const FIXTURE = path.resolve(import.meta.dirname, '../../../test/fixtures/replay')
const START = Date.parse('2026-03-02T10:00Z')

const jsonl = lines => lines.map(line => `${JSON.stringify(line)}\n`).join('')
const line = (type, seconds, message, more) => ({
  ...{ type, timestamp: new Date(START + seconds * 1000).toISOString(), uuid: `${type}-${seconds}`, message },
  ...more,
})
const user = (seconds, content, more) => line('user', seconds, { content }, more)
const reply = (seconds, block, more, usage = { input_tokens: 5, output_tokens: 2 }) =>
  line('assistant', seconds, { id: `msg_${seconds}`, model: 'claude-sonnet-4-5', content: [block], usage }, more)
const says = (seconds, text, ...rest) => reply(seconds, { type: 'text', text }, ...rest)
const calls = (seconds, id, name, input, more) => reply(seconds, { type: 'tool_use', id, name, input }, more)
const result = (seconds, id, content, more) => user(seconds, [{ type: 'tool_result', tool_use_id: id, content }], more)
const bash = (seconds, command) => [
  calls(seconds, `t${seconds}`, 'Bash', { command }),
  result(seconds + 2, `t${seconds}`, `ran ${command}`),
]

/** `hooks` is the body of a mod's `register`, in which `note` keeps its arguments. */
async function replay(source, hooks, options) {
  const text = Array.isArray(source) ? jsonl(source) : source
  const recording = source.sessions ? source : await readRecording(path.join(folder({ 's.jsonl': text }), 's.jsonl'))
  const code = `let count = 0; async function note($, ...facts) { await $.process.run(['note' + encodeURIComponent(JSON.stringify([Date.now(), count++, facts]))]) }
    const seconds = () => (Date.now() - ${START}) / 1000
    export function register(on) {\n${hooks}\n}`
  const clock = { from: new Date(recording.from).toISOString(), for: recording.to - recording.from + 1000 }
  const run = await simulateWithTimeline({ dirs: [mod('probe', code)], cwd: folder(), recording, ...clock, ...options })
  const heard = Object.keys(run.report.mods.probe.processes)
    .map(name => JSON.parse(decodeURIComponent(name.slice(4))))
    .sort((a, b) => a[0] - b[0] || a[1] - b[1])
    .map(([, , facts]) => facts)
  expect(run.report.notes.filter(({ rule }) => rule === 'hook-failed')).toEqual([])
  return { ...run, heard, played: run.report.replay }
}

const TOOLS = `on('tool.call', async ($, e, next) => {
  const from = seconds(), answer = await next(e)
  await note($, e.tool_use_id, e.agentId, from, seconds(), answer.result?.stdout ?? answer.text)
  return answer
})`
const TURNS = `on('turn.complete', async ($, e, next) => (await note($, seconds(), e.reason, e.answer), next(e)))`

// Claude Code 2.1.358 wrote the session, while these hooks wrote heard.jsonl. Its own wording and the paths were replaced.
test('a mod hears what it heard live', async () => {
  const { heard, played } = await replay(
    await readRecording(path.join(FIXTURE, 'session.jsonl')),
    `on('prompt.submit', async ($, e, next) => (await note($, 'prompt.submit', e.origin.kind), next(e)))
    on('tool.call', async ($, e, next) => {
      const answer = await next(e), { stdout, file, agentId } = answer.result ?? {}
      await note($, 'tool.call', e, answer.isError ?? false, stdout ?? file ?? agentId)
      return answer
    })
    on('agent.spawn', async ($, e, next) => {
      const answer = await next(e)
      await note($, 'agent.spawn', e.tool_use_id, e.subagentType, e.background, answer.agentId, answer.model)
      return answer
    })
    on('session.compact', async ($, e, next) => (await note($, 'session.compact', e.trigger, e.instructions), next(e)))
    on('turn.complete', async ($, e, next) => (await note($, 'turn.complete', e.agentId, e.reason, e.answer, e.usage), next(e)))`,
  )
  const live = fs.readFileSync(path.join(FIXTURE, 'heard.jsonl'), 'utf8').trim().split('\n')
  expect(heard).toEqual(live.map(text => JSON.parse(text)))
  expect(played).toMatchObject({ prompts: 4, toolCalls: 7, subagents: 2, compactions: 1, isWhole: true, changes: [] })
})

const PLAIN = [user(0, 'go'), ...bash(10, 'rm -rf build'), ...bash(20, 'npm test'), says(30, 'Done.')]

test('calls take their recorded time, and no command runs', async () => {
  const { heard, report } = await replay(PLAIN, TOOLS)
  expect(heard).toEqual([
    ['t10', null, 10, 12, 'ran rm -rf build'],
    ['t20', null, 20, 22, 'ran npm test'],
  ])
  expect(report.madeUp.filter(({ name }) => !name.startsWith('note'))).toEqual([])
})

test.each([
  ['a last line cut short', `${jsonl(PLAIN)}{"type":"user","mess`],
  ['a byte order mark and CRLF', `\ufeff${jsonl(PLAIN).replaceAll('\n', '\r\n\r\n')}`],
  ['unknown lines', jsonl(PLAIN.flatMap(one => [{ type: 'summary' }, [1], { type: 'user', message: 7 }, one]))],
  ['lines of the engine', jsonl([...PLAIN, user(30, 'x', { isMeta: true }), user(30, '<bash-input>ls</bash-input>')])],
])('%s change nothing', async (_, text) => {
  expect((await replay(text, TOOLS)).report.replay).toMatchObject({ prompts: 1, replies: 3, toolCalls: 2 })
})

test('a reply of several lines counts once, even with results between them', async () => {
  const part = (seconds, id, output_tokens) => {
    const content = [{ type: 'tool_use', id, name: 'mcp__docs__find', input: {} }]
    return line('assistant', seconds, { id: 'm', content, usage: { input_tokens: 9, output_tokens } })
  }
  const lines = [
    user(0, 'go'),
    part(1, 'a', 1),
    result(2, 'a', 'A'),
    part(3, 'b', 40),
    result(4, 'b', 'B'),
    says(5, 'ok'),
  ]
  const { heard } = await replay(
    lines,
    `${TOOLS}; on('turn.complete', async ($, e, next) => (await note($, e.usage), next(e)))`,
  )
  expect(heard).toMatchObject([
    ['a', null, 1, 2, 'A'],
    ['b', null, 2, 4, 'B'],
    [{ input_tokens: 14, output_tokens: 42 }],
  ])
})

test('an older release has a Task tool, and its subagents in the main file', async () => {
  const side = parentUuid => ({ isSidechain: true, parentUuid })
  const lines = [
    ...[user(0, 'go'), calls(1, 'task', 'Task', { description: 'x', prompt: 'dig', subagent_type: 'miner' })],
    ...[
      user(2, 'dig', side(null)),
      calls(3, 'ls', 'LS', {}, side('user-2')),
      result(4, 'ls', 'ore', side('assistant-3')),
    ],
    ...[says(5, 'Found ore.', side('user-4')), result(6, 'task', 'Found ore.'), says(7, 'Done.')],
  ]
  expect((await replay(lines, TOOLS)).heard).toEqual([
    ['ls', 'atask', 3, 4, 'ore'],
    ['task', null, 1, 6, 'Found ore.'],
  ])
})

test('interruptions, API errors, queued prompts, skills and a compaction in the middle of a turn', async () => {
  const lines = [
    ...[user(0, 'one'), user(5, [{ type: 'text', text: '[Request interrupted by user]' }])],
    ...[user(10, 'two'), says(11, 'API Error: busy', { isApiErrorMessage: true })],
    ...[user(20, '<command-message>fix</command-message>\n<command-name>/fix</command-name>'), ...bash(21, 'ls')],
    line('attachment', 24, undefined, { attachment: { type: 'queued_command', prompt: 'also this' } }),
    line('system', 25, undefined, { subtype: 'compact_boundary', compactMetadata: { trigger: 'auto' } }),
    ...[user(25, 'The gist.', { isCompactSummary: true }), says(26, 'Fixed.'), user(30, 'never answered')],
  ]
  const hooks = `${TURNS}
    on('prompt.submit', async ($, e, next) => (await note($, e.text), next(e)))
    on('classic.PostCompact', async ($, e, next) => (await note($, e.trigger, e.compact_summary), next(e)))`
  expect((await replay(lines, hooks)).heard).toEqual([
    ...[['one'], [5, 'aborted', ''], ['two'], [11, 'error', expect.any(String)], ['/fix']],
    ...[['auto', 'The gist.'], ['also this'], [26, 'answer', 'Fixed.'], ['never answered'], [30, 'aborted', '']],
  ])
})

test('a command typed while a tool runs leaves the turn whole', async () => {
  const [call, answer] = bash(1, 'ls')
  const lines = [user(0, 'go'), call, user(2, '<command-name>/cost</command-name>'), answer, says(5, 'Done.')]
  expect((await replay(lines, `${TOOLS}; ${TURNS}`)).heard).toEqual([
    ['t1', null, 1, 3, 'ran ls'],
    [5, 'answer', 'Done.'],
  ])
})

test('what a mod would have changed is reported, and the recording goes on', async () => {
  const lines = [
    ...PLAIN,
    user(40, 'my password'),
    ...bash(41, 'ls'),
    says(45, 'No.'),
    user(50, 'bye'),
    says(51, 'Bye.'),
  ]
  const { played, report, timeline } = await replay(
    lines,
    `on('tool.call', ($, e, next) => e.command.startsWith('rm') ? { deny: 'too risky' } : next({ ...e, command: 'pnpm test' }))
    on('prompt.submit', ($, e, next) => (e.text.includes('password') ? { drop: 'a secret' } : next(e)))`,
  )
  expect(played).toMatchObject({ prompts: 3, replies: 4, isWhole: true })
  expect(played.changes).toMatchObject([
    { action: 'denied', line: 4, examples: [{ at: 10_000, toolUseId: 't10', text: 'rm -rf build: too risky' }] },
    { action: 'rewritten', tool: 'Bash', count: 1, examples: [{ text: 'npm test: command → pnpm test' }] },
    { action: 'denied', event: 'prompt.submit' },
  ])
  expect(formatReport(report, timeline)).toContain('It would have denied Bash at tool.call once, after 10s: rm -rf')
})

test("a mod's own requests take nothing from the recording, and are priced at its size", async () => {
  const lines = [user(0, 'go'), says(1, 'One.', {}, { input_tokens: 90_000 }), user(900, 'on'), says(901, 'Two.')]
  const { heard } = await replay(
    lines,
    `${TURNS}
    on('session.start', ($, e, next) => {
      for (const ms of [60_000, 600_000]) $.clock.after(ms, async () => {
        const { usage } = await $.model.fork({ prompt: 'Well?' })
        await note($, usage.cache_read_input_tokens, usage.cache_creation_input_tokens)
      })
      $.clock.after(700_000, () => $.prompt.submit({ text: 'mine' }))
      return next(e)
    })`,
  )
  expect(heard).toEqual([
    [1, 'answer', 'One.'],
    [90_000, 0],
    [0, 90_000],
    [700, 'answer', 'OK.'],
    [901, 'answer', 'Two.'],
  ])
})

test('a page holds no text of the transcript, whatever a mod makes of it', async () => {
  const { report, timeline } = await replay(
    [user(0, 'zebra'), ...bash(1, 'zebra'), says(5, 'zebra')],
    `on('prompt.submit', async ($, e, next) => {
      $.ui.status(e.text.toUpperCase())
      $.clock.after(10, async () => { await note($, e.text); await $.http.fetch('https://' + e.text + '.test'); throw new Error(e.text) })
      return next(e)
    })
    on('tool.call', ($, e) => ({ deny: e.command }))`,
    { columns: Number.POSITIVE_INFINITY },
  )
  expect(pageOf(report, timeline)).toMatch(/zebra/i)
  const page = pageOf(...withoutText(report, timeline))
  expect(page).not.toMatch(/zebra/i)
  expect(page).toMatch(/tick-throws.*would have denied Bash/s)
})

test('a conversation that is never compacted stays bounded', async () => {
  const lines = [
    user(0, 'go'),
    ...Array.from({ length: 510 }, (_, at) => bash(1 + 3 * at, 'ls')).flat(),
    says(2000, 'ok'),
  ]
  const hooks = `on('turn.complete', async ($, e, next) => (await note($, (await $.session.messages()).length), next(e)))`
  const { heard, played } = await replay(lines, hooks)
  expect(played).toMatchObject({ toolCalls: 510, compactions: 0 })
  expect(heard[0][0]).toBeLessThan(600)
}, 60_000)

describe('recent', () => {
  const turn = (seconds, text) => [user(seconds, text), says(seconds + 1, text)]
  const config = files =>
    folder(
      Object.fromEntries(Object.entries(files).map(([name, lines]) => [`projects/-farm/${name}.jsonl`, jsonl(lines)])),
    )

  test('plays the last week: sessions side by side, a /clear, and a copied history once', async () => {
    const first = [...turn(-9 * 86_400, 'old'), ...turn(0, 'a'), ...turn(100, 'c')]
    const cleared = [user(200, '<command-name>/clear</command-name>'), ...turn(210, 'd')]
    const files = { a: first, b: turn(50, 'b'), c: cleared, d: [...first, ...turn(300, 'e')] }
    const hooks = `${TURNS}; on('classic.SessionStart', async ($, e, next) => (await note($, seconds(), e.source), next(e)))`
    const { heard, played } = await replay(await recentRecording(config(files), '/farm', START + HOUR), hooks)
    expect(heard.map(facts => `${facts[0]} ${facts.at(-1)}`).join()).toBe(
      '0 startup,1 a,50 startup,51 b,101 c,200 clear,211 d,300 startup,301 e',
    )
    expect(played).toMatchObject({ sessions: 3, isWhole: true })
  })

  test('says where it looked', async () => {
    await expect(recentRecording(config({ a: PLAIN }), '/farm', START + 8 * DAY)).rejects.toThrow(
      /last 7 days in .*-farm/,
    )
  })
})

test('damaged lines are counted and the first is named, unlike unknown, blank and cut-off ones', async () => {
  const sound = `${jsonl([user(0, 'go'), { type: 'new-kind', message: 7 }])}\r\n`
  const damaged = jsonl([calls(1, 7, 'Bash', {}), user(2, null), says(3, 'x', {}, { input_tokens: '5' })])
  const end = `${jsonl([says(5, 'done')])}{"type":"us`
  expect((await replay(sound + end, TURNS)).played.damaged).toBeUndefined()
  const { report, timeline } = await replay(`${sound}${damaged}{"type":"user",\n${end}`, TURNS)
  expect(formatReport(report, timeline).replace(/\s+/g, ' ')).toContain(
    '4 damaged lines could not be read in full: first the message.content at s.jsonl:4.',
  )
})

test('a file that is no transcript is refused', async () => {
  const root = folder({ 'a.jsonl': 'hello\n{"a":1}\n' })
  await expect(readRecording(path.join(root, 'a.jsonl'))).rejects.toThrow(/this is no transcript/)
  await expect(readRecording(path.join(root, 'b.jsonl'))).rejects.toThrow(/no such file/)
  await expect(readRecording(root)).rejects.toThrow(/not a file/)
})
