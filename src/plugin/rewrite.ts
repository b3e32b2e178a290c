import MagicString from 'magic-string'
import { InputError } from '../base/errors.ts'
import { callOf, type Node, type NodeOf } from './ast.ts'
import { type Graph, type Module, originOfImport, starredNames } from './graph.ts'
import type { Imported, Source } from './source.ts'

const DEFAULT = '__default'
const quote = JSON.stringify

const STATEMENT_LISTS = new Set(['Program', 'BlockStatement', 'StaticBlock', 'SwitchCase'])

/** Whether a parenthesis put before this node would continue the statement above it. */
function opensStatement(node: Node): boolean {
  let outer = node
  while (outer.type !== 'ExpressionStatement' && outer.parent?.start === node.start) outer = outer.parent
  return outer.type === 'ExpressionStatement' && STATEMENT_LISTS.has(outer.parent?.type ?? '')
}

function replaceReference(code: MagicString, node: NodeOf<'Identifier'>, read: string): void {
  const parent = node.parent as Node
  if (parent.type === 'ExportSpecifier') return
  const property = parent.type === 'AssignmentPattern' && parent.left === node ? (parent.parent as Node) : parent
  let text = read
  if (property.type === 'Property' && property.shorthand) text = `${node.name}: ${read}`
  // Called as a member, the function would get the namespace as `this`.
  else if (callOf(node) || parent.type === 'TaggedTemplateExpression') {
    text = `${opensStatement(node) ? ';' : ''}(0, ${read})`
  }
  code.update(node.start, node.end, text)
}

function removeModuleSyntax(code: MagicString, { ast, record, text }: Source): void {
  // What goes leaves its line breaks, so that the lines of plain JavaScript stay where they were.
  const replace = (start: number, end: number, by: string): void =>
    void code.update(start, end, by + text.slice(start, end).replace(/[^\r\n]/g, ''))

  if (ast.hashbang) replace(ast.hashbang.start, ast.hashbang.end, ';')
  for (const { start, end } of record.importMetas) replace(start, end, '__module.meta')
  for (const statement of ast.body) {
    const { start, end } = statement
    if (statement.type === 'ExportDefaultDeclaration') {
      const { declaration } = statement
      const isFunction = declaration.type === 'FunctionDeclaration'
      const keywords = endOf(EXPORT_DEFAULT, text, start)
      if ((isFunction || declaration.type === 'ClassDeclaration') && declaration.id) replace(start, keywords, ';')
      else if (isFunction) {
        // It stays a declaration, because a cycle may call it before this line has run.
        replace(start, keywords, ';')
        code.appendLeft(endOf(FUNCTION_KEYWORDS, text, declaration.start), ` ${DEFAULT}`)
      } else {
        replace(start, keywords, `;const ${DEFAULT} =`)
        code.appendLeft(end, ';')
      }
    } else if (statement.type === 'ExportNamedDeclaration' && statement.declaration) {
      replace(start, statement.declaration.start, ';')
    } else if (/^(Import|Export)/.test(statement.type)) replace(start, end, ';')
  }
}

const GAP = String.raw`(?:\s|/\*[^]*?\*/|//.*)*`
const EXPORT_DEFAULT = new RegExp(`export${GAP}default`, 'y')
const FUNCTION_KEYWORDS = new RegExp(String.raw`(?:async${GAP})?function(?:${GAP}\*)?(?=${GAP}\()`, 'y')

function endOf(pattern: RegExp, text: string, start: number): number {
  pattern.lastIndex = start
  return start + (pattern.exec(text)?.[0].length ?? 0)
}

/** Turns `script`, the plain JavaScript of `module`, into the body of a function of `__module`. */
export function rewrite(script: Source, module: Module, graph: Graph): MagicString {
  const code = new MagicString(script.text)
  const isBuiltin = (specifier: string): boolean => typeof module.dependencies.get(specifier) === 'string'
  const requested = script.requests.map(({ value }) => value)
  // Built-ins come first, so that they are there for a function that a cycle calls early.
  const specifiers = [...new Set([...requested.filter(isBuiltin), ...requested])]
  const handles = new Map(specifiers.map((specifier, index) => [specifier, `__import${index}`]))

  function load(specifier: string): string {
    const dependency = module.dependencies.get(specifier)
    if (dependency === undefined) {
      const reason = `this syntax compiles to an import of "${specifier}", which a mod cannot load`
      throw new InputError(reason, { file: module.file })
    }
    return `__module.import(${quote(typeof dependency === 'string' ? dependency : dependency.file)})`
  }

  function read({ specifier, name }: Omit<Imported, 'node'>): string {
    // In a cycle a hoisted function can run before its module's imports have, so it asks for the namespace itself.
    const namespace = `${handles.get(specifier)}${graph.hasCycle ? '()' : ''}`
    if (name === '*') return namespace
    return /^[a-z_$][\w$]*$/i.test(name) ? `${namespace}.${name}` : `${namespace}[${quote(name)}]`
  }

  /** A value that is final once its module has run is read once, and the code that uses it is left as written. */
  function isFinal(imported: Imported): boolean {
    const origin = originOfImport(module, imported)
    if (isBuiltin(imported.specifier)) return true
    return !graph.hasCycle && !(origin && 'binding' in origin && origin.binding.isReassigned)
  }

  const constants = new Map(specifiers.map(specifier => [specifier, '']))
  const liveReads = new Map<string, string>()
  for (const [binding, imported] of script.imports) {
    const { specifier } = imported
    if (isFinal(imported)) {
      constants.set(specifier, `${constants.get(specifier)}const ${binding.name} = ${read(imported)};`)
      continue
    }
    liveReads.set(binding.name, read(imported))
    for (const node of binding.references) {
      const text = graph.hasCycle && isConstructed(node) ? `(${read(imported)})` : read(imported)
      replaceReference(code, node as NodeOf<'Identifier'>, text)
    }
  }
  removeModuleSyntax(code, script)

  const getters = [...script.exports].map(([name, exported]) => {
    const local = 'binding' in exported ? (liveReads.get(exported.binding.name) ?? exported.binding.name) : DEFAULT
    return `[${quote(name)}]: () => ${'imported' in exported ? read(exported.imported) : local}`
  })
  // In a cycle `exportAll` could meet a namespace that is not yet whole, so the names are published beforehand.
  for (const [name, specifier] of graph.hasCycle ? starredNames(module) : []) {
    getters.push(`[${quote(name)}]: () => ${read({ specifier, name })}`)
  }
  const lookups = specifiers.map(specifier => `const ${handles.get(specifier)} = () => ${load(specifier)};`)
  const imports = specifiers.map(specifier => {
    const run = `${graph.hasCycle ? '' : `const ${handles.get(specifier)} = `}${load(specifier)};`
    const star = script.stars.includes(specifier) ? `__module.exportAll(${load(specifier)});` : ''
    return run + star + constants.get(specifier)
  })
  code.prepend(
    `${graph.hasCycle ? lookups.join('') : ''}__module.export({${getters.sort().join(', ')}});${imports.join('')}`,
  )
  if (script.scopes.topLevelAwait) code.prepend('return (async () => {').append('\n})()')
  return code.prepend("'use strict';")
}

/** Whether a node begins the callee of a `new`, where a call would take the `new` for itself. */
function isConstructed(node: Node): boolean {
  const { parent } = node
  if (parent?.type === 'MemberExpression' && parent.object === node) return isConstructed(parent)
  return parent?.type === 'NewExpression' && parent.callee === node
}
