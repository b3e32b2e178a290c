import { test } from 'claude-code/testing'

test('passes, and the file fails: the mod leaves a rejection', async $ => {
  await $.command.run({ command: 'stray', args: '' })
  await new Promise(resolve => setTimeout(resolve, 50))
})
