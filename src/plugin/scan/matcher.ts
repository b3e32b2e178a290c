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
const MAX_DEPTH = 12

const untouched = new WeakMap<Binding, boolean>()

/** Whether nothing can change the list or object in a const: it is not exported, and no member of it is touched. */
function isUntouched(binding: Binding): boolean {
  const isQuiet = (node: Node): boolean =>
    argumentOf(node) !== undefined || ['Property', 'ArrayExpression'].includes(userOf(node)?.type ?? '')
  const isExported = binding.declaration.parent?.parent?.type === 'ExportNamedDeclaration'
  const answer = untouched.get(binding) ?? (!isExported && binding.references.every(isQuiet))
  untouched.set(binding, answer)
  return answer
}

/** Reads literals, and the top-level consts of the same file that hold them. */
export function spell(module: Module, expression: Node | null | undefined, depth = 0): Spelled {
  if (!expression || depth > MAX_DEPTH) return UNKNOWN
  const node = uncast(expression)
  const inner = (part: Node | null | undefined): Spelled => spell(module, part, depth + 1)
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
      const value = binding?.isTopLevel ? inner(initializerOf(binding)) : UNKNOWN
      const isMutable = value.kind === 'list' || value.kind === 'object'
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

const WORD = /^(?!(true|false|null)$)(\*|[a-z_][\w.:/-]*)$/i

function printField(key: string, value: Spelled): string {
  if (value.kind !== 'object') return `${key}=${printMatcher(value)}`
  const [only, ...others] = value.fields
  const isPath = only?.key !== undefined && only.value.kind === 'object' && others.length === 0
  return isPath ? printField(`${key}.${printKey(only.key)}`, only.value) : `${key} has ${printMatcher(value)}`
}

const printKey = (key: string | undefined): string =>
  key === undefined ? '?' : /^[\w$-]+$/.test(key) ? key : quote(key)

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
