import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { folder, mod, tickover } from './support/cli.ts'

const echo = () =>
  mod('echo', `export function register(on) { on('prompt.submit', ($, e, next) => ($.ui.status(e.text), next(e))) }`)

test('--transcript recent reads the config folder, and its page has text only with --with-text', async () => {
  const cwd = folder()
  const timestamp = new Date(Date.now() - 60_000).toISOString()
  const lines = ['user', 'assistant'].map(type => JSON.stringify({ type, timestamp, message: { content: 'zebra' } }))
  const env = {
    CLAUDE_CONFIG_DIR: folder({ [`projects/${cwd.replace(/[^a-z0-9]/gi, '-')}/a.jsonl`]: lines.join('\n') }),
  }
  const pageWith = async (...flags) => {
    const run = await tickover(['simulate', echo(), '--transcript', 'recent', '--html', 'p.html', ...flags], {
      cwd,
      env,
    })
    expect(run.stdout).toMatch(/status +zebra.*Replayed 1 session: 1 prompt/s)
    return fs.readFileSync(path.join(cwd, 'p.html'), 'utf8')
  }
  expect(await pageWith()).not.toContain('zebra')
  expect(await pageWith('--with-text')).toContain('zebra')
})
