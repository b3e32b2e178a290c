import { EVENT_NAMES } from '../../api/events.ts'
import { NOUNS, nounOf } from '../../api/methods.ts'
import { isExactName, isStreamingEvent } from '../../api/patterns.ts'
import { formatPosition, InputError } from '../../base/errors.ts'
import {
  argumentOf,
  type Callable,
  callOf,
  enclosingCallable,
  isCallable,
  memberOf,
  type Node,
  type NodeOf,
  stringOf,
  uncast,
  userOf,
  withCasts,
} from '../ast.ts'
import type { Module } from '../graph.ts'
import { suggestion } from '../nearest.ts'
import type { Binding } from '../scope.ts'
import { functionNamed, functionOf, isDiscarded, type Located, receiverOf, refuse, refuseShadows } from './names.ts'

/** One `on(...)` in the source. */
export interface Registration extends Located<NodeOf<'CallExpression'>> {
  readonly event: string
  readonly matcher: Node | undefined
  readonly hook: Located<Callable>
  /** What `.catch` was given. */
  readonly handler: Located<Callable> | undefined
}

const PATTERN = /^!?(\*|[a-z_$][\w$]*(\.(\*|[\w$]+))*)$/i
const PASSES_VALUE_ON = new Set(['AwaitExpression', 'ConditionalExpression', 'LogicalExpression', 'SequenceExpression'])

export const isKnownEvent = (name: string): boolean => EVENT_NAMES.includes(name)

function faultOfPattern(pattern: string): string | undefined {
  if (!PATTERN.test(pattern) || pattern === '!*') {
    return `"${pattern}" selects no event; write a name, "noun.*" or "*", or "!" before a name or "noun.*"`
  }
  const name = pattern.replace(/^!/, '')
  if (name.endsWith('*') || isKnownEvent(name)) return undefined
  // Another mod may add a noun, and its methods are events too.
  const mayBeAdded = name.split('.').length === 2 && ![...NOUNS, 'plugin'].includes(nounOf(name))
  return mayBeAdded ? undefined : `"${name}" is not an event${suggestion(name, EVENT_NAMES)}`
}

function hookOf(place: Located, event: string, role: string): Located<Callable> {
  const node = uncast(place.node)
  const hook = isCallable(node) ? { module: place.module, node } : functionNamed(place)
  if (!hook) {
    refuse(place, `${role} must be written here as a function, or name one that is declared at the top of a module`)
  }
  const { generator, async } = hook.node
  if (isStreamingEvent(event) && !(generator && async)) {
    refuse(place, `${event} streams, so ${role} must be an async generator: async function* ($, e, next) { ... }`)
  }
  const mayStream = isStreamingEvent(event) || (isExactName(event) && !isKnownEvent(event))
  if (generator && !mayStream) {
    refuse(place, `${role} on "${event}" cannot be a generator; only turn.step and process.spawn, by name, take one`)
  }
  return hook
}

/** Refuses a registration whose value could reach code that the scan does not read. */
function refuseKeptValue({ module, node }: Located, owner: Node): void {
  const user = userOf(node) as Node
  if (user.type === 'ExpressionStatement' || (user.type === 'UnaryExpression' && user.operator === 'void')) return
  if (PASSES_VALUE_ON.has(user.type) || user.type === 'ChainExpression') {
    refuseKeptValue({ module, node: user }, owner)
    return
  }
  const isReturned = user.type === 'ReturnStatement' || (isCallable(user) && user.body === withCasts(node))
  if (isReturned && enclosingCallable(node) === owner) return
  const hint = isReturned ? 'put braces around this function body' : 'only one .catch(handler) may follow it'
  refuse({ module, node }, `the value of a registration cannot be kept or handed on; ${hint}`)
}

function readRegistration(module: Module, node: NodeOf<'CallExpression'>, owner: Node): Registration {
  const [name, ...rest] = node.arguments
  if (!name || rest.length < 1 || rest.length > 2 || rest.some(({ type }) => type === 'SpreadElement')) {
    refuse({ module, node }, 'on takes (event, hook) or (event, matcher, hook)')
  }
  const event = stringOf(name) ?? refuse({ module, node: name }, 'an event must be named by a string literal')
  const fault = faultOfPattern(event)
  if (fault) refuse({ module, node: name }, fault)
  const hook = hookOf({ module, node: rest.at(-1) as Node }, event, 'the hook')
  const member = memberOf(node)
  const caught = member?.name === 'catch' ? callOf(member.node) : undefined
  const handler = caught && hookOf({ module, node: caught.arguments[0] ?? caught }, event, 'the .catch handler')
  refuseKeptValue({ module, node: caught ?? node }, owner)
  return { module, node, event, matcher: rest.length === 2 ? rest[0] : undefined, hook, handler }
}

/** The entry's `register`. */
function registerOf(module: Module): Located<Callable> {
  const exported = module.exports.get('register')
  const form = 'write export function register(on, options) { ... }'
  if (!exported) throw new InputError(`the module exports no "register"; ${form}`, { file: module.file })
  const node = 'binding' in exported ? functionOf(exported.binding) : undefined
  if (node) return { module, node }
  const place =
    'binding' in exported ? exported.binding.id : 'imported' in exported ? exported.imported.node : module.ast
  return refuse({ module, node: place }, `"register" must be a function that this file declares; ${form}`)
}

function refuseRepeats(registrations: readonly Registration[]): void {
  const firsts = new Map<string, Registration>()
  for (const registration of registrations) {
    if (registration.matcher) continue
    const { event } = registration
    const first = firsts.get(event)
    if (first) {
      const place = formatPosition(first.module.at(first.node))
      refuse(registration, `"${event}" is already hooked without a matcher, at ${place}; join the two or add a matcher`)
    }
    firsts.set(event, registration)
  }
}

/** Follows `on` from `register` through the functions that it is handed to. */
export function findRegistrations(entry: Module): Registration[] {
  const registrations: Registration[] = []
  const holders = new Map<Binding, Module>()

  function follow(owner: Located<Callable>, index: number): void {
    const { module } = owner
    const on = receiverOf(owner, index, 'on')
    if (!on || holders.has(on)) return
    holders.set(on, module)
    for (const node of on.references) {
      if (isDiscarded({ module, node })) continue
      const call = callOf(node)
      if (call && !call.optional) {
        registrations.push(readRegistration(module, call, owner.node))
        continue
      }
      const passed = argumentOf(node)
      const helper = passed && functionNamed({ module, node: passed.call.callee })
      if (!passed || !helper || passed.call.arguments.some(({ type }) => type === 'SpreadElement')) {
        refuse(
          { module, node },
          `"${on.name}" may only be called, or passed to a function declared at the top of a module`,
        )
      }
      refuseKeptValue({ module, node: passed.call }, owner.node)
      follow(helper, passed.index)
    }
  }

  follow(registerOf(entry), 0)
  for (const [on, module] of holders) refuseShadows(module, on, new Set())
  refuseRepeats(registrations)
  return registrations
}
