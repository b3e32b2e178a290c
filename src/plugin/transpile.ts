import type { EncodedSourceMap } from '@jridgewell/trace-mapping'
import type { OxcError } from 'oxc-parser'
import { isErased } from './ast.ts'
import { loadLazily } from './files.ts'
import { type Source, syntaxError } from './source.ts'

/** oxc would leave a bare import where every specifier is a type. Spaces keep all else in its place. */
function withoutTypeImports({ text, ast }: Source): string {
  let [result, copied] = ['', 0]
  for (const statement of ast.body) {
    if (!('source' in statement && statement.source && isErased(statement))) continue
    const { start, end } = statement
    result += `${text.slice(copied, start)};${text.slice(start + 1, end).replace(/[^\r\n]/g, ' ')}`
    copied = end
  }
  return result + text.slice(copied)
}

function transform(source: Source, sourcemap: boolean) {
  const { transformSync }: typeof import('oxc-transform') = loadLazily('oxc-transform')
  const result = transformSync(source.file, withoutTypeImports(source), {
    lang: source.language,
    sourceType: 'module',
    typescript: { onlyRemoveTypeImports: true },
    jsx: { runtime: 'classic', pragma: 'h', pragmaFrag: 'Fragment', pure: false },
    sourcemap,
  })
  const error = result.errors.find(({ severity }) => severity === 'Error')
  if (error) throw syntaxError(error as unknown as OxcError, start => source.at({ start }))
  return result
}

/** TypeScript and JSX as plain JavaScript, still an ES module. */
export const transpile = (source: Source): string => transform(source, false).code

/** The map of what `transpile` gives. Few runs need one, so it is made apart. */
export const transpiledMap = (source: Source): EncodedSourceMap => transform(source, true).map as EncodedSourceMap
