// The methods of promises, collections, strings and functions. Any that is not here lets its arguments escape.
import type { Flow, Method } from './flow.ts'
import { concatenate, sizeOf } from './heap.ts'
import {
  type Cell,
  type FlowCall,
  isShape,
  OPTION,
  type Part,
  PROMISE,
  type Timing,
  UNKNOWN,
  writable,
} from './values.ts'

const names = (text: string): Set<string> => new Set(text.split(' '))

const HARMLESS = names('clear delete endsWith has includes indexOf lastIndexOf startsWith test')
const ITERATING = names(
  'every filter find findIndex findLast findLastIndex flatMap forEach map reduce reduceRight some sort toSorted',
)
const PICKING = names('at find findLast pop shift')
const COPYING = names('flat reverse slice sort splice toArray toReversed toSorted toSpliced values with')
const REORDERING = names('copyWithin fill reverse shift sort splice unshift')
const ADDING = names('add fill push splice toSpliced unshift with')

/** Gives `false` for a method that it does not know. */
type Family = (flow: Flow, method: Method, call: FlowCall) => unknown

/** Calls a callback from `call`'s site, and gives what it returns. */
export function callBack(flow: Flow, call: FlowCall, callee: Cell, args: Cell[], timing: Timing, self?: Cell): Cell {
  const result = flow.cell()
  flow.call(callee, { site: call.site, args: args.map(cell => ({ cell })), result, timing, self })
  return result
}

/** A call's arguments after the first few. */
export function restOf(flow: Flow, { args }: FlowCall, count: number): readonly Part[] {
  if (!args.slice(0, count).some(part => part.isSpread)) return args.slice(count)
  return [{ cell: flow.cell(flow.list(args)), isSpread: true }]
}

const promise: Family = (flow, { name, all }, call) => {
  if (!/^(then|catch|finally)$/.test(name)) return false
  all.into(call.result.add(PROMISE))
  call.args.forEach(({ cell }, index) => {
    const given = name === 'then' && index === 0 ? flow.awaited(all) : flow.cell(UNKNOWN)
    callBack(flow, call, cell, [given], { when: 'then' }).into(call.result)
  })
}

const callable: Family = (flow, { name, receivers }, call) => {
  const self = flow.argument(call, 0)
  const args = name === 'apply' ? [{ cell: flow.argument(call, 1), isSpread: true }] : restOf(flow, call, 1)
  if (name === 'call' || name === 'apply') return flow.call(receivers, { ...call, self, args })
  if (name !== 'bind') return false
  const seen = new Set<Cell>()
  const invoke = (later: FlowCall): void => {
    // `f = f.bind(x)` would otherwise call itself for ever.
    if (seen.has(later.result)) return
    seen.add(later.result)
    flow.call(receivers, { ...later, self, args: [...args, ...later.args] })
  }
  call.result.add({ kind: 'native', name: 'bound', invoke })
}

const text: Family = (flow, { name, receivers }, call) => {
  const [separator] = (call.site.node as { arguments?: { raw?: string }[] }).arguments ?? []
  const splitsWords = name === 'split' && /^(.) \1$|^\/(\\s| )\+?\/$/.test(separator?.raw ?? '')
  receivers.each(value => {
    if (value === OPTION || /^(trim|toString$)/.test(name)) call.result.add(value)
    else if (!splitsWords || value === UNKNOWN) call.result.add(UNKNOWN)
    else
      call.result.add(
        flow.list(
          String(value)
            .split(/\s+/)
            .map(word => ({ cell: flow.cell(word) })),
        ),
      )
  })
  if (!/^replace/.test(name)) return
  const unknown = flow.cell(UNKNOWN)
  callBack(flow, call, flow.argument(call, 1), [unknown, unknown, unknown], { when: 'each', times: () => Infinity })
}

function iterate(flow: Flow, { name, receivers }: Method, items: Cell, call: FlowCall): void {
  const { result } = call
  const second = flow.argument(call, 1)
  const total = flow.union(items, second)
  const isSort = /sort/i.test(name)
  const args = [...(/^reduce/.test(name) ? [total] : []), items, isSort ? items : flow.cell(UNKNOWN), receivers]
  const times = () => (isSort ? Infinity : sizeOf(receivers))
  const returned = callBack(flow, call, flow.argument(call, 0), args, { when: 'each', times }, second)

  if (/^reduce/.test(name)) returned.into(total).into(result)
  else if (name === 'map') result.add(flow.bag(returned))
  else if (name === 'flatMap') result.add(flow.bag(returned, flow.items(returned)))
  else if (name === 'filter') {
    // `['git', flag].filter(Boolean)` starts as it did, or with another item that is spelled out.
    const list = flow.list([{ cell: receivers, isSpread: true }])
    items.each(item => item === UNKNOWN || flow.put(list, 0, flow.cell(item)))
    result.add(list)
  } else if (!PICKING.has(name) && !COPYING.has(name)) result.add(UNKNOWN)
}

/** Scripts for a shell are often put together this way. */
function join(flow: Flow, lists: Cell, separator: Cell, result: Cell): void {
  const append = (head: Cell, item: Cell) => flow.combine(flow.combine(head, separator, concatenate), item, concatenate)
  lists.each(list => {
    if (!isShape(list) || list.known === 0) return result.add(UNKNOWN)
    const text = Array.from({ length: list.known }, (_, index) => flow.item(flow.cell(list), index)).reduce(append)
    text.into(result)
    list.tail.each(item => append(text, flow.cell(item)).into(result))
  })
}

/** Sets too. */
const list: Family = (flow, method, call) => {
  const { name, receivers } = method
  const { result } = call
  const items = flow.items(receivers)
  const given = flow.union(...call.args.map(({ cell, isSpread }) => (isSpread ? flow.items(cell) : cell)))

  if (ITERATING.has(name)) iterate(flow, method, items, call)
  if (PICKING.has(name)) items.into(result)
  if (COPYING.has(name)) result.add(flow.bag(items))
  if (name === 'flat') {
    const flat = flow.bag(items)
    flow.items(flat.tail).into(flat.tail)
    result.add(flat)
  }
  if (name === 'concat')
    result.add(flow.list([{ cell: receivers, isSpread: true }, { cell: given }, { cell: given, isSpread: true }]))
  if (name === 'entries') result.add(flow.bag(flow.cell(flow.pair(items))))
  if (name === 'join') join(flow, receivers, call.args[0]?.cell ?? flow.cell(','), result)
  receivers.each(receiver => {
    if (!isShape(receiver)) return
    if (ADDING.has(name)) given.into(writable(receiver).tail)
    if (REORDERING.has(name)) receiver.contents.into(writable(receiver).anywhere)
    if (/^(add|copyWithin|fill|reverse|sort)$/.test(name)) result.add(receiver)
  })
  return (
    [ITERATING, PICKING, COPYING, ADDING, REORDERING].some(set => set.has(name)) || /^(concat|entries|join)$/.test(name)
  )
}

const map: Family = (flow, method, call) => {
  const { name, receivers } = method
  const key = flow.orUnknown(flow.argument(call, 0))
  const values = () => flow.read(receivers, flow.cell(UNKNOWN))
  if (name === 'get') flow.read(receivers, key).into(call.result)
  else if (name === 'set') {
    flow.escape(key, call.site)
    flow.write(receivers, key, flow.argument(call, 1), call.site)
    receivers.into(call.result)
  } else if (name === 'values') call.result.add(flow.bag(values()))
  else if (name === 'entries') call.result.add(flow.bag(flow.items(receivers)))
  else if (name === 'keys') call.result.add(UNKNOWN)
  else if (name === 'forEach') iterate(flow, method, values(), call)
  else return false
}

/** Data from outside holds no function, so only a method that stores its arguments can lose one. */
const unknown: Family = (flow, method, call) => {
  const { name } = method
  if (ITERATING.has(name) || PICKING.has(name)) return list(flow, method, call)
  if (/^(replace|split$|trim|slice$|join$|to\w+(Case|String)$)/.test(name)) return text(flow, method, call)
  return promise(flow, method, call)
}

const FAMILIES: Record<Method['family'], Family> = { promise, function: callable, text, list, map, unknown }

export function callMethod(flow: Flow, method: Method, call: FlowCall): void {
  const { family, name, receivers } = method
  if (HARMLESS.has(name)) return void call.result.add(UNKNOWN)
  // A promise shares its cell with what it resolves to, so each is asked for the other's methods.
  const isOfPromise = /^(then|catch|finally)$/.test(name)
  if (family !== 'unknown' && isOfPromise !== (family === 'promise')) return
  if (FAMILIES[family](flow, method, call) !== false) return

  if (family === 'list' || family === 'map') {
    flow.call(flow.read(receivers, flow.cell(name)), { ...call, self: receivers })
    // `list[index]()` calls an item. A method with a name could do anything with the collection.
    if (name === UNKNOWN || /^\d+$/.test(name)) return
  }
  flow.escape(receivers, call.site)
  flow.callUnknown(call)
}
