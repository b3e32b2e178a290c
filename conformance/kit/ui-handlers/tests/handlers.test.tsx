import { expect, test } from 'claude-code/testing'

const PANE = { plugin: 'desk', surface: 'terminal', component: 'Pane', requestId: 'desk', props: {} } as any

async function afterPressing($: any, key: string) {
  const ui = await $.ui.mount(PANE)
  await ui.press({ key })
  return (await ui.find({ type: 'Text' })).text
}

test("a handler's calls skip its own mod's hooks", async ($, on) => {
  on('fs.read', () => ({ value: 'from the test' }))
  expect(await afterPressing($, 'read')).toBe('"from the test"')
})

test('a question is a call of the AskUserQuestion tool', async ($, on) => {
  const asked: unknown[] = []
  on('tool.call', (_, e: any) => (asked.push(e.tool, e.questions), { result: { answers: { 'Go on?': 'Later' } } }))
  expect(await afterPressing($, 'ask')).toBe('"Later"')
  const options = ['Later', 'Yes'].map(label => ({ label, description: '' }))
  expect(asked).toEqual(['AskUserQuestion', [{ question: 'Go on?', header: 'Desk', options, multiSelect: false }]])
})

test('a question that is denied rejects with the reason', async ($, on) => {
  on('tool.call', () => ({ deny: 'away' }))
  expect(await afterPressing($, 'ask')).toMatch(/^rejected: .*away/)
})

test('a fill reports the box, not what a hook says of it', async ($, on) => {
  on('prompt.fill', () => ({ isFilled: true, text: 'made up', cursor: 3 }) as any)
  expect(JSON.parse(await afterPressing($, 'fill'))).toEqual({ isFilled: true, text: '', cursor: 0 })
})

test("a focus call is heard as the ring's move", async ($, on) => {
  const moves: unknown[] = []
  on('ui.focus', { plugin: '*' }, (_, e) => (moves.push(e), {}))
  expect(await afterPressing($, 'focus')).toBe('{}')
  expect(moves).toEqual([
    { component: 'Pane', requestId: 'desk', plugin: 'desk', element: 'ask', origin: { kind: 'plugin', name: 'desk' } },
  ])
})

test('a handler that fails rejects the press', async $ => {
  await expect(afterPressing($, 'fail')).rejects.toThrow('jammed')
})

test('two Buttons with one key cannot be pressed', async $ => {
  await expect(afterPressing($, 'twin')).rejects.toThrow('"twin"')
})

test('an option that is not offered is not picked', async $ => {
  const ui = await $.ui.mount(PANE)
  expect(await ui.select({ key: 'size', value: 'xl' })).toBeUndefined()
  expect((await ui.find({ type: 'Text' }))?.text).toBe('nothing')
})

test('a drawing is redrawn when it is next read, not before', async $ => {
  const draws = async () => (await $.command.run({ command: 'desk', args: '' } as any)).text
  const ui = await $.ui.mount(PANE)
  expect([await draws(), await draws()]).toEqual(['1', '1'])
  await ui.drawn()
  expect(await draws()).toBe('2')
})

test('a refused redraw rejects reads until a good one', async $ => {
  const ui = await $.ui.mount(PANE)
  await expect(ui.redraw({ title: 'bad' } as any)).rejects.toThrow('flexDirection')
  await expect(ui.find({})).rejects.toThrow('flexDirection')
  await ui.redraw({} as any)
  expect(await ui.find({ key: 'read' })).toBeDefined()
})

test('one instance is mounted once, and a key in two needs telling apart', async $ => {
  await $.ui.mount(PANE)
  await expect($.ui.mount(PANE)).rejects.toThrow('mounted')
  await $.ui.mount({ ...PANE, surface: 'mobile' })
  await expect($.ui.select({ plugin: 'desk', key: 'size', value: 's' })).rejects.toThrow('surface')
  const picked = await $.ui.select({ plugin: 'desk', key: 'size', value: 's', surface: 'mobile' })
  expect(picked).toEqual({ element: 'size', value: 's' })
})

test("a test's hook that names no plugin draws a row of its own, and hears no press", async ($, on) => {
  const heard: string[] = []
  on('ui.render', () => ({ type: 'Text', children: ['mine'] }) as any)
  on('ui.press', (_, e, next) => (heard.push(e.element), next(e)))
  const menu = await $.ui.mount({ ...PANE, component: 'ContextMenu' })
  expect((await menu.findAll({ type: 'Text' })).map(found => found.text)).toEqual(['row', 'mine'])
  await afterPressing($, 'fill')
  expect(heard).toEqual([])
})
