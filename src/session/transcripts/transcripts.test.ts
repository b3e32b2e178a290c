import fs from 'node:fs'
import path from 'node:path'
import { expect, test, vi } from 'vitest'
import { hooking, openAgent } from '../../../test/support/agent.ts'
import { folder } from '../../../test/support/cli.ts'
import { commandMod, openSession } from '../../../test/support/session.ts'
import { RealTranscripts } from '../../worlds/real/transcripts.ts'

const ID = '3b241101-e2bb-4255-8caf-4136c566a962'
const textOf = ({ world, session }) => Buffer.from(world.files.read(session.transcriptPath(), 0, 1e9)).toString()
const linesIn = text =>
  text
    .trim()
    .split('\n')
    .map(line => JSON.parse(line))

/** Another session in the same folder, which finds `text` as the transcript of `first`. */
const resume = (first, dirs = [], text = textOf(first), transcripts = { continue: true }) =>
  openAgent(dirs, {
    ...{ cwd: first.cwd, transcripts },
    prepare(world) {
      // As the first session's ids were, these are seeded.
      for (let count = 0; count < 200; count++) world.randomUUID()
      world.files.write(first.session.transcriptPath(), Buffer.from(text))
    },
  })

async function withToolCall(dirs = []) {
  const cwd = folder({ 'a.txt': 'SECRET é' })
  const replies = [{ text: 'Looking', tool: 'Read', input: { file_path: path.join(cwd, 'a.txt') } }, { text: 'PLUM' }]
  const opened = await openAgent(dirs, { cwd, replies })
  await opened.say('APPLE')
  return opened
}

test('a resumed session sends what was sent, and keeps its id and figures', async () => {
  const first = await withToolCall()
  const second = await resume(first)
  const figures = ({ session: { id, agent } }) => {
    const { prompts, tokens } = agent.main.conversation
    return [id, prompts, tokens, agent.meter.cost]
  }
  expect(figures(second)).toEqual(figures(first))
  await first.say('PEAR')
  await second.say('PEAR')
  expect(second.requests[0].messages).toEqual(first.requests.at(-1).messages)
  const rows = linesIn(textOf(second)).filter(line => line.uuid)
  expect(rows.map(row => row.parentUuid)).toEqual([null, ...rows.slice(0, -1).map(row => row.uuid)])
})

test('a transcript cut anywhere resumes into a request with every call answered, and can be resumed again', async () => {
  const first = await withToolCall()
  const text = textOf(first)
  for (const { index } of text.matchAll(/\n|"timestamp"/g)) {
    const second = await resume(first, [], text.slice(0, index))
    await second.say('PEAR')
    const blocks = second.requests[0].messages.flatMap(({ content }) => content)
    const idsOf = (type, key) => blocks.filter(block => block.type === type).map(block => block[key])
    expect(idsOf('tool_result', 'tool_use_id')).toEqual(idsOf('tool_use', 'id'))
    const saved = await second.session.transcripts.read(second.session.id)
    expect(saved.rows.map(row => row.uuid)).toEqual(second.session.agent.main.conversation.rows.map(row => row.uuid))
  }
})

test('thinking that nothing followed is left out', async () => {
  const first = await withToolCall()
  const message = { content: [{ type: 'thinking', thinking: 'HALF', signature: 's' }] }
  const text = `${textOf(first).split('\n')[0]}\n${JSON.stringify({ type: 'assistant', uuid: 'x', message })}`
  const second = await resume(first, [], text)
  await second.say('PEAR')
  expect(JSON.stringify(second.requests[0])).toMatch(/^(?!.*HALF).*APPLE/)
})

test('a resumed session compacts, and the next starts from the summary unless that was cut off', async () => {
  const second = await resume(await withToolCall())
  expect((await second.say('/compact')).text).toBe('Compacted.')
  const text = textOf(second)
  const sentAfter = async text => {
    const third = await resume(second, [], text)
    await third.say('PEAR')
    return JSON.stringify(third.requests[0].messages)
  }
  expect(linesIn(text).filter(line => line.subtype === 'compact_boundary' || line.isCompactSummary)).toHaveLength(2)
  expect(await sentAfter(text)).toMatch(/^(?!.*APPLE).*summary/)
  expect(await sentAfter(text.slice(0, text.indexOf('isCompactSummary')))).toContain('APPLE')
})

test('what a hook took out of a result is nowhere in the file', async () => {
  const hook = `on('session.append', ($, e, next) => next({ ...e, message: JSON.parse(JSON.stringify(e.message).replace('SECRET', 'x')) }))`
  expect(textOf(await withToolCall())).toContain('toolUseResult')
  expect(textOf(await withToolCall([hooking(hook)]))).not.toContain('SECRET')
})

test('/clear starts a new file, and commands alone leave none', async () => {
  const opened = await withToolCall([commandMod('hi', 'return 1')])
  const before = opened.session.transcriptPath()
  await opened.say('/clear')
  await opened.say('/hi')
  expect(opened.world.transcripts.list(path.dirname(before))).toHaveLength(1)
  await opened.say('PEAR')
  expect(textOf(opened)).toMatch(/^(?!.*APPLE).*\/hi.*PEAR/s)
})

test('lasting values come back, through a compaction, unless a later write did not last', async () => {
  const keeper = commandMod(
    'keep',
    `if (e.args === 'set') for (const id of 'ab') await $.state.set({ plugin: 'keep', key: 'k', id }, id, { lasts: 'transcript' })
    if (e.args === 'drop') await $.state.set({ plugin: 'keep', key: 'k', id: 'b' }, 'B')`,
  )
  const first = await openAgent([keeper])
  for (const line of ['/keep set', 'APPLE', '/keep set', '/compact', '/keep drop']) await first.say(line)
  expect(textOf(first).match(/state:kept/g)).toHaveLength(3)
  expect((await resume(first, [keeper])).session.state.entries()).toMatchObject([{ id: 'a', value: 'a' }])
})

test.each([
  [300, 1, 256, '256 values'],
  [5, 99_000, 4, '400000 characters'],
])('%i lasting values of %i characters pass a limit', async (count, size, kept, text) => {
  const write = `$.state.set({ plugin: 'keep', key: 'k', id: String(n) }, 'x'.repeat(${size}), { lasts: 'transcript' })`
  const { ask, session } = await openSession([commandMod('keep', `for (let n = 0; n < ${count}; n++) await ${write}`)])
  expect((await ask('/keep')).error).toContain(text)
  expect(session.state.lasting.size).toBe(kept)
})

test('options that cannot be obeyed are refused', async () => {
  const first = await withToolCall()
  const open = options => resume(first, [], undefined, options)
  await expect(open({ resume: ID })).rejects.toThrow('no conversation with the id')
  await expect(open({ sessionId: '../a' })).rejects.toThrow('UUID')
  await expect(open({ sessionId: first.session.id })).rejects.toThrow('in use')
  await expect(open({ continue: true, sessionId: ID })).rejects.toThrow('only one')
})

test('without persistence a session resumes, and writes nothing', async () => {
  const first = await withToolCall()
  const second = await resume(first, [], undefined, { resume: first.session.id, sessionPersistence: false })
  await second.say('PEAR')
  expect(JSON.stringify(second.requests)).toContain('APPLE')
  expect(textOf(second)).toBe(textOf(first))
})

test('a full disk is told of once, and its lines follow when there is room, in a private file', () => {
  const warnings = []
  const files = new RealTranscripts(folder(), text => warnings.push(text))
  const file = path.join(files.folder, 'project', 'a.jsonl')
  files.append(file, () => 'one')
  const full = vi.spyOn(fs, 'appendFileSync').mockImplementation((handle, bytes) => {
    if (warnings.length === 0) fs.writeSync(handle, bytes, 0, 1)
    throw new Error('ENOSPC')
  })
  for (const line of ['two', 'three']) files.append(file, () => line)
  full.mockRestore()
  files.close()
  expect(fs.readFileSync(file, 'utf8')).toBe('one\nt\ntwo\nthree\n')
  expect(warnings).toEqual([expect.stringContaining('ENOSPC')])
  expect([file, path.dirname(file)].map(one => fs.statSync(one).mode & 0o777)).toEqual([0o600, 0o700])
})
