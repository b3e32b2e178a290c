import { expect, startSession, test } from 'tickover/testing'

test('quotes the last reply of this conversation', async () => {
  const session = await startSession({ mod: '../../mods/quote', replies: { model: [{ text: 'One.\n\nTwo.' }] } })
  await session.prompt('Count')
  await session.run('/quote')
  expect(session.draft).toBe('> One.\n>\n> Two.\n\n')
  await session.clear()
  expect(await session.run('/quote')).toContain('Nothing to quote')
})
