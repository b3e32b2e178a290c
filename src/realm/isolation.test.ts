import { expect, test } from 'vitest'
import { mod } from '../../test/support/cli.ts'
import { commandMod, openSession } from '../../test/support/session.ts'

/**
 * Follows properties, accessors and prototypes from the roots. An object is the realm's own when its prototypes end in
 * the realm's `Object.prototype`; any other end with a `hasOwnProperty` is some other realm's.
 */
const WALKER = `
function walk(roots) {
  const seen = new Map(Object.entries(roots).map(([name, value]) => [value, name]))
  const foreign = []
  for (const [value, path] of seen) {
    if (Object(value) !== value) continue
    const meet = (item, step) => { if (Object(item) === item && !seen.has(item)) seen.set(item, path + step) }
    const prototype = Object.getPrototypeOf(value)
    if (prototype === null && value !== Object.prototype && Object.hasOwn(value, 'hasOwnProperty')) foreign.push(path)
    meet(prototype, '.__proto__')
    for (let holder = value; holder; holder = Object.getPrototypeOf(holder)) {
      for (const key of Reflect.ownKeys(holder)) {
        const { value: item, get, set } = Object.getOwnPropertyDescriptor(holder, key)
        for (const part of [item, get, set]) meet(part, '.' + String(key))
        // Getters can make new objects without end.
        if (!get || path.split('.').length > 6) continue
        try {
          const got = get.call(value)
          if (got instanceof Promise) got.catch(() => {})
          meet(got, '.' + String(key))
        } catch (error) {
          if (!(error instanceof TypeError)) meet(error, '!' + String(key))
        }
      }
    }
  }
  return { foreign, walked: seen.size }
}
const thrownBy = async work => { try { return await work() } catch (error) { return error } }
`

const GATHER = `
const RealError = Error
const frames = []
try {
  globalThis.Error = { prepareStackTrace: (_, sites) => frames.push(sites, ...sites.flatMap(site => [site.getThis(), site.getFunction()])) }
  new RealError().stack
  globalThis.Error = RealError
} catch {}
const overflows = []
const dive = () => {
  try { dive() } catch (error) {
    if (overflows.length > 3000) return
    for (const work of [() => new URL('http://a.test/'), () => crypto.randomUUID(), () => new TextEncoder().encode('a'), () => new RealError().stack]) {
      try { work() } catch (inner) { overflows[overflows.length] = inner }
    }
    overflows[overflows.length] = error
    throw error
  }
}
await thrownBy(dive)
const stream = $.process.spawn({ argv: ['x'] })
return walk({
  globalThis, e, next, options, frames, overflows, stream, meta: import.meta, library,
  self: (function () { return this })(),
  methods: [$.clock.after(1e6, () => {}), await $.command.register({ name: 'b', description: 'd' }), $.plugin.name],
  promises: [$.clock.now(), next(e), stream.result],
  answers: [await next(e), await $.session.info(), await $.command.list(), $.ui.resolve({ surface: 'terminal', component: 'Pane' })],
  web: [new URL('http://a.test/?b=c'), new TextEncoder().encode('a'), new TextDecoder(), new AbortController(), structuredClone(new Map([[{}, []]])), await crypto.subtle.digest('SHA-256', new Uint8Array(1))],
  errors: await Promise.all([
    () => $.fs.read('missing'), () => $.clock.every(-1, () => {}), () => next(), () => next({ ...e, command: 'other' }),
    () => new URL('no'), () => atob('*'), () => new TextDecoder('nonsense'), () => structuredClone(() => {}),
    () => crypto.subtle.digest('MD9', new Uint8Array(1)), () => (() => {}).constructor('return process'),
  ].map(thrownBy)),
})`

test('nothing that a mod can reach belongs to the host', async () => {
  const top = `import * as library from 'claude-code'\n${WALKER}`
  const { ask, session } = await openSession([commandMod('a', GATHER, { top })])
  const { value, error } = await ask('/a')
  expect([error, value.foreign]).toEqual([undefined, []])
  expect(value.walked).toBeGreaterThan(1500)

  session.kernel.mods[0].realm.context.planted = { inside: [] }
  expect((await ask('/a')).value.foreign).toEqual(['globalThis.planted.__proto__'])
})

test('a stack shows only the mod', async () => {
  const { ask } = await openSession([commandMod('a', 'return new Error("here").stack')])
  const [, ...frames] = (await ask('/a')).value.split('\n')
  expect(frames.length).toBeGreaterThan(0)
  expect(frames.filter(frame => !frame.includes('mod.tsx'))).toEqual([])
})

test('a mod that overwrites its globals harms no other', async () => {
  const vandal = mod(
    'vandal',
    `export function register(on) {
    on('command.run', ($, e, next) => next(e))
    for (const name of ['JSON', 'Object', 'Array', 'Map', 'Promise']) try { globalThis[name] = undefined } catch {}
  }`,
  )
  const { ask } = await openSession([vandal, commandMod('a', 'return 1')])
  expect(await ask('/a')).toEqual({ value: 1 })
})
