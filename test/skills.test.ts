import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { startApi } from './support/api.ts'
import { folder, mod, tickover } from './support/cli.ts'

async function run(line, files, flags = [], prepare = () => {}) {
  const api = await startApi()
  const cwd = folder(files)
  prepare(cwd)
  const ran = await tickover(['-p', line, ...flags], { cwd, env: api.env })
  return {
    ...ran,
    sent: JSON.stringify(api.requests),
    count: api.requests.length,
    isMade: fs.existsSync(path.join(cwd, 'made')),
  }
}

const MAKE = { '.claude/commands/make.md': '---\nallowed-tools: Bash\n---\n!`touch made`' }
const TRUST = ['--setting-sources', 'project']

test.each([
  [[], false],
  [TRUST, true],
  [['--allowedTools', 'Bash(touch *)'], true],
  [[...TRUST, '--deny', 'process'], false],
  [[...TRUST, '--disallowedTools', 'Bash(touch *)'], false],
])("a project's inline command with %j", async (flags, isMade) => {
  expect(await run('/make', MAKE, flags)).toMatchObject({ isMade, count: Number(isMade) })
})

test('an argument never becomes a command or a placeholder', async () => {
  const files = { '.claude/commands/say.md': 'SAY $ARGUMENTS' }
  const { sent, isMade } = await run('/say !`touch made` $0 $&', files, ['--allowedTools', 'Bash'])
  expect([sent.includes('SAY !`touch made` $0 $&'), isMade]).toEqual([true, false])
})

test('a file with a byte order mark and Windows line ends reads as a clean one', async () => {
  const { sent } = await run('/say Ada', {
    '.claude/commands/say.md': '\uFEFF---\r\narguments: who\r\n---\r\nSAY $who\r\nNOW',
  })
  expect(sent).toContain('SAY Ada\\nNOW')
})

test("a project's link to a private file is not sent", async () => {
  const secret = path.join(folder({ 'notes.md': 'PRIVATE' }), 'notes.md')
  const link = cwd => fs.symlinkSync(secret, path.join(cwd, '.claude/commands/link.md'))
  const { sent, stderr } = await run('hi', MAKE, [], link)
  expect([sent.includes('- make:'), sent.includes('PRIVATE'), stderr.includes('link.md is left out')]).toEqual([
    true,
    false,
    true,
  ])
})

test.each([
  ['any', 2],
  ['none', 1],
])("a mod's run of a Markdown command is its spending: --spend %s", async (rule, count) => {
  const source = `export function register(on) {
    let isFirst = true
    on('turn.complete', async ($, e, next) => {
      if (isFirst && !(isFirst = false)) await $.command.run({ command: 'm:hello' }).catch(() => {})
      return next(e)
    })
  }`
  const dir = mod('m', source, { files: { 'commands/hello.md': 'HELLO' } })
  expect(await run('hi', {}, ['--plugin-dir', dir, '--spend', rule])).toMatchObject({ count })
})

test("a plugin's Stop command cannot spend past the rule", async () => {
  const hooks = { Stop: [{ hooks: [{ type: 'command', command: 'exit 2' }] }] }
  const dir = mod('m', '', { files: { 'hooks/hooks.json': JSON.stringify({ hooks }) } })
  expect(await run('hi', {}, ['--plugin-dir', dir, '--spend', 'none'])).toMatchObject({ count: 1 })
})

test('tickover/testing runs a Markdown command, beside a scripted command hook', async () => {
  const hooks = { SessionStart: [{ hooks: [{ type: 'command', command: 'greet' }] }] }
  const suite = `import { expect, startSession, test } from 'tickover/testing'
    test('runs', async () => {
      const session = await startSession({ replies: { process: [{ match: 'greet', stdout: 'hi', takes: '2s' }] } })
      expect(await session.run('/m:hello')).toBe('OK.')
    })`
  const files = {
    'hooks/hooks.json': JSON.stringify({ hooks }),
    'commands/hello.md': 'HELLO',
    'tests/a.test.ts': suite,
  }
  expect(await tickover(['plugin', 'test', mod('m', '', { files })])).toMatchObject({ status: 0 })
})
