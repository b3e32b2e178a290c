import os from 'node:os'
import path from 'node:path'
import { InputError } from '../api/errors.ts'
import { isFile, readText } from './files.ts'
import { isObject, type JsonObject, type JsonPath, parseJsonObject, positionOfField } from './json.ts'
import type { Options } from './options.ts'

/** Weakest first. */
const SETTINGS_SOURCES = ['user', 'project', 'local', 'flag'] as const
export type SettingsSource = (typeof SETTINGS_SOURCES)[number]

export interface Settings {
  readonly merged: JsonObject
  readonly bySource: Readonly<Partial<Record<SettingsSource, JsonObject>>>
}

export interface SettingsPlaces {
  readonly cwd: string
  readonly env: Readonly<Record<string, string | undefined>>
  /** The value of `--settings`: JSON text, or the path of a file. */
  readonly flag?: string
}

/** Objects merge and lists join, but an option's value is replaced whole. */
function merge(weaker: unknown, stronger: unknown, joinsLists: boolean): unknown {
  if (joinsLists && Array.isArray(weaker) && Array.isArray(stronger)) return [...new Set([...weaker, ...stronger])]
  if (!isObject(weaker) || !isObject(stronger)) return stronger
  const merged = Object.entries(stronger).map(([key, value]) => [
    key,
    merge(Object.hasOwn(weaker, key) ? weaker[key] : undefined, value, joinsLists && key !== 'pluginConfigs'),
  ])
  return { ...weaker, ...Object.fromEntries(merged) }
}

/** Settings from values that are already at hand. */
export function settingsOf(bySource: Settings['bySource'] = {}): Settings {
  const merged = SETTINGS_SOURCES.reduce<unknown>((all, source) => merge(all, bySource[source] ?? {}, true), {})
  return { merged: merged as JsonObject, bySource }
}

/** Refuses a value that would otherwise leave a mod on, or on its defaults, without a word. */
function parseSettings(text: string, file: string): JsonObject {
  const settings = parseJsonObject(text, file)
  const refusal = (field: JsonPath, shape: string): InputError =>
    new InputError(`${field.join('.')} must be ${shape}`, positionOfField(text, file, field))
  const objectAt = (value: unknown, ...field: JsonPath): JsonObject => {
    if (value == null) return {}
    if (isObject(value)) return value
    throw refusal(field, 'an object, such as {}')
  }
  for (const [name, config] of Object.entries(objectAt(settings.pluginConfigs, 'pluginConfigs'))) {
    objectAt(objectAt(config, 'pluginConfigs', name).options, 'pluginConfigs', name, 'options')
  }
  for (const [name, isOn] of Object.entries(objectAt(settings.enabledPlugins, 'enabledPlugins'))) {
    if (name.endsWith('@inline') && typeof isOn !== 'boolean') throw refusal(['enabledPlugins', name], 'true or false')
  }
  return settings
}

function readFile(file: string): JsonObject {
  const text = readText(file)
  return text.trim() === '' ? {} : parseSettings(text, file)
}

/** Reads Claude Code's settings files, which tickover never writes. Throws on one that is broken. */
export function readSettings({ cwd, env, flag }: SettingsPlaces): Settings {
  const userFolder = env.CLAUDE_CONFIG_DIR || path.join(env.HOME || env.USERPROFILE || os.homedir(), '.claude')
  const files = {
    user: path.resolve(cwd, userFolder, 'settings.json'),
    project: path.resolve(cwd, '.claude', 'settings.json'),
    local: path.resolve(cwd, '.claude', 'settings.local.json'),
  }
  const bySource: Partial<Record<SettingsSource, JsonObject>> = {}
  for (const [source, file] of Object.entries(files)) {
    if (isFile(file)) bySource[source as SettingsSource] = readFile(file)
  }
  if (flag !== undefined) {
    const text = flag.trim()
    bySource.flag = text.startsWith('{') ? parseSettings(text, '--settings') : readFile(path.resolve(cwd, flag))
  }
  return settingsOf(bySource)
}

const fieldOf = (holder: unknown, key: string): unknown =>
  isObject(holder) && Object.hasOwn(holder, key) ? holder[key] : undefined

/** The options that the settings give a mod, under `<name>` or `<name>@inline`. */
export function optionsFor({ bySource }: Settings, name: string): Options {
  const given = SETTINGS_SOURCES.flatMap(source =>
    [name, `${name}@inline`].map(key => fieldOf(fieldOf(bySource[source]?.pluginConfigs, key), 'options')),
  )
  return Object.fromEntries(given.filter(isObject).flatMap(options => Object.entries(options)))
}

/** A mod is on unless `enabledPlugins` turns `<name>@inline` off. */
export const isEnabled = ({ merged }: Settings, name: string): boolean =>
  fieldOf(merged.enabledPlugins, `${name}@inline`) !== false
