// This file runs on both sides: a constructor throws for some mistakes, and the tree rules refuse the rest.
import { type PropKind, TREE_LIMITS } from './elements.ts'

const { cells } = TREE_LIMITS

const isText = (value: unknown): value is string => typeof value === 'string'
const spells = (pattern: RegExp, value: unknown): boolean => isText(value) && pattern.test(value)
const isWithin = (low: number, value: unknown): boolean => typeof value === 'number' && value >= low && value <= cells
const isOption = (option: { value?: unknown; label?: unknown } | undefined): boolean =>
  isText(option?.value) && isText(option.label ?? '')

const KINDS: Record<PropKind & string, [expected: string, fits: (value: unknown) => boolean]> = {
  any: ['', () => true],
  boolean: ['true or false', value => typeof value === 'boolean'],
  color: ['a color: a theme key, a name or hex', value => spells(/^[\w#(),.% -]{1,64}$/, value)],
  count: ['a whole number from 1', value => Number.isSafeInteger(value) && (value as number) >= 1],
  hotkey: ['one digit, lowercase letter or punctuation mark', value => spells(/^[!-@[-~]$/, value)],
  name: ['a string that is not empty', value => isText(value) && value !== ''],
  number: ['a number', value => typeof value === 'number'],
  offset: [`a number from -${cells} to ${cells}`, value => isWithin(-cells, value)],
  options: [
    'a list of one or more { value, label? }, both strings',
    value => Array.isArray(value) && value.length > 0 && value.every(isOption),
  ],
  size: [`a number from 0 to ${cells}, or a whole percentage`, value => isWithin(0, value) || spells(/^\d+%$/, value)],
  space: [
    'a number of cells, or one of xs, sm, md, lg, xl',
    value => isWithin(-cells, value) || spells(/^(xs|sm|md|lg|xl)$/, value),
  ],
  text: ['a string', isText],
  texts: ['a list of strings', value => Array.isArray(value) && value.every(isText)],
}

/** What a prop of this kind should have been, or nothing when `value` will do. */
export function expectedOf(kind: PropKind, value: unknown): string | undefined {
  if (typeof kind === 'string') return KINDS[kind][1](value) ? undefined : KINDS[kind][0]
  return kind.includes(value) ? undefined : `${kind.map(choice => JSON.stringify(choice)).join(', ')} or left out`
}
