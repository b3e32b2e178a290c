import {
  argumentOf,
  type Callable,
  callOf,
  enclosingCallable,
  memberOf,
  type Node,
  type NodeOf,
  nameOf,
  parametersOf,
  uncast,
  userOf,
} from '../ast.ts'
import type { Module } from '../graph.ts'
import type { Binding } from '../scope.ts'
import { functionNamed, isDiscarded, type Located, libraryNameOf, receiverOf, refuse, refuseShadows } from './names.ts'
import { bindingOfBeneath, followNext, type Jump } from './next.ts'
import type { Registration } from './registrations.ts'

/** One `$.noun.method(...)` in the source. */
export interface CallSite extends Located<NodeOf<'CallExpression'>> {
  /** Such as `fs.read`. */
  readonly method: string
  /** The function that was handed `$` and makes the call. Absent in a hook itself. */
  readonly via: string | undefined
  /** `node` is a `read` or an `update`, which makes the call. */
  readonly isByLibrary?: true
}

const SPELLING = 'write $.noun.method(...) where the call is made'

/** The functions that read `arguments`, through which `$` could leave unseen. */
function readersOfArguments(module: Module): Map<Node | undefined, Node> {
  const readers = new Map<Node | undefined, Node>()
  for (const node of module.scopes.globals) {
    if (node.name !== 'arguments') continue
    let owner = enclosingCallable(node)
    while (owner?.type === 'ArrowFunctionExpression') owner = enclosingCallable(owner)
    readers.set(owner, node)
  }
  return readers
}

/** The method that `$.` begins a call of. Nothing for `$.plugin.name` and the like. */
function methodCalledOn({ module, node }: Located): Pick<CallSite, 'node' | 'method'> | undefined {
  const noun = memberOf(node)
  if (!noun || noun.node.optional) refuse({ module, node }, `$ cannot be indexed or read with ?.; ${SPELLING}`)
  const method = memberOf(noun.node)
  if (!method || method.node.optional) refuse({ module, node }, `$.${noun.name} is used as a value; ${SPELLING}`)
  if (noun.name === 'plugin') return undefined
  const name = `${noun.name}.${method.name}`
  const call = callOf(method.node)
  if (!call || call.optional) refuse({ module, node }, `$.${name} is used as a value; call it: $.${name}(...)`)
  return { node: call, method: name }
}

/** Follows `$` and `next` from every hook, through the functions that `$` is handed to. */
export function findCalls(registrations: readonly Registration[]): { sites: CallSite[]; jumps: Jump[] } {
  const hooks = registrations.flatMap(({ hook, handler }) => (handler ? [hook, handler] : [hook]))
  const hookNodes = new Set<Node>(hooks.map(({ node }) => node))
  const argumentReaders = new Map<Module, Map<Node | undefined, Node>>()
  const followed = new Set<Binding>()
  const sites: CallSite[] = []
  // A list and not recursion: a chain of helpers may be longer than the stack is deep.
  const pending: { owner: Located<Callable>; index: number; via?: string; home: Module }[] = []

  function handOver(place: Located, home: Module): void {
    const { module, node } = place
    const passed = argumentOf(node) ?? refuse(place, `$ cannot be stored, destructured or returned; ${SPELLING}`)
    const callee = { module, node: uncast(passed.call.callee) }
    // What the state library does with `$` is listed from its own calls.
    if (passed.index === 0 && ['read', 'update'].includes(libraryNameOf(callee) ?? '')) return
    const owner = passed.call.optional ? undefined : functionNamed(callee)
    const name = module.text.slice(callee.node.start, callee.node.end).slice(0, 60)
    if (!owner) refuse(place, `$ is passed to "${name}", which is not a function declared at the top of a module`)
    if (owner.module !== home && owner.node.type !== 'FunctionDeclaration') {
      refuse(place, `$ is passed to "${name}" outside the hook's own file; declare it as function ${name}($) { ... }`)
    }
    if (passed.call.arguments.some(({ type }) => type === 'SpreadElement')) {
      refuse(place, '$ is passed beside a spread argument; write each argument out')
    }
    pending.push({ owner, index: passed.index, via: nameOf(callee.node), home })
  }

  function follow({ owner, index, via, home }: (typeof pending)[number]): void {
    const { module } = owner
    const readers = argumentReaders.get(module) ?? readersOfArguments(module)
    argumentReaders.set(module, readers)
    const reader = readers.get(owner.node)
    if (reader) refuse({ module, node: reader }, '"arguments" holds $ here; name the parameters instead')
    const engine = receiverOf(owner, index, '$')
    if (!engine || followed.has(engine)) return
    followed.add(engine)
    refuseShadows(module, engine, hookNodes)
    for (const node of engine.references) {
      if (isDiscarded({ module, node })) continue
      if (userOf(node)?.type !== 'MemberExpression') handOver({ module, node }, home)
      else {
        const called = methodCalledOn({ module, node })
        if (called) sites.push({ module, ...called, via })
      }
    }
  }

  for (const owner of hooks) {
    const odd = parametersOf(owner.node).find(
      ({ type }, index) => type === 'AssignmentPattern' || (type === 'RestElement' && index < 3),
    )
    if (odd) refuse({ ...owner, node: odd }, 'a hook takes ($, e, next), with no default and no rest')
    pending.push({ owner, index: 0, home: owner.module })
  }
  for (const step of pending) follow(step)

  for (const { event, hook } of registrations) {
    if (event !== 'engine.create') continue
    const { module } = hook
    for (const node of bindingOfBeneath(hook)?.references ?? []) {
      if (argumentOf(node))
        refuse({ module, node }, `what next(e) gives here is $, which cannot be passed on; ${SPELLING}`)
      const called = userOf(node)?.type === 'MemberExpression' ? methodCalledOn({ module, node }) : undefined
      if (called) sites.push({ module, ...called, via: undefined })
    }
  }
  const distinct = new Map(hooks.map(hook => [hook.node, hook]))
  return { sites, jumps: [...distinct.values()].flatMap(hook => followNext(hook, hookNodes)) }
}
