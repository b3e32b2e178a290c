import { NOUNS } from '../../api/methods.ts'
import {
  type Callable,
  callOf,
  enclosingCallable,
  isCallable,
  keyOf,
  type Node,
  type NodeOf,
  uncast,
  userOf,
  walk,
} from '../ast.ts'
import { type Located, refuse } from '../scan/names.ts'
import { bindingOfBeneath, declaratorOfBeneath, nextOf } from '../scan/next.ts'
import type { Registration } from '../scan/registrations.ts'

/** What a module's `engine.create` hook does to `$`. */
export interface NounChanges {
  readonly adds: readonly string[]
  readonly addsUnlessThere: readonly string[]
  readonly replaces: readonly string[]
  /** `everything` for a hook that never calls `next`. */
  readonly withholds: readonly string[] | 'everything'
}

const FORM = 'write async ($, e, next) => { const beneath = await next(e); return { ...beneath, noun } }'
const NOT_NOUNS = new Set(['Literal', 'TemplateLiteral', 'ClassExpression'])

function outOfForm({ module }: Located, node: Node, what: string): never {
  return refuse({ module, node }, `what this engine.create hook does to $ cannot be read, because of ${what}; ${FORM}`)
}

function returnedBy(hook: Located<Callable>): Node {
  const body = hook.node.body as Node
  if (body.type !== 'BlockStatement') return uncast(body)
  const last = body.body.at(-1)
  walk(body, node => {
    if (node.type === 'ReturnStatement' && node !== last) outOfForm(hook, node, 'a return before the last statement')
    return !isCallable(node)
  })
  if (last?.type !== 'ReturnStatement' || !last.argument) outOfForm(hook, last ?? body, 'a missing return at its end')
  return uncast(last.argument)
}

/** The one `next(e)`, with its `await` if it has one. */
function callOfNext(hook: Located<Callable>): Node | undefined {
  const [first, second] = nextOf(hook)?.references ?? []
  if (!first) return undefined
  if (second) outOfForm(hook, second, 'a second use of next')
  const call = callOf(first)
  if (!call || enclosingCallable(call) !== hook.node) outOfForm(hook, first, 'a use of next other than next(e)')
  const user = userOf(call)
  return user?.type === 'AwaitExpression' ? user : call
}

function withheldBy(hook: Located<Callable>): string[] {
  const declarator = declaratorOfBeneath(hook)
  if (declarator && declarator.parent?.parent !== hook.node.body) outOfForm(hook, declarator, 'a next(e) in a branch')
  if (declarator?.id.type !== 'ObjectPattern') return []
  return declarator.id.properties.flatMap(property => {
    return property.type === 'RestElement' ? [] : (keyOf(property) ?? outOfForm(hook, property, 'a computed key'))
  })
}

function nounOf(hook: Located<Callable>, property: NodeOf<'Property'>): string {
  const key = property.computed ? undefined : keyOf(property)
  if (key === undefined || key === '__proto__' || key === 'then') outOfForm(hook, property, 'this key')
  const value = uncast(property.value)
  if (isCallable(value) || NOT_NOUNS.has(value.type))
    outOfForm(hook, property, 'a noun that is not an object of methods')
  return key
}

/** Reads the one spelling of `engine.create` whose effect is plain from its text, and refuses every other. */
export function readNounChanges(registrations: readonly Registration[]): NounChanges | undefined {
  const [registration, second] = registrations.filter(({ event }) => event === 'engine.create')
  if (!registration) return undefined
  if (second) outOfForm(second, second.node, 'another hook on engine.create')
  if (registration.matcher) outOfForm(registration, registration.matcher, 'its matcher')
  const { hook } = registration
  const [returned, next, withholds] = [returnedBy(hook), callOfNext(hook), withheldBy(hook)]
  const uses = bindingOfBeneath(hook)?.references ?? []
  const isBeneath = (node: Node): boolean => (node === next && node.type === 'AwaitExpression') || uses.includes(node)
  const properties = returned.type === 'ObjectExpression' ? returned.properties : undefined
  const spreadAt = properties?.findIndex(one => one.type === 'SpreadElement' && isBeneath(uncast(one.argument))) ?? -1
  const spread = properties?.[spreadAt]
  const stray = uses.find(
    node => node !== returned && userOf(node) !== spread && userOf(node)?.type !== 'MemberExpression',
  )
  if (stray) outOfForm(hook, stray, 'this use of what next(e) gave')
  if (returned === next || isBeneath(returned)) return { adds: [], addsUnlessThere: [], replaces: [], withholds }
  if (!properties || (next && !spread)) outOfForm(hook, returned, 'what it returns')

  const nounsIn = (part: typeof properties): string[] =>
    part.map(one => (one.type === 'Property' ? nounOf(hook, one) : outOfForm(hook, one, 'this spread')))
  const after = nounsIn(properties.slice(spreadAt + 1))
  return {
    adds: after.filter(noun => !NOUNS.includes(noun)),
    addsUnlessThere: nounsIn(properties.slice(0, Math.max(spreadAt, 0))),
    replaces: after.filter(noun => NOUNS.includes(noun)),
    withholds: next ? withholds : 'everything',
  }
}
