import path from 'node:path'
import { InputError } from '../base/errors.ts'
import type { Node } from './ast.ts'
import { suggestion } from './nearest.ts'
import type { Binding } from './scope.ts'
import { type Imported, LANGUAGES, type Source } from './source.ts'
import type { Sources } from './sources.ts'

export const MAX_MODULES = 1000
const MAX_PROGRAM_CHARACTERS = 32 * 1024 * 1024

/** The modules that the engine provides, each with the names that it exports. */
export type Builtins = Readonly<Record<string, readonly string[]>>

export interface Module extends Source {
  /** By specifier: the module, or the name of a built-in. */
  readonly dependencies: Map<string, Module | string>
}

/** An entry and all that it imports, parsed. */
export interface Graph {
  readonly entry: Module
  readonly modules: readonly Module[]
  readonly builtins: Builtins
  readonly hasCycle: boolean
}

/** Where an imported name really comes from. */
export type Origin =
  | { module: Module; binding: Binding }
  | { module: Module; expression: Node }
  | { namespace: Module | string }
  | { builtin: string; name: string }

const SUFFIXES = Object.keys(LANGUAGES)
const COMPILED_FROM: Readonly<Record<string, readonly string[]>> = {
  '.js': ['.ts', '.tsx'],
  '.jsx': ['.tsx'],
  '.mjs': ['.mts'],
  '.cjs': ['.cts'],
}

function candidatesFor(target: string): string[] {
  const suffix = path.extname(target)
  return [
    target,
    ...(COMPILED_FROM[suffix] ?? []).map(source => target.slice(0, -suffix.length) + source),
    ...SUFFIXES.map(added => target + added),
    ...SUFFIXES.map(added => path.join(target, `index${added}`)),
  ]
}

function resolve(sources: Sources, importer: Source, request: Source['requests'][number], builtins: Builtins) {
  const specifier = request.value
  if (!/^\.\.?(\/|$)/.test(specifier)) {
    const allowed = Object.keys(builtins)
      .map(name => `"${name}"`)
      .join(', ')
    const reason = `cannot import "${specifier}": a module imports only its plugin's files, by relative path, and ${allowed}`
    throw new InputError(reason, importer.at(request))
  }
  const target = path.resolve(path.dirname(importer.file), specifier)
  const namesFolder = /(^|\/)\.{0,2}$/.test(specifier)
  const candidates = candidatesFor(namesFolder ? path.join(target, 'index') : target)
  return candidates.find(file => sources.has(file)) ?? target
}

function checkForm(source: Source, isEntry: boolean): void {
  const [dynamic] = source.record.dynamicImports
  if (dynamic) throw new InputError('import() is not available; write a static import instead', source.at(dynamic))
  const { topLevelAwait, unportable } = source.scopes
  if (unportable && (unportable.type === 'Decorator' || source.language !== 'js')) {
    const [syntax, instead] = unportable.type === 'Decorator' ? ['a decorator', 'a call'] : ['using', 'try and finally']
    throw new InputError(`${syntax} is not available in a mod; write ${instead} instead`, source.at(unportable))
  }
  if (topLevelAwait && !isEntry) {
    const reason = 'only the entry module may await at its top level; move this await into a function'
    throw new InputError(reason, source.at(topLevelAwait))
  }
}

/** Follows an entry's imports. Throws at the first that cannot be loaded. */
export function readGraph(sources: Sources, entry: Source, builtins: Builtins): Graph {
  const modules = new Map<string, Module>()
  const open = new Set<Module>()
  let characters = 0
  let hasCycle = false

  function add(source: Source): Module {
    characters += source.text.length
    if (modules.size === MAX_MODULES || characters > MAX_PROGRAM_CHARACTERS) {
      const reason = `with this file the plugin passes the limit of ${MAX_MODULES} modules or 32 MiB of source`
      throw new InputError(reason, { file: source.file })
    }
    checkForm(source, source === entry)
    const module: Module = { ...source, dependencies: new Map() }
    modules.set(module.file, module)
    open.add(module)
    for (const request of source.requests) {
      if (Object.hasOwn(builtins, request.value)) {
        module.dependencies.set(request.value, request.value)
        continue
      }
      const file = resolve(sources, source, request, builtins)
      const dependency = modules.get(file) ?? add(sources.follow(file, request.value, () => source.at(request)))
      hasCycle ||= open.has(dependency)
      module.dependencies.set(request.value, dependency)
    }
    open.delete(module)
    return module
  }

  return { entry: add(entry), modules: [...modules.values()], builtins, hasCycle }
}

function originOfExport(module: Module, name: string, seen: Set<string>): Origin | undefined {
  const key = `${name}\0${module.file}`
  if (seen.has(key)) return undefined
  seen.add(key)
  const exported = module.exports.get(name)
  if (exported) {
    if ('imported' in exported) return originOfImport(module, exported.imported, seen)
    return 'binding' in exported ? originOf(module, exported.binding, seen) : { module, ...exported }
  }
  if (name === 'default') return undefined
  // A built-in's names are not known here, so it is the last resort.
  const origins = module.stars.flatMap(specifier => originOfImport(module, { specifier, name }, seen) ?? [])
  return origins.find(origin => !('builtin' in origin)) ?? origins[0]
}

/** Follows an import through any re-exports. Gives nothing when no module exports the name. */
export function originOfImport(
  module: Module,
  { specifier, name }: Omit<Imported, 'node'>,
  seen = new Set<string>(),
): Origin | undefined {
  const target = module.dependencies.get(specifier) as Module | string
  if (name === '*') return { namespace: target }
  return typeof target === 'string' ? { builtin: target, name } : originOfExport(target, name, seen)
}

/** Where a binding of a module is declared: there, or in the module that it is imported from. */
export function originOf(module: Module, binding: Binding, seen = new Set<string>()): Origin | undefined {
  const imported = module.imports.get(binding)
  return imported ? originOfImport(module, imported, seen) : { module, binding }
}

/** The names that a module's `export *` statements give it, each with the specifier to read it from. */
export function starredNames(module: Module): Map<string, string> {
  const names = new Map<string, string>()
  const seen = new Set([module])
  function collect(from: Module | string | undefined, specifier: string): void {
    if (typeof from !== 'object' || seen.has(from)) return
    seen.add(from)
    for (const name of from.exports.keys()) {
      if (name !== 'default' && !module.exports.has(name) && !names.has(name)) names.set(name, specifier)
    }
    for (const star of from.stars) collect(from.dependencies.get(star), specifier)
  }
  for (const specifier of module.stars) collect(module.dependencies.get(specifier), specifier)
  return names
}

/** Every imported name that its module does not export. */
export function missingImports({ modules, builtins }: Graph): { module: Module; node: Node; message: string }[] {
  return modules.flatMap(module => {
    const reexports = [...module.exports.values()].flatMap(entry => ('imported' in entry ? entry.imported : []))
    return [...module.imports.values(), ...reexports].flatMap(({ specifier, name, node }) => {
      const origin = originOfImport(module, { specifier, name })
      if (origin && (!('builtin' in origin) || builtins[origin.builtin]?.includes(origin.name))) return []
      const target = module.dependencies.get(specifier) as Module | string
      const known = typeof target === 'string' ? (builtins[target] ?? []) : [...target.exports.keys()]
      const only = typeof target === 'string' ? `, only ${known.join(', ')}` : ''
      const mayBeType = module.language.startsWith('ts') && /^[A-Z]/.test(name)
      const hint = mayBeType ? '; if it is a type, write `type` before it' : suggestion(name, known) || only
      return { module, node, message: `"${specifier}" exports no "${name}"${hint}` }
    })
  })
}
