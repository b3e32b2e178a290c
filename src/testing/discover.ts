import fs from 'node:fs'
import path from 'node:path'
import { InputError } from '../base/errors.ts'

export interface TestFile {
  readonly file: string
  /** The mod under test. A file outside every mod has none, and names the mods that it wants. */
  readonly modDir: string | undefined
}

export interface Shard {
  /** From 1. */
  readonly index: number
  readonly count: number
}

/** Claude Code passes over `*.tickover.ts`, so a mod can hold tests that it could not run. */
export const TEST_NAME = /\.(test|tickover)\.tsx?$/

const isIgnored = (name: string): boolean => name.startsWith('.') || name === 'node_modules'

const isMod = (dir: string): boolean =>
  ['.claude-plugin/plugin.json', 'hooks/hooks.json'].some(marker => fs.existsSync(path.join(dir, marker)))

function modAround(dir: string): string | undefined {
  if (isMod(dir)) return dir
  return path.dirname(dir) === dir ? undefined : modAround(path.dirname(dir))
}

/** As in Claude Code, the outermost mod owns every test beneath it, even those of a mod that it keeps as a fixture. */
function* walk(dir: string, outerMod: string | undefined): Generator<TestFile> {
  const modDir = outerMod ?? (isMod(dir) ? dir : undefined)
  for (const entry of fs.readdirSync(dir, { withFileTypes: true })) {
    const file = path.join(dir, entry.name)
    if (isIgnored(entry.name)) continue
    if (entry.isDirectory()) yield* walk(file, modDir)
    else if (entry.isFile() && TEST_NAME.test(entry.name)) yield { file, modDir }
  }
}

export const holdsTests = (dir: string): boolean => !walk(dir, undefined).next().done

function filesOf(target: string): TestFile[] {
  if (!fs.existsSync(target)) throw new InputError(`${target}: there is no such file or folder`)
  const real = fs.realpathSync(target)
  if (fs.statSync(real).isFile()) {
    if (!TEST_NAME.test(real))
      throw new InputError(`${target}: a test file's name ends in .test.ts or .test.tsx, or .tickover.ts`)
    return [{ file: real, modDir: modAround(path.dirname(real)) }]
  }
  const found = [...walk(real, modAround(real))]
  if (found.length === 0) throw new InputError(`${target}: there is no *.test.ts or *.test.tsx file under it`)
  return found.sort((a, b) => (a.file < b.file ? -1 : 1))
}

/** The test files of some folders and files, each once, in an order that every machine agrees on. */
export function discover(targets: readonly string[], shard: Shard = { index: 1, count: 1 }): TestFile[] {
  const byPath = new Map(targets.flatMap(filesOf).map(found => [found.file, found]))
  return [...byPath.values()].filter((_, place) => place % shard.count === shard.index - 1)
}

export function parseShard(text: string): Shard {
  const [, index = 0, count = 0] = (/^(\d+)\/(\d+)$/.exec(text) ?? []).map(Number)
  if (index < 1 || index > count) throw new InputError(`--shard ${text}: write I/N with I from 1 to N, such as 2/3`)
  return { index, count }
}
