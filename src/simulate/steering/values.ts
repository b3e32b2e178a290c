// Believable values, from a name, a hint or a JSON schema.
import path from 'node:path'
import { isRecord } from '../../api/checks.ts'
import { PROJECT_ROOT, REPO } from '../../virtual/project/files.ts'
import { textsMatching, zip } from './patterns.ts'

export const FREE_TEXT = 'check the totals'

const BY_NAME: readonly (readonly [RegExp, string])[] = [
  [/url|link|endpoint|webhook|uri\b/i, REPO.url],
  [/dir|folder|cwd/i, PROJECT_ROOT],
  [/file|path/i, path.join(PROJECT_ROOT, 'README.md')],
  [/hh:mm|^(at|time)$/i, '17:30'],
  [/date|yyyy/i, '2026-01-06'],
  [/duration|interval|every|delay/i, '5m'],
  [/^(n|#|id|pr|ms)$|num|count|index|min(ute)?s?\b|sec(ond)?s?\b|hours|days|limit|percent|amount|usd|size/i, '1'],
  [/branch|ref\b/i, 'main'],
  [/repo/i, `${REPO.owner}/${REPO.name}`],
  [/model/i, 'haiku'],
  [/command|cmd/i, 'npm test'],
  [/name|key|token|tag|label|id$/i, 'totals'],
]

export const textFor = (name: string): string => BY_NAME.find(([pattern]) => pattern.test(name))?.[1] ?? FREE_TEXT

const PLACEHOLDER =
  /^(text|message|msg|note|prompt|question|query|task|topic|title|name|path|file|url|minutes|seconds|n|id)$/

/** The arguments that a hint such as `[add <text> | rm <n> | clear]` allows, each choice once. */
export function argumentsFor(hint: string): string[] {
  const tokens = hint.slice(0, 300).match(/<[^<>|]*>|[[\]<>()|]|[^\s[\]<>()|]+/g) ?? []
  function choices(): string[] {
    const found: string[] = []
    let parts: string[][] = []
    for (let token = tokens.shift(); token && !/^[\]>)]$/.test(token); token = tokens.shift()) {
      const word = token.replace(/(\.{3}|…|,)$/, '')
      if (/^[|·/]$/.test(token)) {
        found.push(...zip(parts, ' '))
        parts = []
      } else if (/^[[<(]$/.test(token)) parts.push(choices())
      else if (/^<|^[A-Z_]+$/.test(word) || PLACEHOLDER.test(word)) parts.push([textFor(word.replace(/[<>]/g, ''))])
      else parts.push([word])
    }
    return [...found, ...zip(parts, ' ')]
  }
  return [...new Set(choices().map(text => text.trim()))].filter(Boolean)
}

const DEEPEST = 5
const MOST_ITEMS = 10

/** A value that fits a schema. Variant 0 has only what is required; later ones have every field, and take each choice in turn. */
export function valueFor(schema: unknown, variant: number, name = '', depth = 0): unknown {
  if (!isRecord(schema) || depth > DEEPEST) return textFor(name)
  const pick = (list: unknown): unknown => (Array.isArray(list) ? list[variant % list.length] : undefined)
  const bound = (key: string, otherwise: number): number => (typeof schema[key] === 'number' ? schema[key] : otherwise)
  const given = schema.const ?? pick(schema.enum) ?? pick(schema.examples)
  if (given !== undefined) return given
  const branch = pick(schema.anyOf ?? schema.oneOf)
  if (branch) return valueFor(branch, variant, name, depth + 1)

  switch ([schema.type].flat()[0] ?? (schema.properties ? 'object' : 'string')) {
    case 'object': {
      const required = [schema.required].flat()
      const fields = Object.entries(Object(schema.properties)).filter(([key]) => variant > 0 || required.includes(key))
      return Object.fromEntries(fields.map(([key, field]) => [key, valueFor(field, variant, key, depth + 1)]))
    }
    case 'array': {
      const length = Math.min(Math.max(bound('minItems', 0), 2), bound('maxItems', MOST_ITEMS), MOST_ITEMS)
      return Array.from({ length }, (_, index) => valueFor(schema.items, variant + index, name, depth + 1))
    }
    case 'boolean':
      return variant % 2 === 1
    case 'null':
      return null
    case 'integer':
    case 'number':
      return Math.min(Math.max(1, bound('minimum', bound('exclusiveMinimum', 0) + 1)), bound('maximum', Infinity))
    default: {
      if (typeof schema.pattern === 'string') return pick(textsMatching(schema.pattern)) ?? ''
      if (schema.format === 'date-time') return '2026-01-06T09:00:00Z'
      const text = typeof schema.default === 'string' ? schema.default : textFor(String(schema.format ?? name))
      return text.padEnd(Math.min(bound('minLength', 0), 1000), 'x').slice(0, bound('maxLength', Infinity))
    }
  }
}
