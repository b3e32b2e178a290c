import { expect, test } from 'vitest'
import { openAgent } from '../../../test/support/agent.ts'
import { commandMod } from '../../../test/support/session.ts'

const PNG = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=='

test("the images in a mod's tool result go by their bytes", async () => {
  const result = [
    { type: 'image', source: { type: 'base64', media_type: 'image/jpeg', data: PNG } },
    { type: 'image', mimeType: 'image/png', data: PNG },
    { type: 'image', mimeType: 'image/png', data: 'AAAA' },
  ]
  const dir = commandMod('camera', '', {
    start: `await $.tool.register({ name: 'shoot', description: 'Takes pictures', inputSchema: {} })`,
    hooks: `on('tool.call', () => ({ result: ${JSON.stringify(result)} }))`,
  })
  const { say, resultIn } = await openAgent([dir], { replies: [{ tool: 'mcp__camera__shoot' }] })
  await say('go')
  const image = { type: 'image', source: { type: 'base64', media_type: 'image/png', data: PNG } }
  expect(resultIn(1).content).toEqual([image, image, { type: 'text', text: expect.stringContaining('not a readable') }])
})
