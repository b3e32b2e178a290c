import { test } from 'claude-code/testing'

test('passes, and the file fails: its timer throws', async () => {
  setTimeout(() => {
    throw new Error('late')
  }, 1)
  await new Promise(resolve => setTimeout(resolve, 50))
})
