import fs from 'node:fs'
import { expect, test } from 'vitest'
import { mod } from '../../../test/support/cli.ts'
import { openSession } from '../../../test/support/session.ts'
import { Display, plainLayout } from '../display.ts'
import { textOf } from '../tree.ts'

const HOOKS = `export function register(on) {
  let fault
  on('ui.render', { component: 'AbovePrompt' }, ($, e) => {
    const { Client, Text } = $.ui.resolve(e)
    return fault ? Text({ children: fault }) : Client({ key: 'c', module: './view.js', props: 'first', width: 12 })
  })
  on('ui.message', ($, e) => ({ props: 'heard ' + e.data }))
  on('ui.fault', ($, e, next) => ((fault = e.phase + ': ' + e.reason), next(e)))
}`

async function open(view, names = ['m']) {
  const source = `export default function View(props, s) { const { Text, Button } = s.elements; ${view} }`
  const dirs = names.map(name => mod(name, HOOKS, { files: { 'hooks/view.js': source } }))
  const opened = await openSession(dirs, { surface: 'terminal' })
  const display = new Display(opened.session.screen, plainLayout(80))
  const text = async (ms = 0) => {
    await display.settled()
    await opened.advance(ms)
    return textOf(display.band.tree, ' | ')
  }
  return { ...opened, display, text }
}

const COUNTER = `if (s.state === undefined) { s.setState(0); s.every(20, () => s.setState(s.state + 1)) }
  return Text({ children: s.state + ' in ' + s.columns })`

test("a Client's timers follow the session's clock, and lose no tick while it rests", async () => {
  const { text, display } = await open(COUNTER)
  expect(await text()).toBe('0 in 12')
  expect(await text(70)).toBe('3 in 12')
  await text(600_000 - 70)
  await display.band.clients.running[0].take({ kind: 'frame' })
  expect(await text()).toBe('30000 in 12')
})

test('the Clients of two mods start side by side', async () => {
  const { text } = await open(COUNTER, ['a', 'b'])
  expect(await text()).toBe('0 in 12 | 0 in 12')
})

test('a press reaches the module, and the answer to its post becomes its props', async () => {
  const { text, display } = await open(`return Button({ key: 'go', label: props, onPress: () => s.post(7) })`)
  expect(await text()).toBe('first')
  await display.press('go')
  expect(await text(50)).toBe('heard 7')
})

test('a module that throws is reported, and its mod draws something else', async () => {
  const { text, failures } = await open(`s.every(100, () => { throw new Error('no') }); return Text({ children: 'a' })`)
  expect(await text(200)).toBe('render: no')
  expect(failures()).toMatchObject([{ mod: 'm', where: 'client', event: 'hooks/view.js', position: { line: 1 } }])
})

test('a reload starts the new module, and reports no failure', async () => {
  const { text, session, failures } = await open(COUNTER)
  await text(100)
  const { root } = session.kernel.mods[0].slot.plugin
  fs.writeFileSync(`${root}/hooks/view.js`, `export default (_, s) => s.elements.Text({ children: 'new' })`)
  await session.reload()
  expect([await text(100), failures()]).toEqual(['new', []])
})
