import { expect, test } from 'claude-code/testing'

const mount = ($: any, requestId: string) =>
  $.ui.mount({ plugin: 'gauge', surface: 'terminal', component: 'Pane', requestId, props: {} })
const line = async (ui: any, key?: string) => (await ui.find({ type: 'Text', in: key })).text

test("a module reads the window's focus, the wish for less motion and what is beneath it", async $ => {
  const ui = await mount($, 'one')
  expect(await line(ui, 'left')).toBe('idle yes no []')
  await ui.setWindowFocused(false)
  await ui.setMotionReduced(true)
  await ui.resize({ columns: 5, rows: 1 })
  await ui.setBeneath([3, 30].map(x => ({ x, y: 0, columns: 9, rows: 1, kind: 'interface' })))
  expect(await line(ui, 'left')).toBe('idle no yes [2]')
})

test('each instance has its own state, and a key goes to the one that asked for the focus', async $ => {
  const ui = await mount($, 'pair')
  await ui.key({ key: 'a' })
  await ui.key({ key: 'b', in: 'left' })
  expect([await line(ui, 'left'), await line(ui, 'right')]).toEqual(['b yes no []', 'a yes no []'])
  await expect(ui.resize({ columns: 1, rows: 1 })).rejects.toThrow('Client')
})

test('a listener that throws raises ui.fault, and the site is drawn again', async $ => {
  const ui = await mount($, 'one')
  await ui.key({ key: 'x' })
  expect(await line(ui)).toBe('left hooks/parts/gauge.tsx run snapped')
})

test('a tree that breaks the rules fails the mount', async $ => {
  await expect(mount($, 'invalid')).rejects.toThrow('sparkle')
})

test('a module that sets its state on every draw is stopped', async $ => {
  const ui = await mount($, 'loop')
  await expect(ui.drawn({ in: 'left' })).rejects.toThrow('Client')
})

test('a Client that is not drawn cannot be read', async $ => {
  await expect((await mount($, 'one')).drawn({ in: 'right' })).rejects.toThrow('"right"')
})
