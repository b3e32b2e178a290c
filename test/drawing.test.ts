import { expect, test } from 'vitest'
import { mod, tickover } from './support/cli.ts'

const SOURCE = `export function register(on) {
  on('ui.render', { requestId: 'throws' }, () => {
    throw new Error('no ink')
  })
  on('ui.render', { requestId: 'no-handler' }, ($, e) => $.ui.resolve(e).Button({ label: 'Go' }))
  on('ui.render', { requestId: 'promise' }, ($, e) => $.ui.resolve(e).Text({ children: $.session.id().catch(String) }))
  on('ui.render', { requestId: 'string' }, () => 'text')
  on('ui.render', { requestId: 'unstubbed' }, async $ => ({ type: 'Text', children: [await $.fs.read('a')] }))
  on('ui.render', { requestId: 'caught' }, () => { throw new Error('no ink') }).catch(($, e, next) => next(e))
}`

const SUITE = `import { test } from 'claude-code/testing'
const mount = ($, requestId) => $.ui.mount({ plugin: 'm', surface: 'terminal', component: 'Pane', requestId, props: {} })
for (const id of ['throws', 'no-handler', 'promise', 'string', 'unstubbed', 'caught']) test(id, async $ => { await mount($, id) })
test('bad-stub', async ($, on) => { on('ui.render', () => ({ type: 'Marquee' })); await mount($, 'other') })
test('throwing-stub', async ($, on) => { on('ui.render', () => { throw new Error('x') }); await mount($, 'other') })`

test('a test fails when a hook cannot draw, though it asserts nothing about the tree', async () => {
  const dir = mod('m', SOURCE, { files: { 'tests/draw.test.ts': SUITE } })
  const { status, stdout } = await tickover(['plugin', 'test', dir])
  const failed = [...stdout.matchAll(/^\(fail\) (\S+)/gm)].map(([, title]) => title)
  expect([...new Set(failed)]).toEqual(['throws', 'no-handler', 'promise', 'string', 'unstubbed', 'bad-stub'])
  expect(status).toBe(1)
  for (const part of ['mod.tsx:3:', 'needs a function as onPress', 'await it first', ' 2 pass'])
    expect(stdout).toContain(part)
})
