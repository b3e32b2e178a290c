import { expect, test } from 'claude-code/testing'

test('a mod compiles with no stub', async $ => {
  expect((await $.command.run({ command: 'w', args: '' })).text).toBe('[object WebAssembly.Module]')
})
