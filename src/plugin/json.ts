import type { ParseError } from 'jsonc-parser'
import { isRecord } from '../api/checks.ts'
import { InputError, messageOf, type Position } from '../base/errors.ts'
import { loadLazily, positionsIn } from './files.ts'

export type JsonObject = Record<string, unknown>
export type JsonPath = readonly (string | number)[]

// `JSON.parse` does not say where on every Node release, so a second parser finds the place once something is wrong.
const locator = (): typeof import('jsonc-parser') => loadLazily('jsonc-parser')

function explain(text: string, file: string): InputError | undefined {
  const at = positionsIn(file, text)
  if (text.startsWith('\uFEFF')) {
    return new InputError('the file starts with a byte order mark (BOM); save it as UTF-8 without one', at(0))
  }
  const errors: ParseError[] = []
  locator().parse(text, errors, { disallowComments: true })
  const [first] = errors
  if (!first) return undefined
  const code = locator().printParseErrorCode(first.error)
  const before = text.slice(0, first.offset).trimEnd()
  if (code === 'InvalidCommentToken') return new InputError('JSON has no comments; remove this one', at(first.offset))
  if (code === 'InvalidSymbol' && /['‘“”]/.test(text.charAt(first.offset))) {
    return new InputError('JSON takes straight double quotes (") around a name or a text', at(first.offset))
  }
  if (before.endsWith(',') && /[\]}]/.test(text.charAt(first.offset))) {
    return new InputError('JSON allows no comma after the last item; remove this one', at(before.length - 1))
  }
  return new InputError(`invalid JSON: ${code.replace(/\B[A-Z]/g, ' $&').toLowerCase()}`, at(first.offset))
}

/** Strict JSON that holds an object. */
export function parseJsonObject(text: string, file: string): JsonObject {
  let value: unknown
  try {
    value = JSON.parse(text)
  } catch (error) {
    throw explain(text, file) ?? new InputError(`invalid JSON: ${messageOf(error)}`, { file })
  }
  if (!isRecord(value)) throw new InputError('expected a JSON object, such as {}', { file })
  return value
}

/** Where a field stands in a JSON text; for a field that is absent, the nearest one around it. */
export function positionOfField(text: string, file: string, field: JsonPath): Position {
  const tree = locator().parseTree(text)
  for (let length = field.length; tree && length > 0; length--) {
    const node = locator().findNodeAtLocation(tree, field.slice(0, length))
    if (node) return positionsIn(file, text)(node.offset)
  }
  return { file }
}
