import * as v from 'valibot'
import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument } from 'yaml'
import { InputError, messageOf, type Position } from '../../base/errors.ts'
import { readExactText } from '../../plugin/files.ts'
import type { FieldPath, Locate } from './check.ts'
import { Scenario } from './schema.ts'

/** The YAML parser takes about a second for this much. */
const MAX_LENGTH = 2 ** 20

export interface ScenarioFile {
  readonly scenario: Scenario
  readonly locate: Locate
}

/** Where a field's name stands; for one that is absent, the nearest around it. */
function offsetOf(document: Document, path: FieldPath): number {
  let node: unknown = document.contents
  let offset = isNode(node) ? (node.range?.[0] ?? 0) : 0
  for (const step of path) {
    const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && `${key.value}` === `${step}`) : undefined
    node = isSeq(node) ? node.items[Number(step)] : pair?.value
    const marker = pair?.key ?? node
    if (isNode(marker)) offset = marker.range?.[0] ?? offset
  }
  return offset
}

const KINDS: Readonly<Record<string, string>> = {
  Object: 'fields',
  Array: 'a list',
  string: 'text',
  number: 'a number',
  boolean: 'true or false',
  null: 'nothing',
}

function describe({ expected, received, input, type }: v.BaseIssue<unknown>): string {
  if (expected === 'never') return 'there is no such field'
  if (received === 'undefined') return 'this field is required'
  const isUnquoted = type === 'string' && (typeof input === 'number' || typeof input === 'boolean')
  const advice = isUnquoted ? '; put it in quotes' : ''
  return `expected ${KINDS[expected ?? ''] ?? expected}, found ${KINDS[received] ?? received}${advice}`
}

/** The parts of a valibot schema that lead to others. */
interface SchemaOutline {
  readonly type: string
  readonly wrapped?: SchemaOutline
  readonly item?: SchemaOutline
  readonly value?: SchemaOutline
  readonly options?: readonly SchemaOutline[]
  readonly entries?: Readonly<Record<string, SchemaOutline>>
}

const ROOT = Scenario as object as SchemaOutline

const bare = (shape?: SchemaOutline): SchemaOutline | undefined =>
  shape?.wrapped ? bare(shape.wrapped) : (shape?.options?.find(option => option.entries) ?? shape)

const inside = (shape: SchemaOutline | undefined, step: string | number): SchemaOutline | undefined =>
  bare(shape?.entries?.[step] ?? shape?.item ?? shape?.value)

/** valibot takes a list for an object whose fields are numbers. A person who wrote one meant something else. */
function strayList(value: unknown, shape: SchemaOutline | undefined, path: FieldPath): FieldPath | undefined {
  if (typeof value !== 'object' || value === null || !shape) return undefined
  if (Array.isArray(value) && (shape.entries || shape.type === 'record')) return path
  const strays = Object.entries(value).map(([key, item]) => strayList(item, inside(shape, key), [...path, key]))
  return strays.find(found => found !== undefined)
}

function mistakeIn(issues: readonly v.BaseIssue<unknown>[]): [path: FieldPath, message: string] {
  // A misspelt field is also a missing one, and the spelling is what to point at.
  const issue = issues.find(({ expected }) => expected === 'never') ?? issues[0]
  const path = (issue?.path ?? []).map(({ key }) => key as string | number)
  if (issue?.expected !== 'never') return [path, issue?.message ?? '']
  const allowed = Object.keys(path.slice(0, -1).reduce(inside, ROOT)?.entries ?? {})
  return [path, `${issue.message}; use one of ${allowed.filter(name => name !== '$schema').join(', ')}`]
}

/** Reads YAML, of which JSON is a part. Throws an `InputError` at the first mistake. */
export function parseScenario(text: string, file: string): ScenarioFile {
  if (text.length > MAX_LENGTH)
    throw new InputError('a scenario may be 1 MiB at most; repeat events with every', { file })
  // Read as no fields at all, it would pass with every expectation gone.
  if (text.trim() === '') throw new InputError('the file is empty', { file })
  const lineCounter = new LineCounter()
  const positionAt = (offset: number): Position => {
    const { line, col } = lineCounter.linePos(offset)
    return { file, line, column: col }
  }
  const document = parseDocument(text.replace(/\r(?!\n)/g, '\n'), {
    lineCounter,
    prettyErrors: false,
    stringKeys: true,
    logLevel: 'error',
  })
  const [fault] = [...document.errors, ...document.warnings]
  if (fault) {
    const isSecond = fault.code === 'MULTIPLE_DOCS'
    throw new InputError(
      isSecond ? 'a file holds one scenario; remove this ---' : `invalid YAML or JSON: ${fault.message}`,
      positionAt(fault.pos[0]),
    )
  }

  let value: unknown
  try {
    // Values go on to mods as JSON, which an anchor that contains itself can never be.
    value = JSON.parse(JSON.stringify(document.toJS() ?? {}))
  } catch (error) {
    throw new InputError(messageOf(error).split('\n')[0] ?? '', { file })
  }
  const locate: Locate = path => positionAt(offsetOf(document, path))
  const refusal = (path: FieldPath, message: string): InputError =>
    new InputError(path.length > 0 ? `${path.join('.')}: ${message}` : message, locate(path))
  const stray = strayList(value, ROOT, [])
  if (stray) throw refusal(stray, 'expected fields, found a list')
  const result = v.safeParse(Scenario, value, { message: describe, abortPipeEarly: true })
  if (!result.success) throw refusal(...mistakeIn(result.issues))
  return { scenario: result.output, locate }
}

export const readScenario = (file: string): ScenarioFile => parseScenario(readExactText(file), file)
