import { expect, test } from 'claude-code/testing'

test('the prototypes that no global names are frozen, and a plain function is not', async $ => {
  const { text } = await $.command.run({ command: 'open', args: '', origin: { kind: 'composer' } })
  expect(text).toBe('parseInt')
})
