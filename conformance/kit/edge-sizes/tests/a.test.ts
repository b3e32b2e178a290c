import { expect, mock, test } from 'claude-code/testing'

const run = async ($: any, command: string, args = '') => (await $.command.run({ command, args })).text

for (const [command, fits, over] of [['state', 2 ** 22, 2 ** 22 + 1], ['lasting', 99_900, 100_001], ['store', 2 ** 22, 2 ** 22 + 1]] as const) {
  for (const [size, outcome] of [[fits, 'kept'], [over, 'refused']]) {
    test(`${command}: ${size} characters of JSON are ${outcome}`, async ($, on) => {
      mock.store(on)
      expect(await run($, command, String(size))).toBe(outcome)
    })
  }
}

test('there is no AbortSignal.timeout', async $ => {
  expect(await run($, 'timeout')).toBe('undefined')
})

test('after a refused tree, mount draws that of the .catch handler', async $ => {
  const props = { title: 't', isFocused: false, bodyColumns: 80, placement: 'dock', scroll: { offset: 0, bodyRows: 5 }, view: {} }
  const ui = await $.ui.mount({ plugin: 'sizes', surface: 'terminal', component: 'Pane', props } as any)
  expect(await ui.find({ text: 'fallback' })).toBeDefined()
})
