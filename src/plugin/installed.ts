// The plugins of a person's own Claude Code. Its folder is only read.

import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import * as v from 'valibot'
import { recordOf } from '../api/checks.ts'
import { InputError } from '../base/errors.ts'
import { configFolder } from '../base/home.ts'
import { Document } from './document.ts'
import { isFile, isFolder, isInside, readExactText } from './files.ts'
import { type JsonObject, parseJsonObject } from './json.ts'
import { manifestFile } from './layout.ts'
import { readManagedSettings } from './managed.ts'
import { isMarketplace, listingsOf, Marketplace, marketplaceFile } from './marketplace.ts'
import type { Options } from './options.ts'
import { hooksDisabledBy, readSettings, type SettingsPlaces } from './settings.ts'

type Places = Pick<SettingsPlaces, 'cwd' | 'env'>

export interface InstalledPlugin {
  /** `NAME@MARKET` */
  readonly id: string
  /** The folder that Claude Code loads it from, unless it has none. */
  readonly root: string | undefined
  readonly isEnabled: boolean
  /** From the user's settings, and the organisation's. A project cannot set them. */
  readonly options: Options
  /** Its entry in its marketplace. */
  readonly entry?: JsonObject | undefined
}

export interface Installation {
  /** The config folder. */
  readonly folder: string
  /** Outermost first. */
  readonly plugins: readonly InstalledPlugin[]
  /** The file whose `disableAllHooks` keeps their hooks from loading. */
  readonly hooksDisabledBy: string | undefined
}

const Install = v.looseObject({ installPath: v.string(), projectPath: v.optional(v.string()) })
// Version 1 of the file has one install where version 2 has a list.
const Installs = v.looseObject({ plugins: v.optional(v.record(v.string(), v.union([v.array(Install), Install])), {}) })
const KnownMarketplaces = v.record(
  v.string(),
  v.looseObject({ source: v.looseObject({ source: v.string() }), installLocation: v.string() }),
)

function readRecords<S extends v.GenericSchema>(file: string, schema: S): v.InferOutput<S> {
  const { success, output, issues } = v.safeParse(
    schema,
    isFile(file) ? parseJsonObject(readExactText(file), file) : {},
  )
  if (success) return output
  throw new InputError(`${v.getDotPath(issues[0])} is not as Claude Code writes it: ${issues[0].message}`, { file })
}

function repositoryOf(dir: string): string | undefined {
  if (fs.existsSync(path.join(dir, '.git'))) return dir
  return path.dirname(dir) === dir ? undefined : repositoryOf(path.dirname(dir))
}

/** What a marketplace says of a plugin, and the folder in which it keeps it. */
export function listingIn(dir: string | undefined, name: string): { entry?: JsonObject; folder?: string | undefined } {
  if (dir === undefined || !isMarketplace(dir)) return {}
  const document = new Document(marketplaceFile(dir), 'marketplace')
  const entries = [document.json?.plugins].flat().map(recordOf)
  const index = entries.findIndex(entry => entry.name === name)
  const listing = listingsOf(document, document.parse(Marketplace)).find(one => one.index === index)
  return { entry: entries[index], folder: listing?.folder }
}

function manifestIn(root: string): JsonObject {
  const file = manifestFile(root)
  return recordOf(isFile(file) ? new Document(file, 'plugin').json : undefined)
}

const pluginsUnder = (dir: string): string[] =>
  (isFolder(dir) ? fs.readdirSync(dir).sort() : [])
    .map(name => path.join(dir, name))
    .filter(root => isFile(manifestFile(root)))

/** What a session that starts in `cwd` would find. Throws on a file that is broken. */
export function readInstallation({ cwd, env }: Places, managed = readManagedSettings()): Installation {
  const own = readSettings({ cwd, env })
  const { bySource } = own
  const folder = configFolder(env, cwd)
  const policies = managed.map(({ settings }) => settings)
  const user = bySource.user ?? {}
  // Claude Code takes a project's shared settings from the working folder, and its local ones from the repository too.
  const repository = readSettings({ cwd: repositoryOf(cwd) ?? cwd, env, only: ['local'] })
  const switches: JsonObject = Object.assign(
    {},
    ...[user, bySource.project, repository.bySource.local, bySource.local, ...policies].map(
      settings => settings?.enabledPlugins,
    ),
  )
  const optionsAt = (...keys: string[]): Options =>
    Object.assign(
      {},
      ...[user, ...policies].flatMap(({ pluginConfigs }) =>
        keys.map(key => recordOf(recordOf(pluginConfigs)[key]).options),
      ),
    )

  const installs = readRecords(path.join(folder, 'plugins', 'installed_plugins.json'), Installs).plugins
  const markets = readRecords(path.join(folder, 'plugins', 'known_marketplaces.json'), KnownMarketplaces)
  function fromMarketplace(id: string): InstalledPlugin {
    const [name = '', marketName = ''] = id.split('@')
    const market = markets[marketName]
    const { entry, folder: listed } = listingIn(market?.installLocation, name)
    const all = [installs[id] ?? []].flat()
    const install =
      all.find(({ projectPath }) => projectPath !== undefined && isInside(projectPath, cwd)) ??
      all.find(({ projectPath }) => projectPath === undefined) ??
      all[0]
    // A marketplace that is a folder is read in place. Any other plugin runs from the copy made at install.
    const roots =
      market?.source.source === 'directory' ? [listed, install?.installPath] : [install?.installPath, listed]
    const root = roots.find(one => one !== undefined && isFolder(one))
    return { id, root: root && path.resolve(root), isEnabled: Boolean(switches[id]), options: optionsAt(id), entry }
  }

  function fromFolder(root: string, market: 'inline' | 'skills-dir'): InstalledPlugin {
    const { name = path.basename(root), defaultEnabled = true } = manifestIn(root)
    const id = `${name}@${market}`
    const options = market === 'inline' ? optionsAt(String(name), id) : optionsAt(id)
    return { id, root, isEnabled: Boolean(switches[id] ?? (market === 'inline' || defaultEnabled)), options }
  }
  const home = env.HOME || env.USERPROFILE || os.homedir()
  const named = String(recordOf(user.env).CLAUDE_CODE_PLUGIN_DIRS ?? env.CLAUDE_CODE_PLUGIN_DIRS ?? '')
    .split(path.delimiter)
    .map(dir => dir.trim().replace(/^~(?=$|[/\\])/, () => home))
    .filter(dir => path.isAbsolute(dir))
  const skills = new Set([path.join(folder, 'skills'), path.join(cwd, '.claude', 'skills')])
  const ids = new Set([...Object.keys(switches), ...Object.keys(installs)])
  const plugins = [
    ...named.map(root => fromFolder(path.resolve(root), 'inline')),
    ...[...ids].filter(id => !/@(inline|skills-dir|builtin)$/.test(id)).map(fromMarketplace),
    ...[...skills].flatMap(pluginsUnder).map(root => fromFolder(root, 'skills-dir')),
  ]
  const seating = policies.length > 0 ? policies : [user]
  const isIn = (list: string, id: string): number => Number(seating.flatMap(settings => settings[list]).includes(id))
  const tierOf = ({ id }: InstalledPlugin): number => isIn('appendPlugins', id) - isIn('prependPlugins', id)
  return {
    folder,
    plugins: plugins.sort((one, other) => tierOf(one) - tierOf(other)),
    hooksDisabledBy:
      managed.find(({ settings }) => settings.disableAllHooks)?.file ??
      hooksDisabledBy(own) ??
      hooksDisabledBy(repository),
  }
}

export const isPluginId = (argument: string): boolean => /^[^@/\\:]+@[\w.-]+$/.test(argument)

/** The plugin that an argument names as `NAME@MARKET`, enabled or not. A folder of that name comes first. */
export function installedAs(
  argument: string,
  places: Places = { cwd: process.cwd(), env: process.env },
): (InstalledPlugin & { readonly root: string }) | undefined {
  if (!isPluginId(argument) || isFolder(path.resolve(places.cwd, argument))) return undefined
  const { folder, plugins } = readInstallation(places)
  const present = plugins.flatMap(({ root, ...plugin }) => (root === undefined ? [] : { ...plugin, root }))
  const found = present.find(({ id }) => id === argument)
  if (found) return found
  const others = present.length > 0 ? `; it has ${present.map(({ id }) => id).join(', ')}` : ''
  throw new InputError(`${argument} is not a folder, and is not installed in ${folder}${others}`)
}
