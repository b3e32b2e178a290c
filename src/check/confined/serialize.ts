// A compiled plugin as plain data, for a process that has no parser.
import type { Plugin } from '../../plugin/plugin.ts'
import { withProbes } from '../../plugin/probes.ts'
import type { CompiledModule, Program, Usage } from '../../plugin/program.ts'

/** From this column of the compiled code on, it stems from this line of the source. */
type Mark = readonly [column: number, line: number | undefined]

export interface SerializedPlugin {
  readonly plugin: Omit<Plugin, 'program'>
  readonly entry: string
  readonly usage: Usage
  readonly probes: Program['probes']
  readonly modules: readonly { readonly file: string; readonly code: string; readonly marks: readonly Mark[][] }[]
}

function marksOf({ code, locate }: CompiledModule): Mark[][] {
  return code.split(/\r\n|[\r\n\u2028\u2029]/).map((text, index) => {
    const marks = Array.from(
      text.matchAll(/[\w$]+|\S/g),
      ({ index: at }): Mark => [at + 1, locate(index + 1, at + 1).line],
    )
    return marks.filter(([, line], place) => place === 0 || line !== marks[place - 1]?.[1])
  })
}

export function serializePlugin(given: Plugin): SerializedPlugin | undefined {
  const { program, ...plugin } = withProbes(given)
  const modules = program?.modules.map(module => ({ file: module.file, code: module.code, marks: marksOf(module) }))
  return program && modules && { plugin, entry: program.entry, usage: program.usage, probes: program.probes, modules }
}

export function deserializePlugin({ plugin, entry, usage, probes, modules }: SerializedPlugin): Plugin {
  const compiled = modules.map(({ file, code, marks }) => ({
    file,
    code,
    locate(line: number, column: number) {
      const onLine = marks[line - 1] ?? []
      return { file, line: (onLine.findLast(([from]) => from <= column) ?? onLine[0])?.[1] }
    },
  }))
  return { ...plugin, program: { entry, usage, probes, modules: compiled } }
}
