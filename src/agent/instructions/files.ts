// Finds and reads CLAUDE.md and its kin.

import path from 'node:path'
import type { InstructionFile, InstructionFileKind } from 'claude-code'
import ignore from 'ignore'
import { decodeText } from '../../base/decode.ts'
import { configFolder } from '../../base/home.ts'
import { LIMITS } from '../../base/limits.ts'
import { attempt } from '../../kernel/loop/sync-promise.ts'
import { foldersDownTo } from '../../nouns/fs-ancestors.ts'
import type { Context } from '../context.ts'
import { pathWithin, realPathOf } from '../permissions/paths.ts'
import { readRuleFor } from '../tools/read-rule.ts'
import { resolveNamedPath } from './at-paths.ts'

export interface FoundFile extends InstructionFile {
  /** Set for a rule that holds only once a file that fits one of them has been read. */
  readonly globs?: string[]
}

/** A file and what it imports make a chain of at most this many. */
const MAX_CHAIN = 5
const MAX_RULE_DEPTH = 8

interface Scope {
  readonly kind: InstructionFileKind
  /** Imports and rules must really lie in it, or a cloned repository could send any file to the model. */
  readonly within?: string
}

/** One search. It gives no file twice. */
class Search {
  readonly found: FoundFile[] = []
  readonly #seen = new Set<string>()

  constructor(private readonly context: Context) {}

  async addPersonal(): Promise<void> {
    const { world, cwd } = this.context
    const folder = configFolder(world.env, cwd, world.machine.home)
    await this.#add(path.join(folder, 'CLAUDE.md'), { kind: 'user' })
    await this.#addRules(path.join(folder, 'rules'), { kind: 'user' })
  }

  async addFolder(folder: string): Promise<void> {
    const { world, cwd } = this.context
    const outer = pathWithin(cwd, folder) === undefined ? folder : cwd
    const scope = { kind: 'project', within: (await realPathOf(world.files, outer)) ?? outer } as const
    await this.#add(path.join(folder, 'CLAUDE.md'), scope)
    await this.#add(path.join(folder, '.claude', 'CLAUDE.md'), scope)
    await this.#addRules(path.join(folder, '.claude', 'rules'), scope)
    await this.#add(path.join(folder, 'CLAUDE.local.md'), { ...scope, kind: 'local' })
  }

  async #addRules(folder: string, scope: Scope, depth = 0): Promise<void> {
    if (depth > MAX_RULE_DEPTH) return
    const entries = await attempt(() => this.context.world.files.list(folder)).recover(() => [])
    for (const { name, kind } of entries.toSorted((one, other) => (one.name < other.name ? -1 : 1))) {
      if (kind !== 'dir' && name.endsWith('.md')) await this.#add(path.join(folder, name), scope, [], true)
      else if (kind !== 'file') await this.#addRules(path.join(folder, name), scope, depth + 1)
    }
  }

  async #add(file: string, scope: Scope, importers: readonly FoundFile[] = [], isRule = false): Promise<void> {
    const { world, kernel } = this.context
    const [parent] = importers
    const text = await this.#read(file, scope.within)
    if (text === undefined) return
    const { parseInstructions } = await kernel.scheduler.track(import('./markdown.ts'))
    const { content, imports, paths } = parseInstructions(text)
    const globs = isRule ? paths : parent?.globs
    const found = { path: file, kind: scope.kind, content, ...(parent && { parent: parent.path }), globs }
    if (content.trim()) this.found.push(found)
    if (importers.length + 1 >= MAX_CHAIN) return
    for (const name of imports) {
      await this.#add(resolveNamedPath(name, path.dirname(file), world.machine.home), scope, [found, ...importers])
    }
  }

  async #read(file: string, within: string | undefined): Promise<string | undefined> {
    const { world, kernel } = this.context
    const facts = await attempt(() => world.files.stat(file)).recover(() => undefined)
    if (facts?.kind !== 'file') return undefined
    const real = (await realPathOf(world.files, file)) ?? file
    if (this.#seen.has(real)) return undefined
    this.#seen.add(real)
    if (within !== undefined && pathWithin(within, real) === undefined) {
      kernel.trace.emit('notice', { text: `${file} is not read as instructions, since it lies outside ${within}` })
      return undefined
    }
    if (await readRuleFor(this.context, file)) return undefined
    const bytes = await attempt(() => world.files.read(file, 0, Math.min(facts.size, LIMITS.bytes))).recover(
      () => undefined,
    )
    const text = bytes && decodeText(bytes)
    return text?.includes('\0') ? undefined : text
  }
}

/** What a conversation starts with: the person's files, then those from the root down to the working folder. */
export async function startingFiles(context: Context): Promise<FoundFile[]> {
  const search = new Search(context)
  await search.addPersonal()
  for (const folder of foldersDownTo(context.cwd)) await search.addFolder(folder)
  return search.found.filter(({ globs }) => !globs)
}

/** What holds for one file besides: the files of the folders between it and the working folder, and rules that name it. */
export async function filesFor(context: Context, file: string): Promise<FoundFile[]> {
  const { cwd } = context
  if (!pathWithin(cwd, file)) return []
  const search = new Search(context)
  const fits = (base: string, globs: string[]): boolean =>
    ignore()
      .add(globs)
      .ignores(pathWithin(base, file) ?? '')
  await search.addPersonal()
  const scoped = search.found.splice(0).filter(({ globs }) => globs && fits(cwd, globs))
  const nested = []
  for (const folder of foldersDownTo(path.dirname(file))) {
    await search.addFolder(folder)
    const found = search.found.splice(0)
    if (pathWithin(cwd, folder)) nested.push(...found.filter(({ globs }) => !globs))
    scoped.push(...found.filter(({ globs }) => globs && fits(folder, globs)))
  }
  return [...nested, ...scoped]
}
