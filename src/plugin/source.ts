import path from 'node:path'
import { type EcmaScriptModule, type OxcError, type Program as ProgramNode, parseSync } from 'oxc-parser'
import { InputError, type Position } from '../base/errors.ts'
import { isErased, type Node, nameOf, targetsOf } from './ast.ts'
import { refuseDeepNesting, withinStack } from './depth.ts'
import { positionsIn } from './files.ts'
import { analyze, type Binding, type Scopes } from './scope.ts'

export type Language = 'js' | 'jsx' | 'ts' | 'tsx'

/** Every suffix of a module, in the order in which an import that omits it tries them. */
export const LANGUAGES: Readonly<Record<string, Language>> = {
  '.ts': 'ts',
  '.tsx': 'tsx',
  '.js': 'js',
  '.jsx': 'jsx',
  '.mts': 'ts',
  '.mjs': 'js',
  '.cts': 'ts',
  '.cjs': 'js',
}

export const languageOf = (file: string): Language | undefined => LANGUAGES[path.extname(file)]

/** A name taken from another module. `*` is its whole namespace. */
export interface Imported {
  readonly specifier: string
  readonly name: string
  readonly node: Node
}

/** One parsed file. */
export interface Source {
  readonly file: string
  readonly text: string
  readonly language: Language
  readonly ast: ProgramNode
  readonly record: EcmaScriptModule
  readonly scopes: Scopes
  /** The string of each import and re-export that runs, in source order. */
  readonly requests: readonly (Node & { value: string })[]
  readonly imports: ReadonlyMap<Binding, Imported>
  /** By exported name: a binding, another module's name, or the expression of `export default`. */
  readonly exports: ReadonlyMap<string, Exported>
  /** The specifiers of `export * from`. */
  readonly stars: readonly string[]
  at(place: { start: number }): Position
}

type Exported = { binding: Binding } | { imported: Imported } | { expression: Node }

export function syntaxError({ message, helpMessage, labels }: OxcError, at: (offset: number) => Position): InputError {
  const label = message.includes('already been declared') ? labels.at(-1) : labels[0]
  return new InputError(helpMessage ? `${message} (${helpMessage})` : message, at(label?.start ?? 0))
}

function listLinks(ast: ProgramNode, scopes: Scopes): Pick<Source, 'requests' | 'imports' | 'exports' | 'stars'> {
  const requests: (Node & { value: string })[] = []
  const imports = new Map<Binding, Imported>()
  const exports = new Map<string, Exported>()
  const stars: string[] = []
  const exportLocal = (name: string, local: string): void => {
    const binding = scopes.topLevel.get(local)
    if (binding) exports.set(name, { binding })
  }

  for (const statement of ast.body) {
    if (isErased(statement)) continue
    if ('source' in statement && statement.source) requests.push(statement.source)
    if (statement.type === 'ImportDeclaration') {
      for (const node of statement.specifiers) {
        const whole = node.type === 'ImportDefaultSpecifier' ? 'default' : '*'
        const name = node.type === 'ImportSpecifier' ? nameOf(node.imported) : whole
        const binding = scopes.bindingOf(node.local)
        if (binding) imports.set(binding, { specifier: statement.source.value, name, node })
      }
    } else if (statement.type === 'ExportAllDeclaration') {
      const specifier = statement.source.value
      if (!statement.exported) stars.push(specifier)
      else exports.set(nameOf(statement.exported), { imported: { specifier, name: '*', node: statement } })
    } else if (statement.type === 'ExportDefaultDeclaration' && !isErased(statement.declaration)) {
      const { declaration } = statement
      const isDeclared = declaration.type === 'FunctionDeclaration' || declaration.type === 'ClassDeclaration'
      if (isDeclared && declaration.id) exportLocal('default', declaration.id.name)
      else exports.set('default', { expression: declaration })
    } else if (statement.type === 'ExportNamedDeclaration') {
      const { declaration, source } = statement
      const declarators = declaration?.type === 'VariableDeclaration' ? declaration.declarations : [declaration]
      for (const declarator of declarators) {
        if (!declarator || isErased(declarator)) continue
        let id = (declarator as { id: Node }).id
        while (id.type === 'TSQualifiedName') id = id.left
        for (const { name } of targetsOf(id)) exportLocal(name, name)
      }
      for (const node of statement.specifiers) {
        if (isErased(node)) continue
        const [name, exported] = [nameOf(node.local), nameOf(node.exported)]
        if (source) exports.set(exported, { imported: { specifier: source.value, name, node } })
        else exportLocal(exported, name)
      }
    }
  }
  return { requests, imports, exports, stars }
}

/** Parses a module and resolves its names. Throws at its first syntax error. */
export function parseSource(file: string, text: string, language: Language): Source {
  const positionAt = positionsIn(file, text)
  refuseDeepNesting(text, language, positionAt)
  const options = { lang: language, sourceType: 'module', preserveParens: false, showSemanticErrors: true } as const
  const parsed = parseSync(file, text, options)
  const error = parsed.errors.find(({ severity }) => severity === 'Error')
  if (error) throw syntaxError(error, positionAt)
  const { program: ast, module: record } = parsed
  const scopes = withinStack(file, () => analyze(ast))
  return { file, text, language, ast, record, scopes, ...listLinks(ast, scopes), at: ({ start }) => positionAt(start) }
}
