import { expect, test, vi } from 'vitest'
import { commandMod, openSession } from '../../test/support/session.ts'
import { Cause } from '../kernel/cause.ts'
import { Display } from './display.ts'
import { textOf } from './tree.ts'

const STATE = {
  top: `import { atom, read, update } from 'claude-code'
const count = atom({ plugin: 'm', key: 'count' }, 0)
const unread = atom({ plugin: 'm', key: 'unread' }, 0)
let draws = 0`,
  manifest: { types: './types.d.ts' },
  files: {
    'types.d.ts': `declare module 'claude-code' { interface PluginState { m: { count: number; unread: number } } }`,
  },
}

/** Mounts a pane of mod `m` whose hook answers `tree`. */
async function mount(tree, { command = '', hooks = '' } = {}) {
  const drawer = `on('ui.render', { component: 'Pane' }, async ($, e, next) => {
    const { Box, Text, Button, Raster } = $.ui.resolve(e)
    draws++
    return ${tree}
  })`
  const opened = await openSession([commandMod('m', command, { ...STATE, hooks: `${hooks}\n${drawer}` })], {
    surface: 'terminal',
  })
  const { screen, kernel } = opened.session
  const drawing = new Display(screen).show({ component: 'Pane', requestId: 'a', plugin: 'm', props: {} })
  await drawing.settled()
  const isLive = handle =>
    new Promise(resolve =>
      kernel.invoke(kernel.mods[0], handle, [{}], Cause.unattended('test')).listen(
        () => resolve(true),
        () => resolve(false),
      ),
    )
  return { ...opened, screen, drawing, isLive, text: () => textOf(drawing.tree) }
}

const COUNTER = `<Text>{await read($, count)} in {draws}</Text>`

test('it follows the state that it read, and no other', async () => {
  const command = `if (e.args) await update($, unread, n => n + 1); else await update($, count, n => n + 1)`
  const { ask, advance, text, session } = await mount(COUNTER, { command })
  await ask('/m unread')
  await advance(100)
  expect(text()).toBe('0 in 1')
  await ask('/m')
  await advance(100)
  expect(text()).toBe('1 in 2')
  await session.clear()
  await advance(100)
  expect(text()).toBe('0 in 3')
})

test('a write and an invalidation visit only the drawings that they can change', async () => {
  const command = `if (e.args) $.ui.invalidate('ui.render'); else await update($, count, n => n + 1)`
  const { ask, advance, text, screen } = await mount(COUNTER, { command })
  await ask('/m invalidate')
  const row = new Display(screen).show({ component: 'UserMessage', requestId: 'row', props: {} })
  await advance(100)
  const visit = vi.spyOn(row, 'invalidate')
  for (const line of ['/m', '/m invalidate']) {
    await ask(line)
    await advance(100)
  }
  expect(text()).toBe('1 in 4')
  expect(visit).not.toHaveBeenCalled()
})

test('a burst of writes is drawn once', async () => {
  const command = `for (let n = 0; n < 100; n++) await update($, count, n => n + 1)`
  const { ask, advance, text } = await mount(COUNTER, { command })
  await ask('/m')
  await advance(100)
  expect(text()).toBe('100 in 2')
})

test('a hook that invalidates as it draws costs 30 draws a second', async () => {
  const { advance, text } = await mount(`($.ui.invalidate('ui.render'), <Text>{draws}</Text>)`)
  await advance(1000)
  expect(text()).toBe('31')
})

test('a reload draws it again with the new code, whose controls work', async () => {
  const { session, advance, drawing, text } = await mount(
    `<Button key="k" onPress={() => update($, count, n => n + 1)}>{await read($, count)}</Button>`,
  )
  await session.reload()
  await advance(100)
  await drawing.press({ plugin: 'm', key: 'k' })
  await advance(100)
  expect(text()).toBe('1')
})

test('a press is asked of its own mod alone', async () => {
  const { drawing, records } = await mount(`<Button label="k" onPress={() => $.session.id()} />`)
  expect(await drawing.press({ plugin: 'm', key: 'k' })).toEqual({ element: 'k' })
  const { cause } = records.findLast(record => record.method === 'session.id')
  expect([cause.classFor('m'), cause.classFor('other'), cause.root.isOpen]).toEqual(['asked', 'unattended', false])
})

test('a handler that throws is a failure with its line', async () => {
  const { drawing, failures } = await mount(`<Button label="k" onPress={() => { throw new Error('jammed') }} />`)
  await expect(async () => await drawing.press({ plugin: 'm', key: 'k' })).rejects.toThrow('jammed')
  expect(failures()).toMatchObject([{ where: 'control', position: { line: expect.any(Number) } }])
})

test('a tree that breaks the rules leaves the reason, and a failure', async () => {
  const { drawing, failures } = await mount('<Box sparkle />')
  expect([drawing.tree.type, drawing.refusal]).toEqual(['engine', expect.stringContaining('"sparkle"')])
  expect(failures()).toMatchObject([{ event: 'ui.render', kind: 'shape' }])
})

test("a mod cannot draw a control that runs another's code", async () => {
  const forged = `{ type: 'Button', props: { key: 'k', label: 'k' }, press: { plugin: 'other', handle: 1 } }`
  expect((await mount(forged)).drawing.refusal).toContain('another drawing')
})

test('handlers are let go at a redraw and at the end', async () => {
  const { drawing, isLive } = await mount('<Button label="k" onPress={() => {}} />')
  const first = drawing.tree.press.handle
  drawing.invalidate()
  await drawing.settled()
  const second = drawing.tree.press.handle
  expect([await isLive(first), await isLive(second)]).toEqual([false, true])
  drawing.unmount()
  expect(await isLive(second)).toBe(false)
})

test('so are those of a tree that a hook above dropped', async () => {
  const hooks = `on('ui.render', { requestId: 'a' }, async ($, e, next) => ({ type: 'Text', children: [String((await next(e)).press.handle)] }))`
  const { drawing, isLive, text } = await mount('<Button label="k" onPress={() => {}} />', { hooks })
  const handle = Number(text())
  expect(await isLive(handle)).toBe(true)
  drawing.unmount()
  expect(await isLive(handle)).toBe(false)
})

test('a press that a hook holds up still runs after a redraw', async () => {
  const hooks = `on('ui.press', async ($, e, next) => { $.ui.invalidate('ui.render'); await $.clock.sleep(500); return next(e) })`
  const tree = `<Button key="k" onPress={() => update($, count, n => n + 1)}>{await read($, count)}</Button>`
  const { drawing, advance, text } = await mount(tree, { hooks })
  drawing.press({ plugin: 'm', key: 'k' })
  await advance(1000)
  expect(text()).toBe('1')
})

test('blit repaints a Raster without a draw, and refuses bad cells', async () => {
  const command = `return [await $.ui.blit({ requestId: 'a', key: 'r', cells: e.args }), draws]`
  const { ask, drawing } = await mount('<Raster key="r" columns={1} rows={1} cells="QQAAAAAAAAAAAAAA" />', { command })
  expect((await ask('/m QgAAAAAAAAAAAAAA')).value).toEqual([{}, 1])
  expect((await ask('/m AAAA')).value[0].deny).toContain('cells')
  expect(drawing.tree.props.cells).toBe('QgAAAAAAAAAAAAAA')
})

test('focus and scroll reach the front end only for what is drawn', async () => {
  const command = `await $.ui.open({ id: 'a', focus: true })
    return [await $.ui.focus({ requestId: 'a', key: e.args }), await $.ui.scroll({ to: { key: e.args } })]`
  const { ask, screen } = await mount('<Button label="k" onPress={() => {}} />', { command })
  const events = []
  screen.listen(event => ['focus', 'scroll'].includes(event.kind) && events.push(event))
  expect((await ask('/m k')).value).toEqual([{}, {}])
  expect((await ask('/m z')).value).toEqual(Array(2).fill({ deny: expect.stringContaining('"z"') }))
  expect(events).toEqual([
    { kind: 'focus', requestId: 'a', plugin: 'm', key: 'k' },
    { kind: 'scroll', requestId: 'a', to: { key: 'k' } },
  ])
})

test('a tree that has not changed is kept, and the next one is still held to the rules', async () => {
  const { drawing, text } = await mount(`draws < 3 ? <Text>same</Text> : <Text nope>same</Text>`)
  const first = drawing.tree
  drawing.invalidate()
  await drawing.settled()
  expect(text()).toBe('same')
  expect(drawing.tree).toBe(first)
  drawing.invalidate()
  await drawing.settled()
  expect(drawing.refusal).toContain('"nope" is not allowed')
})

test('a redraw that changes only a text is still refused for a control character', async () => {
  const { drawing, text } = await mount(`<Text>{draws === 2 ? '\\x1b[2J' : draws}</Text>`)
  const outcomes = []
  for (let round = 0; round < 2; round++) {
    drawing.invalidate()
    await drawing.settled()
    outcomes.push(drawing.refusal ?? text())
  }
  expect(outcomes).toEqual([expect.stringContaining('control character'), '3'])
})

test("a redraw that changes only a handler runs the new one's code", async () => {
  const onPress = '(seen => () => update($, count, () => seen))(draws)'
  const tree = `<Box><Button label="k" onPress={${onPress}} /><Text>{await read($, count)}</Text></Box>`
  const { drawing, advance, text } = await mount(tree)
  drawing.invalidate()
  await drawing.settled()
  await drawing.press({ plugin: 'm', key: 'k' })
  await advance(100)
  expect(text()).toBe('k2')
})

test('it stops following state that its latest draw did not read', async () => {
  const tree = `<Text>{draws === 1 ? await read($, count) : ''} in {draws}</Text>`
  const { ask, advance, text } = await mount(tree, { command: 'await update($, count, n => n + 1)' })
  for (let round = 0; round < 3; round++) {
    await ask('/m')
    await advance(100)
  }
  expect(text()).toBe(' in 2')
})
