import { expect, onTestFinished, test, vi } from 'vitest'
import { apiModel } from '../src/worlds/model-choice.ts'
import { startApi } from './support/api.ts'
import { folder, tickover } from './support/cli.ts'

test('--model default is the default model, and CLAUDE.md may be UTF-16', async () => {
  const api = await startApi()
  const cwd = folder({ 'CLAUDE.md': Buffer.from('\uFEFFDiga olá 🚀\r\n', 'utf16le') })
  await tickover(['-p', 'hi', '--model', 'default'], { cwd, env: api.env })
  expect(api.requests[0].model).toMatch(/^claude-sonnet-/)
  expect(JSON.stringify(api.requests[0].messages)).toContain('Diga olá 🚀')
})

test('a request to a model that the SDK deprecates prints nothing', async () => {
  const warn = vi.spyOn(console, 'warn')
  onTestFinished(() => warn.mockRestore())
  const thinking = { type: 'enabled', budget_tokens: 1024 }
  const request = { model: 'claude-opus-4-6', max_tokens: 2048, thinking, messages: [{ role: 'user', content: 'hi' }] }
  await apiModel((await startApi()).env).send(request, { signal: new AbortController().signal })
  expect(warn).not.toHaveBeenCalled()
})
