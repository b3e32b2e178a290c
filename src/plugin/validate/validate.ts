import fs from 'node:fs'
import path from 'node:path'
import { isRecord } from '../../api/checks.ts'
import { isEngineEvent } from '../../api/events.ts'
import { Document, type Finding } from '../document.ts'
import { isFile, isFolder } from '../files.ts'
import { manifestFile, readHooksFiles } from '../layout.ts'
import { listingsOf, Marketplace, marketplaceFile } from '../marketplace.ts'
import { Sources } from '../sources.ts'
import { checkManifest, warnOfUnknownFields } from './fields.ts'
import { type CheckedModule, checkModule } from './module.ts'

/** What was found in one file. */
export interface Section extends Pick<Document, 'file' | 'type' | 'errors' | 'warnings' | 'notes'> {
  readonly module?: CheckedModule
}

export interface Report {
  readonly manifest: Section
  readonly contents: readonly Section[]
}

function checkCommandHooks(document: Document): void {
  const hooks = document.json?.hooks
  for (const [event, matchers] of Object.entries(isRecord(hooks) ? hooks : {})) {
    if (!isEngineEvent(`classic.${event}`))
      document.warn(['hooks', event], 'this is no event, so the entry has no effect')
    else if (!Array.isArray(matchers)) document.warn(['hooks', event], 'this is not a list, so it has no effect')
  }
}

function checkPlugin(root: string): { manifest: Document; contents: Section[] } {
  const manifest = new Document(manifestFile(root), 'plugin')
  const contract = checkManifest(manifest, root)
  const surroundings = { sources: new Sources(root), manifest: manifest.json, contract }
  const contents = readHooksFiles(root, manifest.json?.hooks).map(({ document, entry }): Section => {
    checkCommandHooks(document)
    const module = entry === undefined ? undefined : checkModule(document, entry, surroundings)
    if (!module) return document
    if (contract?.nouns.length && !module.scan.hooks.some(({ event }) => event === 'engine.create')) {
      manifest.warn(['types'], `the types declare $.${contract.nouns[0]}, but no engine.create hook adds it`)
    }
    return { ...document, module }
  })
  return { manifest, contents }
}

function checkMarketplace(root: string): Report {
  const manifest = new Document(marketplaceFile(root), 'marketplace')
  const marketplace = manifest.parse(Marketplace)
  warnOfUnknownFields(manifest, Object.keys(Marketplace.entries))
  if (marketplace?.plugins.length === 0) manifest.warn(['plugins'], 'the marketplace lists no plugin')
  if (marketplace && !marketplace.description && !marketplace.metadata?.description) {
    manifest.warn(['description'], 'there is no description; add one before you share the marketplace')
  }
  const contents: Section[] = []
  const checked = new Set<string>()

  function include(folder: string, label: string): Document | undefined {
    if (checked.has(folder)) return undefined
    checked.add(folder)
    const plugin = checkPlugin(folder)
    contents.push(...plugin.contents)
    // A listed plugin needs no manifest of its own.
    if (!isFile(plugin.manifest.file)) return undefined
    const labelled = (finding: Finding) => ({ ...finding, path: `${label} → ${finding.path}` })
    manifest.errors.push(...plugin.manifest.errors.map(labelled))
    manifest.warnings.push(...plugin.manifest.warnings.map(labelled))
    return plugin.manifest
  }

  for (const { index, folder, version } of listingsOf(manifest, marketplace)) {
    if (!isFolder(folder)) manifest.warn(['plugins', index, 'source'], `there is no folder at ${folder}`)
    const own = include(folder, `plugins[${index}] plugin.json`)?.json?.version
    if (version && typeof own === 'string' && own !== version) {
      manifest.warn(['plugins', index, 'version'], `plugin.json says ${own}, which wins; write the same here`)
    }
  }
  if (isFile(manifestFile(root))) include(root, 'plugin.json')
  for (const name of fs.readdirSync(root)) {
    // A mod beside the listed ones is checked too, although its manifest is not.
    const folder = path.join(root, name)
    const isUnlisted = !name.startsWith('.') && !checked.has(folder) && isFile(manifestFile(folder))
    if (isUnlisted) contents.push(...checkPlugin(folder).contents)
  }
  return { manifest, contents }
}

/** Checks a mod or a marketplace, named by its folder or its manifest. Runs none of its code. */
export function validate(target: string): Report {
  const place = path.resolve(target)
  const root = isFile(place) ? path.resolve(place, '..', '..') : place
  const isMeant = (file: string): boolean => isFile(file) && (place === root || place === file)
  if (isMeant(marketplaceFile(root))) return checkMarketplace(root)
  if (isMeant(manifestFile(root))) return checkPlugin(root)
  const message = fs.existsSync(place)
    ? 'expected a folder with .claude-plugin/plugin.json or .claude-plugin/marketplace.json, or one of those files'
    : 'no such folder'
  const errors = [{ path: 'directory', message, position: { file: place } }]
  const contents = isFolder(place) ? checkPlugin(place).contents : []
  return { manifest: { file: place, type: 'plugin', errors, warnings: [], notes: [] }, contents }
}
