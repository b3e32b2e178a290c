import type * as v from 'valibot'
import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument } from 'yaml'
import { InputError, messageOf, type Position } from './errors.ts'
import { type FieldPath, formatMistake, type Mistake, type Outline, parseBySchema, schemaAt } from './schema.ts'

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

/** valibot takes a list for an object whose fields are numbers. A person who wrote one meant something else. */
function misplacedList(value: unknown, schema: Outline | undefined, path: FieldPath): FieldPath | undefined {
  if (typeof value !== 'object' || value === null || !schema) return undefined
  if (Array.isArray(value) && (schema.entries || schema.type === 'record')) return path
  const paths = Object.entries(value).map(([key, item]) => misplacedList(item, schemaAt(schema, key), [...path, key]))
  return paths.find(found => found !== undefined)
}

/** Reads YAML, of which JSON is a part. Throws an `InputError` at the first mistake. */
export function parseYaml<Schema extends v.GenericSchema>(
  text: string,
  file: string,
  schema: Schema,
): { value: v.InferOutput<Schema>; locate(path: FieldPath): Position } {
  // Read as no fields at all, a scenario would pass with every expectation gone.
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
      isSecond ? 'a file holds one document; remove this ---' : `invalid YAML or JSON: ${fault.message}`,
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
  const locate = (path: FieldPath) => positionAt(offsetOf(document, path))
  const errorFor = (mistake: Mistake) => new InputError(formatMistake(mistake), locate(mistake.path))
  const path = misplacedList(value, schema, [])
  if (path) throw errorFor({ path, message: 'expected an object, found a list' })
  return { value: parseBySchema(schema, value, errorFor), locate }
}
