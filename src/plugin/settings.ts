import path from 'node:path'
import { isRecord } from '../api/checks.ts'
import { InputError } from '../base/errors.ts'
import { configFolder } from '../base/home.ts'
import { isFile, readExactText } from './files.ts'
import { type JsonObject, type JsonPath, parseJsonObject, positionOfField } from './json.ts'
import type { Options } from './options.ts'
import { FILE_SOURCES, isTrusted } from './trust.ts'

/** Weakest first. */
const SETTINGS_SOURCES = [...FILE_SOURCES, 'flag'] as const
export type SettingsSource = (typeof SETTINGS_SOURCES)[number]

export interface Settings {
  readonly merged: JsonObject
  readonly bySource: Readonly<Partial<Record<SettingsSource, JsonObject>>>
  /** The absolute path of each source that is a file. */
  readonly files: Readonly<Partial<Record<SettingsSource, string>>>
  /** The source that stands for a Claude Code where the mods are installed, so that `<name>@<marketplace>` counts in it. */
  readonly installed?: SettingsSource
  /** The sources that the person named, and so trusts. Ask `isTrusted`. */
  readonly named?: readonly SettingsSource[] | undefined
}

export interface SettingsPlaces {
  readonly cwd: string
  readonly env: Readonly<Record<string, string | undefined>>
  /** The value of `--settings`: JSON text, or the path of a file. */
  readonly flag?: string
  readonly named?: Settings['named']
  /** The sources whose files are read. Unset, all. */
  readonly only?: readonly SettingsSource[]
}

/** Objects merge and lists join, but an option's value is replaced whole. */
function merge(weaker: unknown, stronger: unknown, joinsLists: boolean): unknown {
  if (joinsLists && Array.isArray(weaker) && Array.isArray(stronger)) return [...new Set([...weaker, ...stronger])]
  if (!isRecord(weaker) || !isRecord(stronger)) return stronger
  const merged = Object.entries(stronger).map(([key, value]) => [
    key,
    merge(Object.hasOwn(weaker, key) ? weaker[key] : undefined, value, joinsLists && key !== 'pluginConfigs'),
  ])
  return { ...weaker, ...Object.fromEntries(merged) }
}

/** Settings from values that are already at hand. */
export function settingsOf(
  bySource: Settings['bySource'] = {},
  more: Partial<Pick<Settings, 'files' | 'installed' | 'named'>> = {},
): Settings {
  const merged = SETTINGS_SOURCES.reduce<unknown>((all, source) => merge(all, bySource[source] ?? {}, true), {})
  return { merged: merged as JsonObject, bySource, files: {}, ...more }
}

/** Refuses a value that would otherwise leave a mod on or on its defaults, or a guard off, without a word. */
function parseSettings(text: string, file: string): JsonObject {
  const settings = parseJsonObject(text, file)
  const refusal = (field: JsonPath, shape: string): InputError =>
    new InputError(`${field.join('.')} must be ${shape}`, positionOfField(text, file, field))
  const objectAt = (value: unknown, ...field: JsonPath): JsonObject => {
    if (value == null) return {}
    if (isRecord(value)) return value
    throw refusal(field, 'an object, such as {}')
  }
  for (const [name, config] of Object.entries(objectAt(settings.pluginConfigs, 'pluginConfigs'))) {
    objectAt(objectAt(config, 'pluginConfigs', name).options, 'pluginConfigs', name, 'options')
  }
  for (const [name, isOn] of Object.entries(objectAt(settings.enabledPlugins, 'enabledPlugins'))) {
    if (name.endsWith('@inline') && typeof isOn !== 'boolean') throw refusal(['enabledPlugins', name], 'true or false')
  }
  if (typeof (settings.disableAllHooks ?? false) !== 'boolean') throw refusal(['disableAllHooks'], 'true or false')
  const permissions = objectAt(settings.permissions, 'permissions')
  objectAt(settings.hooks, 'hooks')
  objectAt(settings.env, 'env')
  for (const list of ['allow', 'deny', 'ask']) {
    if (!Array.isArray(permissions[list] ?? [])) throw refusal(['permissions', list], 'a list, such as ["Read(.env)"]')
  }
  return settings
}

export function readSettingsFile(file: string): JsonObject {
  const text = readExactText(file)
  return text.trim() === '' ? {} : parseSettings(text, file)
}

/** Reads Claude Code's settings files, which tickover never writes. Throws on one that is broken. */
export function readSettings({ cwd, env, flag, named, only = FILE_SOURCES }: SettingsPlaces): Settings {
  const files: Partial<Record<SettingsSource, string>> = {
    user: path.join(configFolder(env, cwd), 'settings.json'),
    project: path.resolve(cwd, '.claude', 'settings.json'),
    local: path.resolve(cwd, '.claude', 'settings.local.json'),
  }
  const bySource: Partial<Record<SettingsSource, JsonObject>> = {}
  for (const source of only) {
    const file = files[source]
    if (file && isFile(file)) bySource[source] = readSettingsFile(file)
  }
  if (flag?.trim().startsWith('{')) {
    bySource.flag = parseSettings(flag.trim(), '--settings')
  } else if (flag !== undefined) {
    files.flag = path.resolve(cwd, flag)
    bySource.flag = readSettingsFile(files.flag)
  }
  return settingsOf(bySource, { files, named })
}

/** What each source holds, weakest first, as `settings.read` has it. */
export const layersOf = ({ bySource }: Settings): { source: SettingsSource; settings: JsonObject }[] =>
  SETTINGS_SOURCES.flatMap(source => {
    const settings = bySource[source] ?? {}
    return Object.keys(settings).length > 0 ? { source, settings } : []
  })

const fieldOf = (holder: unknown, key: string): unknown =>
  isRecord(holder) && Object.hasOwn(holder, key) ? holder[key] : undefined

/** A cloned repository brings its own settings files, so what can start a program never comes from them. */
const isPersonal = (source: SettingsSource): boolean => source === 'user' || source === 'flag'

const nameOf = ({ files }: Settings, source: SettingsSource): string => files[source] ?? 'the given settings'

function optionsAt(settings: JsonObject | undefined, keys: readonly string[]): Options {
  const given = keys.map(key => fieldOf(fieldOf(settings?.pluginConfigs, key), 'options'))
  return Object.fromEntries(given.filter(isRecord).flatMap(options => Object.entries(options)))
}

const ownKeys = (name: string): string[] => [name, `${name}@inline`]

/** Claude Code saves an installed mod's options under `<name>@<marketplace>`. Of several, the one that is on counts. */
function installedKeys(settings: JsonObject | undefined, name: string): string[] {
  const all = Object.keys(settings?.pluginConfigs ?? {})
  const keys = all.filter(key => key.startsWith(`${name}@`) && key !== `${name}@inline`)
  if (keys.length < 2) return keys
  const enabled = keys.filter(key => fieldOf(settings?.enabledPlugins, key) === true)
  if (enabled.length === 1) return enabled
  throw new InputError(`pluginConfigs has options for ${keys.join(' and ')}; turn just one on in enabledPlugins`)
}

/** The options that the person's own settings give a mod. */
export function optionsFor({ bySource, installed }: Settings, name: string): Options {
  const given = SETTINGS_SOURCES.filter(isPersonal).map(source => {
    const keys = source === installed ? installedKeys(bySource[source], name) : []
    return optionsAt(bySource[source], [...keys, ...ownKeys(name)])
  })
  return Object.fromEntries(given.flatMap(options => Object.entries(options)))
}

/** The project's files that try to set a mod's options. */
export const filesWithIgnoredOptions = (settings: Settings, name: string): string[] =>
  SETTINGS_SOURCES.filter(source => !isPersonal(source))
    .filter(source => Object.keys(optionsAt(settings.bySource[source], ownKeys(name))).length > 0)
    .map(source => nameOf(settings, source))
    .filter(file => file !== settings.files.user && file !== settings.files.flag)

/** The file that turns all mods off. No other file can turn them back on. */
export function hooksDisabledBy(settings: Settings): string | undefined {
  const source = SETTINGS_SOURCES.find(source => settings.bySource[source]?.disableAllHooks === true)
  return source && nameOf(settings, source)
}

export interface WrittenRule {
  readonly entry: unknown
  readonly source: SettingsSource
  /** Of its file. */
  readonly name: string
  /** Where its paths that begin with one slash start, unless that is the working folder. */
  readonly root: string | undefined
}

/** The entries of a list in `permissions`. Every source may restrict, but only a trusted one may allow. */
export const writtenRules = (settings: Settings, list: 'allow' | 'deny' | 'ask'): WrittenRule[] =>
  SETTINGS_SOURCES.filter(source => list !== 'allow' || isTrusted(settings, source)).flatMap(source => {
    const file = settings.files[source]
    const root = file && isPersonal(source) ? path.dirname(file) : undefined
    const entries = [fieldOf(settings.bySource[source]?.permissions, list) ?? []].flat()
    return entries.map(entry => ({ entry, source, name: nameOf(settings, source), root }))
  })

/** A mod is on unless `enabledPlugins` turns `<name>@inline` off. */
export const isEnabled = ({ merged }: Settings, name: string): boolean =>
  fieldOf(merged.enabledPlugins, `${name}@inline`) !== false
