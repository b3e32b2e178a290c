import fs from 'node:fs'
import path from 'node:path'
import { InputError, type Position } from '../base/errors.ts'
import { entry } from '../base/maps.ts'
import { isFile, isInside, readUtf8 } from './files.ts'
import { LANGUAGES, languageOf, parseSource, type Source } from './source.ts'

const SUFFIXES = Object.keys(LANGUAGES).join(', ')

/** All that a compilation learnt from the disk. */
export interface Seen {
  /** By absolute path. */
  readonly texts: Readonly<Record<string, string>>
  /** Files that an import would have taken, had they been there. */
  readonly missing: readonly string[]
}

/** The modules of one plugin's folder. Programs that are linked from the same `Sources` parse and compile a file once. */
export class Sources {
  readonly root: string
  readonly #edits: ReadonlyMap<string, string>
  readonly #parsed = new Map<string, Source>()
  readonly #missing = new Set<string>()
  #realRoot: string | undefined

  /** `edits` holds, by absolute path, texts that stand in for what is on disk. */
  constructor(root: string, edits: ReadonlyMap<string, string> = new Map()) {
    this.root = path.resolve(root)
    this.#edits = edits
  }

  has(file: string): boolean {
    const isThere = this.#edits.has(file) || isFile(file)
    if (!isThere) this.#missing.add(file)
    return isThere
  }

  get seen(): Seen {
    const texts = Object.fromEntries([...this.#parsed].map(([file, { text }]) => [file, text]))
    return { texts, missing: [...this.#missing] }
  }

  /** Whether a compilation would learn the same now. */
  isAsSeen({ texts, missing }: Seen): boolean {
    const isSame = ([file, text]: [string, string]): boolean => !this.#faultOf(file) && this.#textOf(file) === text
    return !missing.some(file => this.has(file)) && Object.entries(texts).every(isSame)
  }

  read(file: string): Source {
    const language = languageOf(file)
    if (!language) throw new InputError(`a module's name ends in one of ${SUFFIXES}`, { file })
    return entry(this.#parsed, file, () => parseSource(file, this.#textOf(file), language))
  }

  /** Reads a file that another one names, as `spelled`, at `place`. */
  follow(file: string, spelled: string, place: () => Position): Source {
    const fault = this.#faultOf(file)
    if (fault) throw new InputError(`"${spelled}" ${fault}`, place())
    return this.read(file)
  }

  #textOf(file: string): string {
    return this.#edits.get(file) ?? readUtf8(file)
  }

  #faultOf(file: string): string | undefined {
    if (!isInside(this.root, file)) return "is outside the plugin's folder; copy the file into it"
    if (!this.has(file)) return `names no file (looked for ${file})`
    if (!languageOf(file)) return `is not a module (${SUFFIXES}); export its content from one`
    if (this.#edits.has(file)) return undefined
    this.#realRoot ??= fs.realpathSync.native(this.root)
    if (isInside(this.#realRoot, fs.realpathSync.native(file))) return undefined
    return "is a link that leads outside the plugin's folder; copy the file into it"
  }
}

/** The modules as they once were, whatever has become of the folder. */
export class SavedSources extends Sources {
  readonly #texts: Seen['texts']

  constructor(root: string, { texts }: Seen) {
    super(root, new Map(Object.entries(texts)))
    this.#texts = texts
  }

  override has(file: string): boolean {
    return Object.hasOwn(this.#texts, file)
  }
}
