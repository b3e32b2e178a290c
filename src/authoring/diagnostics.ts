import path from 'node:path'
import { flattenDiagnosticMessage } from 'typescript/sync'
import type { Finding } from '../plugin/document.ts'
import { isInside } from '../plugin/files.ts'
import type { CheckedModule } from '../plugin/validate/module.ts'
import type { Section } from '../plugin/validate/validate.ts'
import { API_TYPES, withProgram } from './compiler.ts'
import { TYPED_FOLDERS } from './declarations.ts'

/** TypeScript's diagnostics for a mod, as warnings: a section for each file that has any. */
export function diagnose({ root, survey, typesFile }: CheckedModule): Section[] {
  const input = { root, files: [survey.graph.entry.file, typesFile ?? []].flat(), include: TYPED_FOLDERS }
  return withProgram(input, program => {
    const files = program
      .getSourceFileNames()
      .map(name => path.resolve(name))
      .filter(
        file =>
          isInside(root, file) && !isInside(API_TYPES, file) && !path.relative(root, file).includes('node_modules'),
      )
    return files.sort().flatMap((file): Section[] => {
      const diagnostics = [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)]
      const warnings = diagnostics.map((diagnostic): Finding => {
        const start = program.getSourceFile(file)?.getLineAndCharacterOfPosition(diagnostic.pos)
        const [line, column] = [(start?.line ?? 0) + 1, (start?.character ?? 0) + 1]
        const text = flattenDiagnosticMessage(diagnostic, '\n').replace(/\n\s*/g, ' ')
        const message = `error TS${diagnostic.code}: ${text}`
        return { path: `line ${line}, column ${column}`, message, position: { file, line, column } }
      })
      return warnings.length > 0 ? [{ file, type: 'hooks', errors: [], warnings, notes: [] }] : []
    })
  })
}
