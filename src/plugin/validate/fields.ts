import fs from 'node:fs'
import path from 'node:path'
import type { Document } from '../document.ts'
import { isInside } from '../files.ts'
import { Manifest } from '../manifest.ts'
import { suggestion } from '../nearest.ts'
import { type Contract, readContract } from './contract.ts'

const PATH_FIELDS = ['types', 'hooks', 'commands', 'agents', 'skills', 'outputStyles']
const KEBAB_CASE = /^[a-z0-9]+(-[a-z0-9]+)*$/
const RESERVED = /^(claude|anthropics?)(-|$)|^cc-plugin-|official\W(claude|anthropic)|(claude|anthropic)\Wofficial/i

/** Whether validate refuses a name, or warns of it, for reading as Anthropic's. */
export const isOfficialName = (name: string): boolean => RESERVED.test(name) || /claude|anthropic/.test(name)

export function warnOfUnknownFields(document: Document, known: readonly string[]): void {
  for (const field of Object.keys(document.json ?? {})) {
    if (!known.includes(field))
      document.warn([field], `this field is unknown and has no effect${suggestion(field, known)}`)
  }
}

function checkName(document: Document, name: string): void {
  if (RESERVED.test(name)) document.error(['name'], `"${name}" is reserved for Anthropic's own plugins; choose another`)
  else if (/[@/\\]/.test(name)) document.warn(['name'], 'a plugin with @, / or \\ in its name does not load')
  else if (!KEBAB_CASE.test(name)) document.warn(['name'], 'marketplaces want lowercase words and hyphens: "my-mod"')
  else if (isOfficialName(name)) document.warn(['name'], `"${name}" reads as one of Anthropic's own plugins`)
}

/** Gives the paths of a field that lead to something inside the plugin. */
function checkPaths(document: Document, root: string, field: string): string[] {
  return [document.json?.[field]].flat().flatMap(spelled => {
    if (typeof spelled !== 'string') return []
    const file = path.resolve(root, spelled)
    if (!isInside(root, file)) document.error([field], `"${spelled}" is outside the plugin's folder`)
    else if (!fs.existsSync(file)) document.error([field], `"${spelled}" names no file (looked for ${file})`)
    else return file
    return []
  })
}

/** Checks plugin.json, and gives what its `types` declare. */
export function checkManifest(document: Document, root: string): Contract | undefined {
  const { json } = document
  if (!json) return undefined
  document.parse(Manifest)
  if (typeof json.name === 'string' && !document.errors.some(({ path }) => path === 'name'))
    checkName(document, json.name)
  warnOfUnknownFields(document, Object.keys(Manifest.entries))
  for (const field of ['version', 'description', 'author']) {
    if (json[field] === undefined) document.warn([field], `there is no ${field}; add one before you share the plugin`)
  }
  const [[types] = []] = PATH_FIELDS.map(field => checkPaths(document, root, field))
  const contract = types === undefined ? undefined : document.attempt('types', () => readContract(types))
  if (!contract) return undefined
  document.errors.push(...contract.faults)
  if (contract.faults.length > 0) return contract
  const nouns = contract.nouns.map(noun => `$.${noun}`).join(', ') || 'nothing (no EngineInterface member)'
  const state = contract.state.map(({ plugin, key }) => `${plugin}.${key}`).join(', ')
  document.notes.push(`types ${json.types} declares on $: ${nouns}`)
  if (state) document.notes.push(`types ${json.types} declares state: ${state}`)
  return contract
}
