import type { SourceMapInput } from '@jridgewell/trace-mapping'
import type { OxcError } from 'oxc-parser'
import { transformSync } from 'oxc-transform'
import { debugging } from '../base/debugging.ts'
import { isErased, type Node, nameOf, targetsOf, walk } from './ast.ts'
import { retainLines } from './retain-lines.ts'
import { type Language, parseSource, type Source, syntaxError } from './source.ts'

type Edit = readonly [start: number, end: number, text: string]

/** oxc refuses `export let` in a namespace, so the variable stays local and the namespace gets an accessor for it. */
function namespaceEdits(statement: Node): Edit[] {
  const edits: Edit[] = []
  walk(statement, node => {
    if (node.type === 'TSModuleDeclaration' || node.type === 'TSModuleBlock') return true
    if (node.type !== 'ExportNamedDeclaration') return false
    const [{ declaration }, namespace] = [node, node.parent?.parent]
    if (namespace?.type !== 'TSModuleDeclaration' || declaration?.type !== 'VariableDeclaration') return true
    if (declaration.kind === 'const') return false
    const holder = nameOf(namespace.id.type === 'TSQualifiedName' ? namespace.id.right : namespace.id)
    const accessors = declaration.declarations
      .flatMap(({ id }) => targetsOf(id))
      .map(({ name }) => `${name}: { enumerable: true, get: () => ${name}, set: __value => { ${name} = __value } }`)
    edits.push([node.start, node.start + 'export'.length, ';     '])
    edits.push([node.end, node.end, `;Object.defineProperties(${holder}, { ${accessors.join(', ')} });`])
    return false
  })
  return edits
}

/** The text with what oxc compiles otherwise than Claude Code spelled differently. Lines stay in their place. */
function prepare({ text, ast }: Source): string {
  const edits = ast.body.flatMap((statement): Edit[] => {
    const { start, end } = statement
    if (!isErased(statement)) return namespaceEdits(statement)
    // oxc would leave a bare import where every specifier is a type.
    const isLink = 'source' in statement && statement.source
    return isLink ? [[start, end, `;${text.slice(start + 1, end).replace(/[^\r\n]/g, ' ')}`]] : []
  })
  let [result, copied] = ['', 0]
  for (const [start, end, replacement] of edits) {
    result += text.slice(copied, start) + replacement
    copied = end
  }
  return result + text.slice(copied)
}

function transform(file: string, text: string, lang: Language, sourcemap: boolean) {
  return transformSync(file, text, {
    lang,
    sourceType: 'module',
    typescript: { onlyRemoveTypeImports: true },
    jsx: { runtime: 'classic', pragma: 'h', pragmaFrag: 'Fragment', pure: false },
    sourcemap,
  })
}

/** A module as plain JavaScript, still an ES module. */
export interface Transpiled {
  readonly script: Source
  /** Few runs need the source map, so it is made on request. Absent where the source is the script. */
  readonly makeMap?: () => SourceMapInput
}

// Built apart, so that a loaded mod holds on to its text and not to its syntax tree.
const mapMaker = (file: string, text: string, language: Language) => () =>
  transform(file, text, language, true).map as SourceMapInput

const done = new WeakMap<Source['ast'], Transpiled>()

export function transpile(source: Source): Transpiled {
  const { file, language, ast } = source
  if (language === 'js') return { script: source }
  const known = done.get(ast)
  if (known) return known
  const text = prepare(source)
  const { code, errors } = transform(file, text, language, false)
  const error = errors.find(({ severity }) => severity === 'Error')
  if (error) throw syntaxError(error as unknown as OxcError, start => source.at({ start }))
  const printed = { script: parseSource(file, code, 'js'), makeMap: mapMaker(file, text, language) }
  const transpiled = debugging.isOn ? retainLines(printed.script, printed.makeMap()) : printed
  done.set(ast, transpiled)
  return transpiled
}
