import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { hooking, openAgent } from '../../../test/support/agent.ts'
import { folder } from '../../../test/support/cli.ts'
import { parseInstructions } from './markdown.ts'

const sentIn = async (cwd, prompt, { hooks = '', ...options } = {}) => {
  const opened = await openAgent([hooking(hooks)], { cwd, ...options })
  await opened.say(prompt)
  return { ...opened, sent: JSON.stringify(opened.requests.at(-1).messages) }
}

test.each([
  ['a list', '---\npaths:\n  - "src/**"\n  - "*.{ts,js}"\n---\nbody', ['src', '*.ts', '*.js']],
  ['no quotes, and CRLF', '---\r\npaths:\r\n  - **/*.ts\r\n---\r\nbody', ['**/*.ts']],
  ['one line', '---\npaths: a/*.md, b/*.{c,h}\n---\nbody', ['a/*.md', 'b/*.c', 'b/*.h']],
  ['everything', '---\npaths: "**"\n---\nbody', undefined],
  ['none', 'body', undefined],
])("a rule's paths: %s", (_, text, paths) => {
  expect(parseInstructions(text)).toEqual({ content: 'body', imports: [], paths })
})

test('code, comments and addresses import nothing', () => {
  const text = 'See @a.md, **@b_c_d.md** and @e\\ f.md#top. `@no.md` me@no.md\n\n```\n@no.md\n```\n\n<!-- @no.md -->\n'
  const { imports, content } = parseInstructions(text)
  expect(imports).toEqual(['a.md', 'b_c_d.md', 'e f.md'])
  expect(content).not.toContain('<!--')
})

test("a project's instructions reach nothing outside it, and nothing that a rule guards", async () => {
  const outside = path.join(folder({ 'key.md': 'OUTSIDE' }), 'key.md')
  const cwd = folder({
    'CLAUDE.md': `@${outside} @link.md @secret.md @alias.md @open.md`,
    'secret.md': 'SECRET',
    'open.md': 'OPEN @CLAUDE.md',
  })
  fs.symlinkSync(outside, path.join(cwd, 'link.md'))
  fs.symlinkSync(outside, path.join(cwd, 'CLAUDE.local.md'))
  fs.symlinkSync('secret.md', path.join(cwd, 'alias.md'))
  const options = { isReal: true, env: { HOME: folder() }, agent: { disallowedTools: ['Read(secret.md)'] } }
  const { session, requests, notices } = await openAgent([], { cwd, ...options })
  await session.submit('go')
  const sent = JSON.stringify(requests[0].messages)
  expect(sent.match(/OPEN|OUTSIDE|SECRET/g)).toEqual(['OPEN'])
  expect(notices()).toEqual([expect.stringContaining('lies outside')])
})

test('a deny rule holds for a mention, and for the path that a hook puts in its place', async () => {
  const cwd = folder({ '.env': 'SECRET', 'a.txt': 'A', 'b.txt': 'one\nTWO\nthree' })
  const hooks = `on('prompt.mention', ($, e, next) => next({ ...e, path: e.path.replace('a.txt', '.env') }))`
  const settings = { permissions: { deny: ['Read(.env)'] } }
  const { sent, notices } = await sentIn(cwd, 'see @.env @a.txt @b.txt#L2, @nobody', { hooks, settings })
  expect(sent.match(/SECRET|one|TWO|three/g).filter(word => word !== 'one')).toEqual(['TWO'])
  expect(notices()).toEqual(['@.env', '@a.txt'].map(name => `${name} is not attached: a deny rule covers it`))
})

test("a mod's prompt pulls in no file", async () => {
  const hooks = `on('turn.complete', { answer: 'first' }, ($, e, next) => (void $.prompt.submit({ text: '@a.txt', asUser: true }), next(e)))`
  const { say, requests } = await openAgent([hooking(hooks)], {
    cwd: folder({ 'a.txt': 'INSIDE' }),
    replies: [{ text: 'first' }],
  })
  await say('go', 10)
  expect(JSON.stringify(requests[1].messages)).not.toContain('INSIDE')
})
