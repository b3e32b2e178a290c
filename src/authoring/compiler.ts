// TypeScript's native compiler, which runs as a process of its own. Import this file lazily.
import path from 'node:path'
import { createFileSystemLayer } from 'typescript/fs'
import { API, type Program } from 'typescript/sync'
import { InputError, messageOf } from '../base/errors.ts'
import { COMPILER_OPTIONS } from './declarations.ts'
import { shippedFolder } from './shipped.ts'

export const API_TYPES = shippedFolder('types')

interface Input {
  readonly root: string
  /** Absolute paths. */
  readonly files: readonly string[]
  /** Globs, from the root. */
  readonly include?: readonly string[]
  readonly options?: object
  /** Texts to read in place of the files at these paths. */
  readonly texts?: ReadonlyMap<string, string>
}

function startCompiler(cwd: string): API {
  try {
    return new API({ cwd })
  } catch (error) {
    const advice = "install tickover again, with npm's optional packages"
    throw new InputError(`TypeScript's compiler did not start; ${advice}. ${messageOf(error)}`)
  }
}

/** Compiles a mod's files against the declarations that tickover ships, whatever its own tsconfig.json says. */
export function withProgram<T>({ root, files, include = [], options, texts }: Input, use: (program: Program) => T): T {
  const api = startCompiler(root)
  try {
    const compilerOptions = { ...COMPILER_OPTIONS, typeRoots: [], types: [], ...options }
    const config = api.parseJsonConfigFileContent(
      { compilerOptions, files, include: [path.join(API_TYPES, '**', '*.d.ts'), ...include] },
      { configDirectory: root },
    )
    const { operation } = api.createSnapshot({
      createPrograms: [{ rootFiles: config.fileNames, compilerOptions: config.options }],
      fileSystem: createFileSystemLayer([...(texts ?? [])]),
    })
    return use(operation.createdPrograms[0])
  } finally {
    api.close()
  }
}
