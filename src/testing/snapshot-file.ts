import fs from 'node:fs'
import path from 'node:path'
import * as v from 'valibot'
import { parse, stringify } from 'yaml'
import { InputError } from '../base/errors.ts'
import { readText, writeText } from '../plugin/files.ts'

const Entries = v.map(v.string(), v.array(v.string()))

/** The snapshots of one test file: YAML, with a list of texts under each test's title. */
export class SnapshotFile {
  readonly #file: string
  readonly #entries = new Map<string, readonly string[]>()
  #hasChanged = false

  constructor(testFile: string) {
    this.#file = path.join(path.dirname(testFile), '__snapshots__', `${path.basename(testFile)}.snap`)
    if (!fs.existsSync(this.#file)) return
    const text = readText(this.#file)
    try {
      this.#entries = v.parse(Entries, parse(text, { mapAsMap: true }) ?? new Map())
    } catch {
      throw new InputError('this is not a file of snapshots: restore it, or delete it to take them anew', {
        file: this.#file,
      })
    }
  }

  get(title: string): readonly string[] {
    return this.#entries.get(title) ?? []
  }

  set(title: string, texts: readonly string[]): void {
    if (JSON.stringify(texts) === JSON.stringify(this.get(title))) return
    this.#hasChanged = true
    if (texts.length > 0) this.#entries.set(title, texts)
    else this.#entries.delete(title)
  }

  keepOnly(titles: readonly string[]): void {
    const kept = new Set(titles)
    for (const title of this.#entries.keys()) if (!kept.has(title)) this.set(title, [])
  }

  save(): void {
    if (!this.#hasChanged) return
    if (this.#entries.size === 0) fs.rmSync(this.#file)
    else writeText(this.#file, stringify(this.#entries, { lineWidth: 0, blockQuote: 'literal' }))
  }
}
