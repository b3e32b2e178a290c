import { type Program as ProgramNode, parseSync } from 'oxc-parser'
import { type Node, nameOf } from '../ast.ts'
import type { Finding } from '../document.ts'
import { positionsIn, readUtf8 } from '../files.ts'
import type { StateAddress } from '../scan/state.ts'
import { syntaxError } from '../source.ts'

/** What the file that a manifest's `types` names declares. */
export interface Contract {
  /** Members of `interface EngineInterface`. */
  readonly nouns: readonly string[]
  /** Members of `interface PluginState`. */
  readonly state: readonly StateAddress[]
  readonly faults: readonly Finding[]
}

function blockOfAugmentation(statement: Node): readonly Node[] | undefined {
  if (statement.type !== 'TSModuleDeclaration' || statement.id.type !== 'Literal') return undefined
  return statement.id.value === 'claude-code' ? (statement.body?.body ?? []) : undefined
}

function faultOfStatement(statement: Node): string | undefined {
  const declared = statement.type === 'ExportNamedDeclaration' ? statement.declaration : statement
  const isType = declared?.type === 'TSTypeAliasDeclaration' || declared?.type === 'TSInterfaceDeclaration'
  if (isType)
    return declared === statement ? 'a type at the top level must be exported; write export before it' : undefined
  if (blockOfAugmentation(statement) || statement.type === 'EmptyStatement') return undefined
  if ('source' in statement && statement.source) return SELF_CONTAINED
  const isTypeList = statement.type === 'ExportNamedDeclaration' && statement.exportKind === 'type' && !declared
  return isTypeList ? undefined : "the file holds only exported types and interfaces, and declare module 'claude-code'"
}

const SELF_CONTAINED = 'the file must stand alone, with no import or reference; copy the types into it'

function membersOf(ast: ProgramNode, name: string): Node[] {
  return ast.body
    .flatMap(statement => blockOfAugmentation(statement) ?? [])
    .map(node => (node.type === 'ExportNamedDeclaration' ? node.declaration : node))
    .flatMap(node => (node?.type === 'TSInterfaceDeclaration' && node.id.name === name ? node.body.body : []))
}

const keysOf = (members: readonly Node[]): string[] =>
  members.flatMap(node => ('key' in node ? nameOf(node.key as Node) : []))

export function readContract(file: string): Contract {
  const text = readUtf8(file)
  const at = positionsIn(file, text)
  const { program, comments, errors } = parseSync(file, text, { lang: 'dts', sourceType: 'module' })
  if (errors[0]) throw syntaxError(errors[0], at)

  const references = comments.filter(({ type, value }) => type === 'Line' && /^\/\s*<reference\b/.test(value))
  const isInComment = (offset: number) => comments.some(({ start, end }) => start <= offset && offset < end)
  const imports = Array.from(text.matchAll(/\bimport\s*\(\s*['"]/g), ({ index }) => index).filter(
    at => !isInComment(at),
  )
  const faults = [
    ...[...references.map(({ start }) => start), ...imports].map(start => ({ start, message: SELF_CONTAINED })),
    ...program.body.map(statement => ({ start: statement.start, message: faultOfStatement(statement) })),
  ]
  const state = membersOf(program, 'PluginState').flatMap(member => {
    const type = member.type === 'TSPropertySignature' ? member.typeAnnotation?.typeAnnotation : undefined
    const keys = type?.type === 'TSTypeLiteral' ? keysOf(type.members) : []
    return keysOf([member]).flatMap(plugin => keys.map(key => ({ plugin, key })))
  })
  return {
    nouns: keysOf(membersOf(program, 'EngineInterface')),
    state,
    faults: faults.flatMap(({ start, message }) => (message ? { path: 'types', message, position: at(start) } : [])),
  }
}
