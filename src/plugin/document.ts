import type * as v from 'valibot'
import { InputError, type Position } from '../base/errors.ts'
import { checkBySchema } from '../base/schema.ts'
import { readUtf8 } from './files.ts'
import { type JsonObject, type JsonPath, parseJsonObject, positionOfField } from './json.ts'

/** Something to say about a file. `path` names the field that it concerns. */
export interface Finding {
  readonly path: string
  readonly message: string
  readonly position?: Position
  /** For those that `check` weighs differently. */
  readonly code?: 'undeclared-state' | 'never-raised' | undefined
}

/** A JSON file of a plugin, and what has been found in it. */
export class Document {
  readonly errors: Finding[] = []
  readonly warnings: Finding[] = []
  readonly notes: string[] = []
  /** Absent when the file cannot be read as a JSON object. */
  readonly json: JsonObject | undefined
  #text = ''

  constructor(
    readonly file: string,
    readonly type: 'plugin' | 'hooks' | 'marketplace',
  ) {
    this.json = this.attempt('json', () => {
      // Claude Code takes a byte order mark in a manifest, and refuses it in hooks.json.
      this.#text = readUtf8(file, { keepsBom: type === 'hooks' })
      return parseJsonObject(this.#text, file)
    })
  }

  positionOf(field: JsonPath): Position {
    return positionOfField(this.#text, this.file, field)
  }

  error(field: JsonPath, message: string): void {
    this.errors.push({ path: field.join('.') || 'root', message, position: this.positionOf(field) })
  }

  warn(field: JsonPath, message: string): void {
    this.warnings.push({ path: field.join('.'), message })
  }

  /** Runs a step, and records the bad input that stops it under `path`: as an error, unless told where. */
  attempt<T>(path: string, step: () => T, findings = this.errors): T | undefined {
    try {
      return step()
    } catch (error) {
      if (!(error instanceof InputError)) throw error
      findings.push({ path, message: error.reason, position: error.position })
      return undefined
    }
  }

  /** The content, if it has the schema's shape. Each way in which it does not is an error. */
  parse<Schema extends v.GenericSchema>(schema: Schema): v.InferOutput<Schema> | undefined {
    if (!this.json) return undefined
    const { output, mistakes } = checkBySchema(schema, this.json)
    for (const { path, message } of mistakes) this.error(path, message)
    return mistakes.length === 0 ? output : undefined
  }

  throwFirstError(): void {
    const [first] = this.errors
    if (!first) return
    const isField = !['json', 'root'].includes(first.path) && first.position?.file === this.file
    throw new InputError(isField ? `${first.path}: ${first.message}` : first.message, first.position)
  }
}
