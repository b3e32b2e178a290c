// A compiled plugin as plain data, for a process that has no parser.
import type { Plugin } from '../../plugin/plugin.ts'
import { withProbes } from '../../plugin/probes.ts'
import type { CompiledModule, Program } from '../../plugin/program.ts'

/** From this column of the compiled code on, it stems from this line of the source. */
type Mark = readonly [column: number, line: number | undefined]

interface SerializedProgram extends Omit<Program, 'modules'> {
  readonly modules: readonly { readonly file: string; readonly code: string; readonly marks: readonly Mark[][] }[]
}

export interface SerializedPlugin {
  readonly plugin: Omit<Plugin, 'program' | 'clients'>
  readonly program: SerializedProgram
  readonly clients: readonly (readonly [path: string, program: SerializedProgram])[]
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

function serializeProgram({ modules, ...program }: Program): SerializedProgram {
  return { ...program, modules: modules.map(each => ({ file: each.file, code: each.code, marks: marksOf(each) })) }
}

function deserializeProgram({ modules, ...program }: SerializedProgram): Program {
  const compiled = modules.map(({ file, code, marks }) => ({
    file,
    code,
    locate(line: number, column: number) {
      const onLine = marks[line - 1] ?? []
      return { file, line: (onLine.findLast(([from]) => from <= column) ?? onLine[0])?.[1] }
    },
  }))
  return { ...program, modules: compiled }
}

export function serializePlugin(given: Plugin): SerializedPlugin | undefined {
  const { program, clients = {}, ...plugin } = withProbes(given)
  const modules = Object.entries(clients).map(([path, client]) => [path, serializeProgram(client)] as const)
  return program && { plugin, program: serializeProgram(program), clients: modules }
}

export function deserializePlugin({ plugin, program, clients }: SerializedPlugin): Plugin {
  const modules = clients.map(([path, client]) => [path, deserializeProgram(client)])
  return { ...plugin, program: deserializeProgram(program), clients: Object.fromEntries(modules) }
}
