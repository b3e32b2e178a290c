// Those of TypeScript's own diagnostics that mean trouble at run time. Most others only say that a type is out of date.
import { type Diagnostic, flattenDiagnosticMessage, type Program } from 'typescript/sync'
import type { Module } from '../../plugin/graph.ts'
import { type CheckFinding, findingOf } from '../report.ts'

const TELLING = new Set([
  2349, // A call of what is no function.
  2448, // A variable that is read before it is declared.
  2551, // A misspelt field.
  2588, // An assignment to a constant.
])
const PRIMITIVES_DIFFER =
  /^(Argument of t|T)ype '(string|number|boolean)' is not assignable to (parameter of )?type '(string|number|boolean)'\.$/

const isTelling = ({ code, text }: Diagnostic): boolean => TELLING.has(code) || PRIMITIVES_DIFFER.test(text)

/** Without annotations, a type is only a guess from the first value, so JavaScript gets none of these. */
export function typeErrors(mod: string, { file, language }: Module, program: Program): CheckFinding[] {
  if (!language.startsWith('ts')) return []
  return program
    .getSemanticDiagnostics(file)
    .filter(isTelling)
    .map(diagnostic => {
      // The added annotations move columns, and no lines.
      const line = (program.getSourceFile(file)?.getLineAndCharacterOfPosition(diagnostic.pos).line ?? 0) + 1
      const [text] = flattenDiagnosticMessage(diagnostic, '\n').split('\n')
      return findingOf('type-error', mod, { file, line }, `TS${diagnostic.code}: ${text}`)
    })
}
