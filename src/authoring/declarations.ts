import fs from 'node:fs'
import path from 'node:path'
import manifest from '../../package.json' with { type: 'json' }
import { InputError } from '../base/errors.ts'
import { isFile, isFolder, readText, writeText } from '../plugin/files.ts'
import { holdsTests } from '../testing/discover.ts'
import { type Files, shippedFiles } from './shipped.ts'

/** Where Claude Code lays its own declarations, so that one tsconfig.json serves both. */
const TYPES_FOLDER = path.join('.claude-plugin', 'types')

/** Opens every file that a later run may replace. */
const STAMP = '// Written by tickover'

export const TYPED_FOLDERS = ['hooks', 'types', 'tests']

const TEST_FILES = ['test.ts', 'test.tsx', 'tickover.ts', 'tickover.tsx'].map(ending => `**/*.${ending}`)

export const COMPILER_OPTIONS = {
  target: 'es2022',
  lib: ['es2023'],
  module: 'esnext',
  moduleResolution: 'bundler',
  allowImportingTsExtensions: true,
  jsx: 'react',
  jsxFactory: 'h',
  jsxFragmentFactory: 'Fragment',
  strict: true,
  noUncheckedIndexedAccess: true,
  noEmit: true,
  skipLibCheck: true,
  typeRoots: ['.'],
  types: ['claude-code', 'claude-code-tools'],
}

/** Without these, `tsc` passes over JavaScript in silence. Its parameters have no types unless JSDoc gives them. */
export const JAVASCRIPT_OPTIONS = { allowJs: true, checkJs: true, noImplicitAny: false }

export interface Laid {
  /** Paths from the mod's folder. */
  readonly written: string[]
  /** Files in the types folder that someone else wrote. */
  readonly kept: string[]
}

const json = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`

/** Each package is one index.d.ts, which Claude Code replaces whole when it lays its own. */
function declarations(typed: readonly string[]): Files {
  const shipped = [...shippedFiles('types')]
  const textOf = (prefix: string) => shipped.flatMap(([name, text]) => (name.startsWith(prefix) ? text : [])).join('\n')
  const include = typed.map(pattern => `../../${pattern}`)
  return new Map([
    [path.join('claude-code', 'index.d.ts'), textOf(`claude-code${path.sep}`)],
    [path.join('claude-code-tools', 'index.d.ts'), textOf('claude-code-tools.')],
    // TypeScript finds this one by its import's name, so it needs no entry in a tsconfig.json that Claude Code wrote.
    [path.join('tickover', 'testing', 'index.d.ts'), textOf('tickover-testing.')],
    ['tsconfig.json', json({ compilerOptions: COMPILER_OPTIONS, include })],
  ])
}

const holdsJavaScript = (folder: string): boolean =>
  isFolder(folder) &&
  fs.readdirSync(folder, { recursive: true, encoding: 'utf8' }).some(name => /\.[cm]?jsx?$/.test(name))

/** Lays the declarations in a mod's folder or a folder of tests, and a tsconfig.json if it has none. */
export function layDeclarations(dir: string): Laid {
  if (!isFolder(dir)) throw new InputError('no such folder', { file: dir })
  const isMod = isFile(path.join(dir, '.claude-plugin', 'plugin.json'))
  if (!isMod && !holdsTests(dir)) {
    throw new InputError('this is not a mod: it has no .claude-plugin/plugin.json, and no tests', { file: dir })
  }
  const laid: Laid = { written: [], kept: [] }
  const exists = (name: string) => fs.existsSync(path.join(dir, name))
  const write = (name: string, text: string) => {
    writeText(path.join(dir, name), text)
    laid.written.push(name)
  }

  for (const [inFolder, text] of declarations(isMod ? TYPED_FOLDERS : TEST_FILES)) {
    const name = path.join(TYPES_FOLDER, inFolder)
    if (exists(name) && !readText(path.join(dir, name)).startsWith(STAMP)) laid.kept.push(name)
    else write(name, `${STAMP} ${manifest.version}. \`tickover types\` replaces this file.\n${text}`)
  }
  const ignoreFile = path.join(TYPES_FOLDER, '.gitignore')
  if (!exists(ignoreFile)) write(ignoreFile, '*\n')
  if (!exists('tsconfig.json') && !exists('jsconfig.json')) {
    const compilerOptions = isMod && holdsJavaScript(path.join(dir, 'hooks')) ? JAVASCRIPT_OPTIONS : undefined
    write('tsconfig.json', json({ extends: './.claude-plugin/types/tsconfig.json', compilerOptions }))
  }
  return laid
}
