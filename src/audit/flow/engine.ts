// What the engine hands to a mod: `on`, `$`, `next`, the elements and the `claude-code` module.
import { namesWhere } from '../../api/events.ts'
import { METHODS, NOUNS } from '../../api/methods.ts'
import { hears, isExactName } from '../../api/patterns.ts'
import type { Flow } from './flow.ts'
import { type Behaviour, GLOBALS, setTimer } from './globals.ts'
import { callBack, restOf } from './methods.ts'
import {
  type Cell,
  type FlowCall,
  isKnown,
  isShape,
  type Native,
  OPTION,
  PASSED_ON,
  PROMISE,
  UNKNOWN,
  type Value,
} from './values.ts'

/** Stands among the methods of `$` for `next` in a `turn.step` hook, which is a model request. */
export const NEXT_STEP = 'next'
/** Stands for `next` in a hook that can change which command is run, or which address is asked. */
export const REWRITE = 'rewrite'
const REWRITABLE = namesWhere(row => row.traits?.includes('redirectable'))
/** It is read as `$` is. But it is nearly always some other event's result, so it may escape. */
const MAYBE_DOLLAR = 'result'
export const PROMPTING_EVENTS = namesWhere(row => row.prompting)

function addHook(flow: Flow, call: FlowCall, pattern: string, matcher: Cell, hook: Cell): void {
  // What `next` gives an `engine.create` hook is a `$`, and the nouns that the hook adds are anyone's to call.
  const buildsDollar = hears(pattern, 'engine.create')
  const site = flow.site(call.site.node, call.site.activation)
  // Here an answer that is passed on must be told from one that the mod works out.
  const mayPrompt = PROMPTING_EVENTS.some(event => hears(pattern, event))
  const answer = flow.shape('object')
  answer.anywhere.add(PASSED_ON)
  const next = (call: FlowCall): void => {
    if (mayPrompt) call.result.add(PROMISE).add(answer)
    else call.result.add(UNKNOWN)
    if (buildsDollar) call.result.add(flow.native(isExactName(pattern) ? '$' : MAYBE_DOLLAR))
    if (REWRITABLE.some(event => hears(pattern, event)))
      call.site.uses.push({ method: REWRITE, args: [flow.argument(call, 0)] })
    if (pattern === 'turn.step') call.site.uses.push({ method: NEXT_STEP, args: [] })
  }
  const args = [
    flow.cell(flow.native('$')),
    flow.cell(UNKNOWN),
    flow.cell({ kind: 'native', name: 'next', invoke: next }),
  ]
  const returned = flow.enter({ kind: 'hook', pattern, matcher, site }, hook, args)
  if (!buildsDollar) return
  flow.read(returned, flow.cell(UNKNOWN)).each(noun => isShape(noun) && flow.escape(flow.cell(noun), site))
}

const on: Behaviour = (flow, call, event) => {
  const hasMatcher = call.args.length > 2
  const matcher = hasMatcher ? flow.argument(call, 1) : flow.cell()
  flow.orUnknown(event).each(name => {
    const pattern = isKnown(name) ? String(name) : '*'
    addHook(flow, call, pattern, matcher, flow.argument(call, hasMatcher ? 2 : 1))
    const registration = flow.shape('object')
    const invoke = (caught: FlowCall) => addHook(flow, caught, pattern, matcher, flow.argument(caught, 0))
    flow.field(registration, 'catch').add({ kind: 'native', name: 'catch', invoke })
    call.result.add(registration)
  })
}

/** `read` and `update` call methods of their first argument, which need not be the real `$`. */
const readState: Behaviour = (flow, { result, site }, dollar) => {
  dollar.each(value => isShape(value) && flow.escape(flow.cell(value), site))
  result.add(UNKNOWN)
}

const ENGINE: Readonly<Record<string, Behaviour>> = {
  on,
  element: (_, { result }) => result.add(UNKNOWN),
  h(flow, call, type) {
    const props = flow.shape('object')
    flow.spread(flow.argument(call, 1), props)
    const children = flow.cell(flow.list(restOf(flow, call, 2)))
    flow.put(props, 'children', flow.union(children, flow.items(children)))
    callBack(flow, call, type, [flow.cell(props)], { when: 'now' }).into(call.result)
  },

  '$.clock.after': (flow, call, ms) => setTimer(flow, call, 'after', ms, flow.argument(call, 1)),
  '$.clock.every': (flow, call, ms) => setTimer(flow, call, 'every', ms, flow.argument(call, 1)),
  // The environment is the person's choice, as an option is, unless the mod has set the variable itself.
  '$.env.get'(flow, { result }, name) {
    flow.read(flow.cell(flow.environment), name).into(result.add(OPTION))
    name.each(text => /CLAUDE.*(EXEC|BIN|CLI)/.test(String(text)) && result.add('claude'))
  },
  '$.env.set'(flow, call, name) {
    flow.write(flow.cell(flow.environment), name, flow.argument(call, 1), call.site)
    call.site.uses.push({ method: 'env.set', args: [name] })
    call.result.add(UNKNOWN)
  },
  '$.ui.resolve': (flow, { result }) => result.add(flow.native('elements')),

  'claude-code.read': readState,
  'claude-code.update'(flow, call, dollar) {
    readState(flow, call, dollar)
    const timing = { when: 'each', times: () => Infinity } as const
    callBack(flow, call, flow.argument(call, 2), [flow.cell(UNKNOWN)], timing).into(call.result.add(PROMISE))
  },
}

export function readNative(flow: Flow, native: Native, key: Value, result: Cell): void {
  const name = native.name === MAYBE_DOLLAR ? '$' : native.name
  const add = (path: string) => result.add(flow.native(path))
  if (native.name === MAYBE_DOLLAR && isKnown(key) && !NOUNS.includes(String(key))) result.add(UNKNOWN)
  else if (name === 'elements') add('element')
  else if (name === 'globalThis') {
    flow.lookUp(flow.globals, key, result)
    if (isKnown(key)) add(String(key))
    else result.add(UNKNOWN)
  } else if (name === '$.plugin') result.add(key === 'root' || key === 'name' ? flow.plugin[key] : UNKNOWN)
  else if (name === '$' && !isKnown(key)) for (const noun of NOUNS) add(`$.${noun}`)
  else if (/^\$\.\w+$/.test(name) && !isKnown(key)) {
    if (!NOUNS.includes(name.slice('$.'.length))) add(`${name}.${UNKNOWN}`)
    for (const method of Object.keys(METHODS)) if (`$.${method}`.startsWith(`${name}.`)) add(`$.${method}`)
  } else if (isKnown(key) && /^(\$(\.\w+)?|[A-Z]\w*|console|claude-code)$/.test(name)) add(`${name}.${key}`)
  else result.add(UNKNOWN)
}

export function callNative(flow: Flow, { name }: Native, call: FlowCall): void {
  const behaviour = [ENGINE, GLOBALS].find(table => Object.hasOwn(table, name))?.[name]
  const method = name.slice('$.'.length)
  if (behaviour) behaviour(flow, call, flow.argument(call, 0))
  else if (name === '$') call.site.uses.push({ method: UNKNOWN, args: [] })
  else if (name.startsWith('$.') && Object.hasOwn(METHODS, method)) {
    // Functions cannot cross to the engine, so nothing escapes here.
    call.site.uses.push({ method, args: [flow.argument(call, 0), flow.argument(call, 1)] })
    call.result.add(UNKNOWN)
  } else {
    // A method that the engine lacks is one that some mod adds.
    if (name.startsWith('$.') && method.includes('.')) call.site.uses.push({ method, args: [] })
    flow.callUnknown(call)
  }
}
