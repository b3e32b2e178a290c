import { expect, test } from 'vitest'
import { mod, tickover } from './support/cli.ts'

test('check runs a Client module and types into the prompt box', { timeout: 120_000 }, async () => {
  const hooks = `export function register(on) {
  on('ui.render', { component: 'AbovePrompt' }, ($, e) => {
    const { Client } = $.ui.resolve(e)
    return <Client key="c" module="./view.js" />
  })
  on('prompt.autocomplete', () => { throw new Error('typed') })
}`
  const view = `export default function View(_, s) {
  s.every(1000, () => { throw new Error('ticked') })
  return s.elements.Text({ children: 'a' })
}`
  const { stdout } = await tickover(['check', mod('m', hooks, { files: { 'hooks/view.js': view } })])
  expect(stdout).toMatch(/view\.js:2.*\n.*Its Client hooks\/view\.js.*ticked/)
  expect(stdout).toMatch(/mod\.tsx:6.*\n.*prompt\.autocomplete.*typed/)
})
