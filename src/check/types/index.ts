// Mistakes against the mod API that its types show, in JavaScript as in TypeScript. Import this file lazily.
import path from 'node:path'
import { withProgram } from '../../authoring/compiler.ts'
import { JAVASCRIPT_OPTIONS } from '../../authoring/declarations.ts'
import { callOf, type NodeOf, parametersOf } from '../../plugin/ast.ts'
import type { Module } from '../../plugin/graph.ts'
import type { Survey } from '../../plugin/scan/scan.ts'
import type { CheckedModule } from '../../plugin/validate/module.ts'
import { type CheckFinding, findingOf } from '../report.ts'
import { annotate } from './annotate.ts'
import { wrongArgument } from './arguments.ts'
import { typeErrors } from './diagnostics.ts'
import { assignedFields, unknownFields } from './fields.ts'
import { ORIGIN_TYPES, Origins } from './origins.ts'
import { missingAwaits } from './promises.ts'
import { TypedModule } from './typed-module.ts'

const OPTIONS = { ...JAVASCRIPT_OPTIONS, lib: ['esnext'] }

/** A module's calls of `$.noun.method` and of `next`. */
function apiCallsIn(module: Module, { sites, registrations }: Survey): Set<NodeOf<'CallExpression'>> {
  const ofDollar = sites.filter(site => site.module === module && site.node.callee.type === 'MemberExpression')
  const ofNext = registrations.flatMap(({ hook }) => {
    const next = hook.module === module && parametersOf(hook.node)[2]
    return (next ? module.scopes.bindingOf(next)?.references : undefined)?.flatMap(use => callOf(use) ?? []) ?? []
  })
  return new Set([...ofDollar.map(({ node }) => node), ...ofNext])
}

export function findTypeMistakes(mod: string, { root, survey, typesFile }: CheckedModule): CheckFinding[] {
  const { modules } = survey.graph
  const origins = new Origins(survey)
  const assigned = assignedFields(modules)
  const annotated = new Map(modules.map(module => [module, annotate(module, origins)]))
  const texts = new Map([...annotated].map(([{ file }, { text }]) => [file, text]))
  texts.set(path.join(root, 'tickover-origins.d.ts'), ORIGIN_TYPES)
  const files = [...texts.keys(), typesFile ?? []].flat()
  return withProgram({ root, files, texts, options: OPTIONS }, program =>
    [...annotated].flatMap(([module, source]) => {
      const typed = new TypedModule(module, source, program)
      const calls = apiCallsIn(module, survey)
      const mistakes = [
        ...unknownFields(typed, origins, assigned),
        ...missingAwaits(typed, calls),
        ...[...calls].flatMap(call => wrongArgument(typed, call)),
      ].sort((a, b) => a.node.start - b.node.start)
      // One slip that is repeated is told once, where it first stands.
      const firsts = mistakes.filter(
        (one, index) => mistakes.findIndex(({ message }) => message === one.message) === index,
      )
      const findings = firsts.map(({ rule, node, message }) => findingOf(rule, mod, module.at(node), message))
      const lines = new Set(mistakes.map(({ node }) => module.at(node).line))
      return [...findings, ...typeErrors(mod, module, program).filter(({ line }) => !lines.has(line))]
    }),
  )
}
