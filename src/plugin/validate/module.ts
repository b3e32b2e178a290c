import { resolve } from 'node:path'
import type { PluginValidateWasmFile } from 'claude-code'
import type { Document, Finding } from '../document.ts'
import type { JsonObject } from '../json.ts'
import { readEntry } from '../layout.ts'
import { readClient } from '../scan/clients.ts'
import { refuseClosedTelemetry, type Scan, type Survey, summarize, survey } from '../scan/scan.ts'
import type { StateUse } from '../scan/state.ts'
import type { Sources } from '../sources.ts'
import { describeWasm } from '../wasm.ts'
import type { Contract } from './contract.ts'
import { type Gate, gatesOf, notesOn } from './notes.ts'
import { readNounChanges } from './nouns.ts'
import { findWarnings } from './warnings.ts'

export interface Surroundings {
  readonly sources: Sources
  readonly manifest: JsonObject | undefined
  readonly contract: Contract | undefined
}

export interface CheckedModule {
  /** As its hooks file spells it. */
  readonly entry: string
  /** The plugin's folder, and the file that its manifest's `types` names. */
  readonly root: string
  readonly typesFile: string | undefined
  readonly survey: Survey
  readonly scan: Scan
  readonly gates: readonly Gate[]
  readonly wasm: readonly PluginValidateWasmFile[]
}

const wasmNotes = ({ path, size, sha256, imports, exports }: PluginValidateWasmFile): string[] => [
  `wasm ${path}: ${size} bytes, sha256 ${sha256}`,
  `wasm ${path} imports: ${imports.map(({ module, name }) => `${module}.${name}`).join(', ') || 'nothing'}`,
  `wasm ${path} exports: ${exports.map(({ name }) => name).join(', ') || 'nothing'}`,
]

function stateFaults({ state }: Survey, { manifest, contract }: Surroundings, path: string): Finding[] {
  const declared = new Set(contract?.state.map(({ plugin, key }) => `${plugin}.${key}`))
  const faultOf = ({ plugin, key, access }: StateUse): string | undefined => {
    if (plugin !== manifest?.name) {
      return access === 'write' ? `${plugin}.${key} belongs to ${plugin}, and only its owner may write it` : undefined
    }
    if (declared.has(`${plugin}.${key}`)) return undefined
    const where = `interface PluginState { '${plugin}': { ${key}: ... } }`
    return `${plugin}.${key} is not declared; add ${where} to the file that the manifest's "types" names`
  }
  const said = new Set<string>()
  return state.flatMap(use => {
    const message = typeof manifest?.name === 'string' ? faultOf(use) : undefined
    if (!message || said.has(message)) return []
    said.add(message)
    const code = use.plugin === manifest?.name ? 'undeclared-state' : undefined
    return { path, message, code, position: use.module.at(use.node) }
  })
}

/** Checks the module that a hooks file names, and writes what it finds into that file's document. */
export function checkModule(document: Document, entry: string, surroundings: Surroundings): CheckedModule | undefined {
  const { sources, manifest, contract } = surroundings
  const path = `modules.${entry}`
  const read = document.attempt(path, () => {
    const found = survey(readEntry(sources, document, entry))
    return { survey: found, scan: summarize(found) }
  })
  if (!read) return undefined

  const { registrations, clients } = read.survey
  const nouns = document.attempt(path, () => readNounChanges(registrations))
  for (const registration of registrations) document.attempt(path, () => refuseClosedTelemetry(registration))
  for (const client of clients) document.attempt(path, () => readClient(sources, client))
  document.errors.push(...stateFaults(read.survey, surroundings, path))
  const binaries = new Map(read.scan.wasm.map(use => [use.file, use]))
  const wasm = [...binaries.values()].flatMap(
    use => document.attempt(path, () => describeWasm(sources.root, use)) ?? [],
  )
  const notes = notesOn({ root: sources.root, name: manifest?.name, ...read, nouns })
  for (const note of [...notes, ...wasm.flatMap(wasmNotes)]) {
    document.notes.push(`${entry} ${note}`)
  }

  const added = [...(nouns?.adds ?? []), ...(nouns?.addsUnlessThere ?? []), ...(contract?.nouns ?? [])]
  const hasDependencies = Array.isArray(manifest?.dependencies) && manifest.dependencies.length > 0
  for (const { module, node, message, code } of findWarnings(
    read.survey,
    noun => hasDependencies || added.includes(noun),
  )) {
    document.warnings.push({ path, message, code, position: module.at(node) })
  }
  const gates = gatesOf(read.survey).filter(({ isOwnCommand }) => !isOwnCommand)
  const typesFile = contract && resolve(sources.root, String(manifest?.types))
  return { entry, root: sources.root, typesFile, ...read, wasm, gates }
}
