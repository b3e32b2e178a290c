import fs from 'node:fs'
import path from 'node:path'
import { pathToFileURL } from 'node:url'
import { expect, test } from 'vitest'
import { folder, ROOT } from './support/cli.ts'

const { createEngine } = await import(pathToFileURL(path.join(ROOT, 'dist/index.mjs')).href)

async function say(prompt, options) {
  let sent = ''
  const model = request => {
    sent = JSON.stringify(request.messages)
    const content = [{ type: 'text', text: 'PLUM' }]
    return { id: 'm', role: 'assistant', model: 'mine', content, usage: {}, stop_reason: 'end_turn' }
  }
  const engine = await createEngine({ mods: [], model, ...options })
  try {
    await engine.submit(prompt)
    return { id: await engine.sessionId(), sent }
  } finally {
    await engine.dispose()
  }
}

test('an engine resumes the conversation of an earlier one', async () => {
  const place = { cwd: folder(), env: { TICKOVER_HOME: folder() } }
  const { id } = await say('APPLE', place)
  expect(await say('PEAR', { ...place, resume: id })).toEqual({ id, sent: expect.stringMatching(/APPLE.*PLUM.*PEAR/) })
})

test('a host that keeps the store itself gets no transcript on this disk', async () => {
  const home = folder()
  await say('APPLE', { cwd: folder(), env: { TICKOVER_HOME: home }, world: { store: new Map() } })
  expect(fs.readdirSync(home)).toEqual([])
})
