import { entry } from '../../base/maps.ts'
import { argumentOf, keyOf, type Node, stringOf, uncast, userOf } from '../ast.ts'
import type { Module } from '../graph.ts'
import type { Binding } from '../scope.ts'
import { initializerOf } from './names.ts'

/** As much of a value as the source spells out. A field has no key when it is computed or a spread. */
export type Spelled =
  | { kind: 'unknown' }
  | { kind: 'scalar'; value: string | number | boolean | null }
  | { kind: 'regexp'; pattern: string; flags: string }
  | { kind: 'list'; items: Spelled[] }
  | { kind: 'object'; fields: { key: string | undefined; isSpread: boolean; value: Spelled }[] }

const UNKNOWN: Spelled = { kind: 'unknown' }
/** Consts that name each other can spell a value far larger than the source. */
const MAX_PARTS = 1000

const untouched = new WeakMap<Binding, boolean>()

function isQuiet(node: Node): boolean {
  const passed = argumentOf(node)
  if (!passed) return ['Property', 'ArrayExpression'].includes(userOf(node)?.type ?? '')
  const { callee } = passed.call
  if (callee.type === 'MemberExpression') return !callee.computed && callee.property.name === 'register'
  return stringOf(passed.call.arguments[0]) !== undefined
}

/** Whether nothing can change the object in a const: it is not exported, and goes only into literals and to `on` or `$`. */
function isUntouched(binding: Binding): boolean {
  const isExported = binding.declaration.parent?.parent?.type === 'ExportNamedDeclaration'
  return entry(untouched, binding, () => !isExported && binding.references.every(isQuiet))
}

/** The list in `for (const name of [...])`. */
function listLoopedBy({ kind, id, declaration }: Binding): Node | undefined {
  const loop = kind === 'const' && id.parent === declaration ? declaration.parent?.parent : undefined
  const list = loop?.type === 'ForOfStatement' ? uncast(loop.right) : undefined
  return list?.type === 'ArrayExpression' ? list : undefined
}

/** Reads literals, and the top-level consts of the same file that hold them. */
export function spell(module: Module, expression: Node | null | undefined, budget = { parts: MAX_PARTS }): Spelled {
  if (!expression || budget.parts-- <= 0) return UNKNOWN
  const node = uncast(expression)
  const inner = (part: Node | null | undefined): Spelled => spell(module, part, budget)
  switch (node.type) {
    case 'Literal':
      if ('regex' in node) return { kind: 'regexp', ...node.regex }
      return typeof node.value === 'bigint' ? UNKNOWN : { kind: 'scalar', value: node.value }
    case 'TemplateLiteral': {
      const value = stringOf(node)
      return value === undefined ? UNKNOWN : { kind: 'scalar', value }
    }
    case 'ArrayExpression':
      return { kind: 'list', items: node.elements.map(inner) }
    case 'ObjectExpression': {
      const fields = node.properties.map(property =>
        property.type === 'Property'
          ? { key: keyOf(property), isSpread: false, value: inner(property.value) }
          : { key: undefined, isSpread: true, value: UNKNOWN },
      )
      return { kind: 'object', fields }
    }
    case 'Identifier': {
      const binding = module.scopes.bindingOf(node)
      const looped = binding && listLoopedBy(binding)
      if (looped) return inner(looped)
      const value = binding?.isTopLevel ? inner(initializerOf(binding)) : UNKNOWN
      const isMutable = value.kind !== 'scalar' && value.kind !== 'unknown'
      return isMutable && !isUntouched(binding as Binding) ? UNKNOWN : value
    }
    default:
      return UNKNOWN
  }
}

export const fieldOf = (spelled: Spelled | undefined, key: string): Spelled | undefined =>
  spelled?.kind === 'object' ? spelled.fields.findLast(field => field.key === key)?.value : undefined

/** The strings that a matcher's value accepts. Nothing when the source does not spell them all. */
export function stringsOf(spelled: Spelled | undefined): string[] | undefined {
  if (spelled?.kind === 'scalar') return typeof spelled.value === 'string' ? [spelled.value] : undefined
  const items = spelled?.kind === 'list' ? spelled.items.map(stringsOf) : [undefined]
  return items.every(item => item !== undefined) ? items.flat() : undefined
}

const quote = (text: string): string =>
  JSON.stringify(text).replace(/[^ -~]/g, character => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`)

const WORD = /^(?!(true|false|null|undefined)$)[a-zA-Z_$*][\w$*:@-]*$/

function printField(key: string, value: Spelled): string {
  if (value.kind !== 'object') return `${key}=${printMatcher(value)}`
  const [only, ...others] = value.fields
  const isPath = only?.key !== undefined && only.value.kind === 'object' && others.length === 0
  return isPath ? printField(`${key}.${printKey(only.key)}`, only.value) : `${key} has ${printMatcher(value)}`
}

const printKey = (key: string | undefined): string =>
  key === undefined ? '?' : /^[a-z_$][\w$-]*$/i.test(key) ? key : quote(key)

/** A matcher as validate shows it: `{tool=Edit|Write, props has {isRunning=true}}`. */
export function printMatcher(spelled: Spelled): string {
  switch (spelled.kind) {
    case 'unknown':
      return '?'
    case 'scalar':
      return typeof spelled.value !== 'string' || WORD.test(spelled.value)
        ? String(spelled.value)
        : quote(spelled.value)
    case 'regexp':
      return `/${quote(spelled.pattern)}/${spelled.flags}`
    case 'list':
      return spelled.items.map(printMatcher).join('|')
    case 'object': {
      const fields = spelled.fields.map(({ key, isSpread, value }) =>
        isSpread ? '...?' : printField(printKey(key), value),
      )
      return `{${fields.join(', ')}}`
    }
  }
}
