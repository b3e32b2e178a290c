import { expect, test } from 'vitest'
import { commandMod, openSession } from '../../test/support/session.ts'

const TOP = `class Sub extends Promise {}
const [old, sub, failed] = [Promise.resolve(), Sub.resolve(), Promise.reject()]
failed.catch(() => {})
let open
const gate = new Promise(resolve => { open = resolve })
const opened = gate.then(() => console.log('ran'))
const log = () => console.log('ran')`

test.each([
  'old.then(log)',
  'sub.then(log)',
  'failed.catch(log)',
  'old.finally(log)',
  'Promise.all([old]).then(log)',
  'Promise.race([sub]).then(log)',
  'Promise.resolve({ then: log })',
  'Promise.reject().catch(log)',
  'new Promise(resolve => resolve(old)).then(log)',
  '(async () => { await 5; log() })()',
  '(async () => { await old; log() })()',
  '(async () => { await sub; log() })()',
  '(async () => { await { then: log } })()',
  '(async function* () { yield 1 })().next().then(log)',
  '(async () => { for await (const _ of [1]) log() })()',
  'open()',
])('a tick that does %s has it done before time moves on', async code => {
  const start = `$.clock.after(1000, () => { ${code} })`
  const { advance, records } = await openSession([commandMod('m', '', { top: TOP, start })])
  await advance(1000)
  expect(records.filter(({ type }) => type === 'console')).toMatchObject([{ text: 'ran', time: 1000 }])
})
