import fs from 'node:fs'
import path from 'node:path'
import { InputError, type Position } from '../base/errors.ts'
import { entry } from '../base/maps.ts'
import { isFile, isInside, readUtf8 } from './files.ts'
import { LANGUAGES, languageOf, parseSource, type Source } from './source.ts'

const SUFFIXES = Object.keys(LANGUAGES).join(', ')

/** The modules of one plugin's folder. Programs that are linked from the same `Sources` parse and compile a file once. */
export class Sources {
  readonly root: string
  readonly #edits: ReadonlyMap<string, string>
  readonly #parsed = new Map<string, Source>()
  #realRoot: string | undefined

  /** `edits` holds, by absolute path, texts that stand in for what is on disk. */
  constructor(root: string, edits: ReadonlyMap<string, string> = new Map()) {
    this.root = path.resolve(root)
    this.#edits = edits
  }

  has(file: string): boolean {
    return this.#edits.has(file) || isFile(file)
  }

  read(file: string): Source {
    const language = languageOf(file)
    if (!language) throw new InputError(`a module's name ends in one of ${SUFFIXES}`, { file })
    return entry(this.#parsed, file, () => parseSource(file, this.#edits.get(file) ?? readUtf8(file), language))
  }

  /** Reads a file that another one names, as `spelled`, at `place`. */
  follow(file: string, spelled: string, place: () => Position): Source {
    const fault = this.#faultOf(file)
    if (fault) throw new InputError(`"${spelled}" ${fault}`, place())
    return this.read(file)
  }

  #faultOf(file: string): string | undefined {
    if (!isInside(this.root, file)) return "is outside the plugin's folder; copy the file into it"
    if (!this.has(file)) return `names no file (looked for ${file})`
    if (!languageOf(file)) return `is not a module (${SUFFIXES}); export its content from one`
    this.#realRoot ??= fs.realpathSync.native(this.root)
    if (this.#edits.has(file) || isInside(this.#realRoot, fs.realpathSync.native(file))) return undefined
    return "is a link that leads outside the plugin's folder; copy the file into it"
  }
}
