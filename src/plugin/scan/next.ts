import { TIERS } from '../../api/patterns.ts'
import {
  type Callable,
  callOf,
  keyOf,
  memberOf,
  type Node,
  type NodeOf,
  parametersOf,
  stringOf,
  userOf,
  withCasts,
} from '../ast.ts'
import type { Binding } from '../scope.ts'
import { type Located, refuse, refuseShadows } from './names.ts'

/** One `next.to(e, tier)`. */
export interface Jump extends Located {
  readonly tier: string
}

const DESTINATIONS: readonly string[] = TIERS.slice(1)

/** A hook's `next`, where it takes one by name. */
export function nextOf({ module, node }: Located<Callable>): Binding | undefined {
  const parameter = parametersOf(node)[2]
  return parameter && module.scopes.bindingOf(parameter)
}

function isRenamed(next: Node): boolean {
  const user = userOf(next)
  const [target, value] =
    user?.type === 'VariableDeclarator'
      ? [user.id, user.init]
      : user?.type === 'AssignmentExpression'
        ? [user.left, user.right]
        : []
  if (!target || value !== withCasts(next)) return false
  return target.type !== 'ObjectPattern' || target.properties.some(property => (keyOf(property) ?? 'to') === 'to')
}

/** Finds a hook's `next.to` calls, and refuses the spellings that would hide one. */
export function followNext(hook: Located<Callable>, hooks: ReadonlySet<Node>): Jump[] {
  const { module } = hook
  const next = nextOf(hook)
  if (!next) return []
  refuseShadows(module, next, hooks)
  return next.references.flatMap(node => {
    const place = { module, node }
    if (isRenamed(node)) refuse(place, `"${next.name}" cannot be given another name; use it as it is`)
    const user = userOf(node)
    if (user?.type === 'MemberExpression' && user.computed && (stringOf(user.property) ?? 'to') === 'to') {
      refuse(place, `"${next.name}" cannot be indexed; write ${next.name}.signal and the like`)
    }
    const member = memberOf(node)
    if (member?.name !== 'to') return []
    const tier = stringOf(callOf(member.node)?.arguments[1])
    if (tier && DESTINATIONS.includes(tier)) return { ...place, tier }
    return refuse(place, `write next.to(e, "tier") with one of these as a literal: ${DESTINATIONS.join(', ')}`)
  })
}

/** The `const ... = await next(e)` of a hook. */
export function declaratorOfBeneath(hook: Located<Callable>): NodeOf<'VariableDeclarator'> | undefined {
  for (const reference of nextOf(hook)?.references ?? []) {
    const call = callOf(reference)
    const awaited = call && userOf(call)
    const user = awaited?.type === 'AwaitExpression' ? userOf(awaited) : undefined
    if (user?.type === 'VariableDeclarator') return user
  }
  return undefined
}

/** The name that an `engine.create` hook gives to the `$` beneath it. */
export function bindingOfBeneath(hook: Located<Callable>): Binding | undefined {
  const id = declaratorOfBeneath(hook)?.id
  const rest = id?.type === 'ObjectPattern' ? id.properties.at(-1) : undefined
  return id && hook.module.scopes.bindingOf(rest?.type === 'RestElement' ? rest.argument : id)
}
