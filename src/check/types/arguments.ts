// Arguments to `$` and `next` that cannot be right. TypeScript's own test is too strict for code without annotations,
// where every string is wider than the names that a method takes and any value may be undefined.
import { type Signature, SignatureKind, SymbolFlags, type Type, TypeFlags } from 'typescript/sync'
import { keyOf, type Node, type NodeOf, stringOf } from '../../plugin/ast.ts'
import { suggestion } from '../../plugin/nearest.ts'
import { isVague, type Mistake, type TypedModule, valuesOf } from './typed-module.ts'

type Misfit = Omit<Mistake, 'rule'> | undefined

function kindOf(type: Type, { checker }: TypedModule): string {
  if (type.isIntersectionType()) {
    const kinds = type.getTypes().map(part => part.flags & TypeFlags.Primitive && part)
    type = kinds.find(Boolean) || type
  }
  if (type.flags & TypeFlags.StringLike) return 'a string'
  if (type.flags & TypeFlags.NumberLike) return 'a number'
  if (type.flags & TypeFlags.BooleanLike) return 'a boolean'
  if (checker.getSignaturesOfType(type, SignatureKind.Call).length > 0) return 'a function'
  return checker.isArrayLikeType(type) ? 'an array' : 'an object'
}

function misfitOfObject(typed: TypedModule, node: NodeOf<'ObjectExpression'>, wanted: Type[], what: string): Misfit {
  const { checker } = typed
  if (wanted.some(type => typed.isOpen(type))) return undefined
  const known = typed.fieldsOf(wanted)
  if (known.length === 0) return undefined
  for (const property of node.properties) {
    const key = keyOf(property)
    if (!key || property.type !== 'Property') continue
    if (!known.includes(key)) {
      const hint = suggestion(key, known)
      return { node: property, message: `${what} has no field "${key}", so that is ignored or refused${hint}` }
    }
    const types = wanted.flatMap(type => checker.getTypeOfPropertyOfType(type, key) ?? [])
    const misfit = misfitOf(typed, property.value, types, `"${key}" in ${what}`)
    if (misfit) return misfit
  }
  const keys = node.properties.map(keyOf)
  if (keys.includes(undefined)) return undefined
  const lacking = wanted.map(type =>
    checker
      .getPropertiesOfType(type)
      .find(({ name, flags }) => !(flags & SymbolFlags.Optional) && !keys.includes(name)),
  )
  return lacking.every(Boolean) ? { node, message: `${what} needs the field "${lacking[0]?.name}"` } : undefined
}

function misfitOf(typed: TypedModule, node: Node, types: readonly Type[], what: string): Misfit {
  const wanted = types.flatMap(valuesOf)
  const type = typed.typeOf(node)
  const given = type ? valuesOf(type) : []
  if (wanted.length === 0 || given.length === 0 || [...wanted, ...given].some(isVague)) return undefined
  // A variable's type is only that of its first value, and a promise has its own rule.
  if (typed.module.scopes.bindingOf(node)?.isReassigned || type?.getSymbol()?.name === 'Promise') return undefined
  const kinds = given.map(one => kindOf(one, typed))
  const alike = wanted.filter(one => kinds.includes(kindOf(one, typed)))
  if (alike.length === 0) {
    const names = [...new Set(wanted.map(one => kindOf(one, typed)))].join(' or ')
    return { node, message: `${what} must be ${names}, and ${typed.quote(node)} is ${kinds[0]}` }
  }
  if (node.type === 'ObjectExpression') return misfitOfObject(typed, node, alike, what)
  const text = stringOf(node)
  const choices = alike.flatMap(one => (one.isStringLiteralType() ? one.value : []))
  if (text === undefined || choices.length < alike.length || choices.includes(text)) return undefined
  const hint =
    suggestion(text, choices) || (choices.length <= 12 ? `; it takes ${[...new Set(choices)].join(', ')}` : '')
  return { node, message: `${what} cannot be "${text}"${hint}` }
}

/** A rest parameter counts as its tuple's elements. There is no list for any other. */
function parameterTypes({ checker }: TypedModule, signature: Signature): Type[] | undefined {
  const types = signature.getParameters().map(parameter => checker.getTypeOfSymbol(parameter))
  const rest = signature.hasRestParameter ? types.pop() : undefined
  if (!rest) return types
  return rest.isTypeReference() && checker.isTupleType(rest) ? [...types, ...checker.getTypeArguments(rest)] : undefined
}

function misfitOfCall(typed: TypedModule, call: NodeOf<'CallExpression'>, signature: Signature): Misfit {
  const callee = typed.quote(call.callee)
  const parameters = parameterTypes(typed, signature)
  if (!parameters) return undefined
  for (const [index, type] of parameters.entries()) {
    const node = call.arguments[index]
    const what = parameters.length > 1 ? `argument ${index + 1} of ${callee}` : `the argument of ${callee}`
    const isRequired = !isVague(type) && !typed.checker.isTypeAssignableTo(typed.checker.getUndefinedType(), type)
    const misfit = node
      ? misfitOf(typed, node, [type], what)
      : isRequired && { node: call, message: `${what} is missing` }
    if (misfit) return misfit
  }
  const extra = call.arguments[parameters.length]
  return (
    extra && {
      node: extra,
      message: `${callee} has no argument ${parameters.length + 1}, so ${typed.quote(extra)} is ignored`,
    }
  )
}

/** A call is wrong only if it fits none of its overloads. */
export function wrongArgument(typed: TypedModule, call: NodeOf<'CallExpression'>): Mistake[] {
  const callee = typed.typeOf(call.callee)
  if (!callee || call.arguments.some(({ type }) => type === 'SpreadElement')) return []
  const signatures = valuesOf(callee).flatMap(type => typed.checker.getSignaturesOfType(type, SignatureKind.Call))
  const misfits = signatures.map(signature => misfitOfCall(typed, call, signature))
  if (misfits.includes(undefined)) return []
  // The overload that got furthest is the one that was meant.
  const [misfit] = misfits.flatMap(one => one ?? []).sort((a, b) => b.node.start - a.node.start)
  return misfit ? [{ rule: 'wrong-argument', ...misfit }] : []
}
