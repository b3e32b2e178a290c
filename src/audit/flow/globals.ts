// The language's own functions. Any that is not here lets its arguments escape.
import { walk } from '../../plugin/ast.ts'
import type { Flow } from './flow.ts'
import { numeric, sizeOf } from './heap.ts'
import { callBack, restOf } from './methods.ts'
import { resolveUrl } from './urls.ts'
import { type Cell, DEFERRED, type FlowCall, isShape, PROMISE, UNKNOWN } from './values.ts'

export type Behaviour = (flow: Flow, call: FlowCall, first: Cell) => unknown

/** `$.clock.after` and `every`, and their web equivalents. */
export function setTimer(
  flow: Flow,
  call: FlowCall,
  when: 'after' | 'every',
  period: Cell,
  callback: Cell,
  args: FlowCall['args'] = [],
): void {
  call.site.uses.push({ method: `clock.${when}`, args: [period] })
  flow.call(callback, { site: call.site, args, result: flow.cell(), timing: { when, period } })
  call.result.add(UNKNOWN)
}

const webTimer =
  (when: 'after' | 'every'): Behaviour =>
  (flow, call, callback) => {
    const period = call.args.length > 1 ? flow.argument(call, 1) : flow.cell(0)
    setTimer(flow, call, when, period, callback, restOf(flow, call, 2))
  }

function resolvers(flow: Flow, promise: Cell): [Cell, Cell] {
  const resolve = (call: FlowCall) => flow.argument(call, 0).into(promise)
  return [flow.cell({ kind: 'native', name: 'resolve', invoke: resolve }), flow.cell(UNKNOWN)]
}

function makeMap(flow: Flow, call: FlowCall, entries: Cell, kind: 'map' | 'object'): void {
  const map = flow.shape(kind)
  flow.items(entries).each(entry => {
    const [key, value] = [flow.item(flow.cell(entry), 0), flow.item(flow.cell(entry), 1)]
    flow.escape(key, call.site)
    flow.write(flow.cell(map), flow.orUnknown(key), value, call.site)
  })
  call.result.add(map)
}

const valuesOf = (flow: Flow, object: Cell): Cell => flow.read(object, flow.cell(UNKNOWN))
const passThrough: Behaviour = (_, { result }, first) => first.into(result)
const harmless: Behaviour = (_, { result }) => result.add(UNKNOWN)
const makeSet: Behaviour = (flow, { result }, first) => result.add(flow.bag(flow.items(first)))
const race: Behaviour = (flow, { result }, first) => flow.items(first).into(result.add(PROMISE))

const convert =
  (operate: (left: number, right: number) => number): Behaviour =>
  (flow, { args, result }, first) =>
    args.reduce((all, { cell }) => flow.combine(all, cell, numeric(operate)), first).into(result)

export const GLOBALS: Readonly<Record<string, Behaviour>> = {
  setTimeout: webTimer('after'),
  setInterval: webTimer('every'),

  Promise(flow, call, executor) {
    let hasOwnTimer = false
    walk(call.site.node, node => {
      hasOwnTimer ||= node.type === 'Identifier' && /^(setTimeout|after)$/.test(node.name)
    })
    call.result.add(hasOwnTimer ? PROMISE : DEFERRED)
    callBack(flow, call, executor, resolvers(flow, call.result), { when: 'executor' })
  },
  'Promise.withResolvers'(flow, { result }) {
    const object = flow.shape('object')
    const [resolve, reject] = resolvers(flow, flow.field(object, 'promise').add(DEFERRED))
    flow.put(object, 'resolve', resolve)
    flow.put(object, 'reject', reject)
    result.add(object)
  },
  'Promise.resolve': (_, { result }, first) => first.into(result.add(PROMISE)),
  'Promise.all'(flow, { result }, first) {
    first.into(result.add(PROMISE))
    flow.items(first).each(item => item === DEFERRED && result.add(DEFERRED))
  },
  'Promise.allSettled'(flow, { result }, first) {
    const outcome = flow.shape('object')
    flow.items(first).into(outcome.anywhere.add(UNKNOWN))
    flow.items(first).each(item => item === DEFERRED && result.add(DEFERRED))
    result.add(PROMISE).add(flow.bag(flow.cell(outcome)))
  },
  'Promise.race': race,
  'Promise.any': race,

  Map: (flow, call, first) => makeMap(flow, call, first, 'map'),
  WeakMap: (flow, call, first) => makeMap(flow, call, first, 'map'),
  Set: makeSet,
  WeakSet: makeSet,
  'Array.from'(flow, call, first) {
    const items = flow.items(first)
    // An object with a `length` is read by index.
    first.each(value => isShape(value) && value.kind === 'object' && value.contents.into(items))
    const timing = { when: 'each', times: () => sizeOf(first) } as const
    call.result.add(flow.bag(items, callBack(flow, call, flow.argument(call, 1), [items, flow.cell(UNKNOWN)], timing)))
  },

  'Object.assign'(flow, { args, result, site }, first) {
    first.into(result).each(target => {
      for (const { cell, isSpread } of args.slice(1)) {
        if (isShape(target)) flow.spread(isSpread ? flow.items(cell) : cell, target)
        else flow.escape(cell, site)
        if (typeof target === 'string' && target.includes('://')) flow.changedUrls.add(UNKNOWN)
      }
    })
  },
  'Object.values': (flow, { result }, first) => result.add(flow.bag(valuesOf(flow, first))),
  'Object.entries': (flow, { result }, first) => result.add(flow.bag(flow.cell(flow.pair(valuesOf(flow, first))))),
  'Object.fromEntries': (flow, call, first) => makeMap(flow, call, first, 'object'),
  'Object.freeze': passThrough,
  'Object.seal': passThrough,

  URL(flow, call, first) {
    const url = call.args.length > 1 ? flow.combine(first, flow.argument(call, 1), resolveUrl) : flow.orUnknown(first)
    flow.union(url, flow.changedUrls).into(call.result)
  },
  decodeURI: passThrough,
  decodeURIComponent: passThrough,

  String: (flow, { result }, first) => flow.combine(first, flow.cell(''), (text, _) => String(text)).into(result),
  Number: convert(value => value),
  'Math.max': convert(Math.max),
  'Math.min': convert(Math.min),
  'Math.round': convert(Math.round),
  'Math.floor': convert(Math.floor),

  ...Object.fromEntries(
    `Array.isArray Boolean JSON.stringify Object.hasOwn Object.keys clearInterval clearTimeout console.debug
    console.error console.info console.log console.warn structuredClone`
      .split(/\s+/)
      .map(name => [name, harmless]),
  ),
}
