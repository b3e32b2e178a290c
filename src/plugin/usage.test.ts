import { expect, test } from 'vitest'
import { mod } from '../../test/support/cli.ts'
import { readPlugin } from './plugin.ts'

const usageOf = body => readPlugin(mod('probe', `export function register(on) {\n${body}\n}`)).program.usage
const inHook = body => usageOf(`on('session.start', async ($, e, next) => {\n${body}\n})`)

test.each([
  ['next.trace', true],
  ['const { trace: links } = next', true],
  ['next[`trace`]', true],
  ['// next.trace', false],
  ['const trace = { trace: "a stack trace" }', false],
])('whether %s reads a trace', (body, isRead) => {
  expect(inHook(body).names.includes('trace')).toBe(isRead)
})

test.each([
  ['do {} while (e.more)', true],
  ['for /* each */ (const key in e);', true],
  ['console.log("wait for (a while)")', false],
])('whether %s is a loop', (body, hasLoop) => {
  expect(inHook(body).hasLoop).toBe(hasLoop)
})

test('a hook is inline only where no other function is written the same', () => {
  const { inlineHooks } = usageOf(`on('turn.start', () => 1); on('turn.complete', () => 2); const other = () => 2`)
  expect(inlineHooks).toEqual(['() => 1'])
})
