import vm from 'node:vm'
import { describe, expect, test } from 'vitest'
import { hostFunctions } from '../../host-functions.ts'
import source from './globals.fixture.ts?guest'

const NOON = Date.UTC(2031, 4, 6, 12)

/** Returns a function that evaluates an expression in a new realm and gives its settled value as plain data. */
function realm(seed?: number) {
  const context = vm.createContext(vm.constants.DONT_CONTEXTIFY, {
    microtaskMode: 'afterEvaluate',
    codeGeneration: { strings: false, wasm: false },
  })
  vm.runInContext(source, context)(hostFunctions(context), seed, NOON)
  return (expression: string) => {
    vm.runInContext(
      `'use strict'; (async () => ${expression})().catch(error => 'throws ' + error.name)
        .then(value => { globalThis.result = JSON.stringify([value]) })`,
      context,
    )
    return JSON.parse(context.result)[0]
  }
}

const inNode = (expression: string) =>
  vm
    .runInThisContext(`(async () => ${expression})()`)
    .catch(error => `throws ${error.name}`)
    .then(value => JSON.parse(JSON.stringify([value]))[0])

test.each([
  `{ const u = new URL('../b c?x=1#top', 'https://é.test:443/a/c/'); return [u, u.origin, u.pathname, u.port] }`,
  `{ const u = new URL('http://a.test/?x=1&y&x=2'); u.searchParams.set('x', 'é +'); u.port = 81; return u.href }`,
  `{ const u = new URL('http://a.test/?x=1'), p = u.searchParams; u.search = 'y=2'; return [...p] }`,
  `{ const u = new URL('http://a.test/?x=1'), p = u.searchParams; u.href = 'a:b?z'; p.delete('z'); return u }`,
  `[URL.canParse('x'), URL.canParse('x', 'file:///')]`,
  `new URL('nowhere')`,
  `{ const p = new URLSearchParams({ b: 1, a: 2 }); p.append('b', 0); p.sort(); return [p + '', p.size, p.get('c')] }`,
  `{ const p = new URLSearchParams('?a=1&a=2'); p.delete('a', 1); return [...new URLSearchParams(p).values()] }`,
  `new URLSearchParams([['a']])`,
  `[...new TextEncoder().encode('ç€😀\\ud800')]`,
  `{ const to = new Uint8Array(7); return [new TextEncoder().encodeInto('a😀€', to), [...to]] }`,
  `new TextDecoder().decode(Uint8Array.of(0, 0xef, 0xbb, 0xbf, 97, 233).subarray(1))`,
  `new TextDecoder().decode(new TextEncoder().encode('é'.repeat(200000)).buffer).length`,
  `new TextDecoder('utf8', { fatal: true }).decode(Uint8Array.of(233))`,
  `[btoa('é'), atob(' 6Q== '), btoa('')]`,
  `btoa('€')`,
  `atob('*')`,
  `[...new Uint8Array(await crypto.subtle.digest({ name: 'sha-384' }, Uint8Array.of(200)))]`,
  `crypto.subtle.digest('MD5', new Uint8Array(1))`,
  `crypto.getRandomValues(new Float32Array(1))`,
  `/^[\\da-f]{8}-[\\da-f]{4}-4[\\da-f]{3}-[89ab][\\da-f]{3}-[\\da-f]{12}$/.test(crypto.randomUUID())`,
  `{ const a = { m: new Map(), l: [, 1] }; a.m.set(a, a); const b = structuredClone(a)
     return [b !== a, b.m.get(b) === b, 0 in b.l] }`,
  `{ const b = structuredClone([new RangeError('x', { cause: 1 }), /a/g, Uint16Array.of(1, 2).subarray(1), Object(1n)])
     return [b.map(String), b[0].cause, b[2].byteOffset] }`,
  `Object.keys(structuredClone(JSON.parse('{"__proto__": 1}')))`,
  `structuredClone({ f() {} })`,
  `{ const c = new AbortController(), heard = [], gone = () => heard.push('gone'), any = AbortSignal.any([c.signal])
     c.signal.addEventListener('abort', gone); c.signal.addEventListener('abort', e => heard.push(e.type))
     c.signal.removeEventListener('abort', gone); c.abort(); c.abort(2); return [heard, any.reason.name] }`,
  `AbortSignal.abort().throwIfAborted()`,
  `new AbortSignal()`,
])('as in Node: %s', async expression => {
  expect(realm()(expression)).toEqual(await inNode(expression))
})

test.each([
  [`Object.groupBy([1, 2, 3], n => n % 2)`, { 0: [2], 1: [1, 3] }],
  [`Map.groupBy([1, 2], n => n % 2).getOrInsert(1, [])`, [1]],
  [`Array.fromAsync((async function* () { yield 1 })())`, [1]],
  [`{ const { promise, resolve } = Promise.withResolvers(); resolve(4); return promise }`, 4],
  [`Promise.allKeyed({ a: Promise.try(() => 1) })`, { a: 1 }],
  [`[...new Set([1, 2]).union(new Set([3])).difference(new Set([1]))]`, [2, 3]],
  [`new Map([[1, 2], [3, 4]]).values().map(n => n * 2).drop(1).toArray()`, [8]],
  [`[Iterator.from({ next: () => ({ value: 1 }) }).take(2).toArray(), [].keys() instanceof Iterator]`, [[1, 1], true]],
  [`[Uint8Array.fromHex('0102ff').toBase64(), Uint8Array.fromBase64('AQL/').toHex()]`, ['AQL/', '0102ff']],
  [`[RegExp.escape('.'), Error.isError(new TypeError()), Math.sumPrecise([1e20, 1, -1e20])]`, ['\\.', true, 1]],
  [
    `{ const s = new DisposableStack(); s.defer(() => { throw 1 }); s.defer(() => { throw 2 }); s[Symbol.dispose]() }`,
    'throws SuppressedError',
  ],
  [`{ const s = new AsyncDisposableStack(); await s.disposeAsync(); return s.disposed }`, true],
  [`Temporal.PlainDate.from('2024-01-31').add({ months: 1 })`, '2024-02-29'],
  [`new Date(0).toTemporalInstant() instanceof Temporal.Instant`, true],
  [`[Float16Array.of(1.337)[0], Math.f16round(1.337)]`, [1.3369140625, 1.3369140625]],
  [`new Intl.DurationFormat('en', { style: 'long' }).format({ hours: 2 })`, '2 hours'],
])('on every Node: %s', (expression, expected) => {
  expect(realm()(expression)).toEqual(expected)
})

test('every lazy getter has a value, and none leaves a global behind', () => {
  const run = realm()
  const globals = run('Object.getOwnPropertyNames(globalThis)')
  const empty =
    run(`Object.getOwnPropertyNames(globalThis).flatMap(name => [globalThis[name], globalThis[name]?.prototype])
    .filter(owner => Object(owner) === owner && owner !== Function.prototype)
    .flatMap(owner => Object.entries(Object.getOwnPropertyDescriptors(owner))
      .filter(([, { get, set }]) => get?.name === 'get' && set && owner !== URL.prototype && get.call(owner) === undefined)
      .map(([name]) => name))`)
  expect(empty).toEqual([])
  expect(run('Object.getOwnPropertyNames(globalThis)').sort()).toEqual([...globals, 'result'].sort())
})

test('loading a polyfill runs no pending microtask', () => {
  const expression = `{ let ran = false; Promise.resolve().then(() => { ran = true }); Temporal.Now; return ran }`
  expect(realm()(expression)).toBe(false)
})

test('a stack overflow inside a host function reaches the mod as an error of its own realm', () => {
  const expression = `{
    const errors = []
    const dive = () => { try { dive() } catch {} if (errors.length < 500) try { new URL('a:b') } catch (error) { errors.push(error) } }
    URL; dive()
    return [errors.length > 0, errors.every(error => error instanceof Error)]
  }`
  expect(realm()(expression)).toEqual([true, true])
})

test('a listener that throws stops nothing', () => {
  const expression = `{
    const controller = new AbortController()
    controller.signal.onabort = () => { throw new Error('x') }
    const follower = AbortSignal.any([controller.signal])
    controller.abort()
    return [follower.aborted, timers.length]
  }`
  expect(realm()(expression)).toEqual([true, 1])
})

describe('freezing', () => {
  test.each([
    'Array.prototype.last = 1',
    'Object.prototype.toString = 1',
    'TypeError.prototype.name = 1',
    'Set.prototype.union = 1',
    'Object.groupBy = 1',
    'Intl.NumberFormat.prototype.last = 1',
    'Date.now = 1',
    'Math.random = 1',
  ])('refuses %s', expression => {
    expect([realm()(expression), realm(1)(expression)]).toEqual(['throws TypeError', 'throws TypeError'])
  })

  test('lets an object shadow what it inherits, and a mod replace a global', () => {
    const expression = `{
      const counts = {}, error = new TypeError()
      counts.constructor = 1; error.name = 'Mine'; error.message = 'm'; globalThis.URL = 2
      return [counts, String(error), URL]
    }`
    expect(realm()(expression)).toEqual([{ constructor: 1 }, 'Mine: m', 2])
  })
})

describe('a virtual realm', () => {
  test('reads one clock everywhere', () => {
    const expression = `{
      globalThis.time += 1500
      const format = new Intl.DateTimeFormat('en', { year: 'numeric' })
      class Day extends Date {}
      return [Date.now(), +new Date(), +new Day(), +new (new Date(0).constructor)(), Temporal.Now.instant().epochMilliseconds,
        Temporal.Now.plainDateISO().year, format.format(), format.formatToParts()[0].value, Date().includes('2031'),
        performance.now(), +new Date(5), new Day() instanceof Day]
    }`
    expect(realm(1)(expression)).toEqual([...Array(5).fill(NOON + 1500), 2031, '2031', '2031', true, 1500, 5, true])
  })

  test('draws the same numbers from the same seed', () => {
    const draw = (seed?: number) =>
      realm(seed)('[Math.random(), crypto.randomUUID(), ...crypto.getRandomValues(new Uint32Array(1))]')
    expect(draw(7)).toEqual(draw(7))
    for (const other of [draw(8), draw()]) expect(other.filter(value => draw(7).includes(value))).toEqual([])
  })
})
