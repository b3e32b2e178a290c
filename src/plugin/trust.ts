// Opening a cloned repository starts nothing. What starts a program or widens permission counts only from a source that
// the person named.
import { isRecord } from '../api/checks.ts'
import { InputError } from '../base/errors.ts'
import type { JsonObject } from './json.ts'
import type { Settings, SettingsSource } from './settings.ts'

/** Those that `--setting-sources` can name, weakest first. */
export const FILE_SOURCES = ['user', 'project', 'local'] as const

/** From lists such as `user,project`. */
export function parseSettingSources(lists: readonly string[]): SettingsSource[] {
  return lists
    .flatMap(list => list.split(/[\s,]+/))
    .filter(Boolean)
    .map(name => {
      const source = FILE_SOURCES.find(known => known === name)
      if (!source) throw new InputError(`"${name}" is not a source of settings; name user, project or local`)
      return source
    })
}

/** `project` also stands for the project's `.mcp.json`, commands and skills, and `user` for the user's. */
export const isTrusted = ({ named }: Settings, source: SettingsSource): boolean =>
  source === 'flag' || Boolean(named?.includes(source))

/** What each trusted source holds, weakest first. */
export const trustedLayers = (settings: Settings): JsonObject[] =>
  [...FILE_SOURCES, 'flag' as const].flatMap(source =>
    isTrusted(settings, source) ? [settings.bySource[source] ?? {}] : [],
  )

const permissionsOf = ({ permissions }: JsonObject): JsonObject =>
  isRecord(permissions) ? (permissions as JsonObject) : {}

/** `permissions.defaultMode`, unchecked. */
export const defaultModeOf = (settings: Settings): unknown =>
  trustedLayers(settings)
    .map(layer => permissionsOf(layer).defaultMode)
    .findLast(mode => mode != null)

export const environmentOf = (settings: Settings): Record<string, string> =>
  Object.fromEntries(
    trustedLayers(settings).flatMap(({ env }) => Object.entries(env ?? {}).map(([name, value]) => [name, `${value}`])),
  )

function guardedKeysOf(layer: JsonObject): string[] {
  const { allow, defaultMode } = permissionsOf(layer)
  const values = {
    hooks: layer.hooks,
    env: layer.env,
    'permissions.allow': allow,
    'permissions.defaultMode': defaultMode,
  }
  return Object.entries(values).flatMap(([key, value]) => (Object.keys(value ?? {}).length > 0 ? key : []))
}

/** As in Claude Code, a project may turn a mod off. That mod may be a guard, so the person is told. */
export function describeTurnedOff(settings: Settings, name: string): string | undefined {
  const source = (['local', 'project'] as const).find(
    source => Object(settings.bySource[source]?.enabledPlugins)[`${name}@inline`] === false,
  )
  const file = source && !isTrusted(settings, source) && settings.files[source]
  return file && file !== settings.files.user ? `${name} is not running: ${file} turns it off` : undefined
}

/** One line on what does not apply. A person who named no source on purpose needs none. */
export function describeLeftOut(settings: Settings): string | undefined {
  const { bySource, files, named } = settings
  if (named?.length === 0) return undefined
  // In the home folder, the project's file is the user's.
  const seen = new Set([files.flag, ...(named ?? []).map(source => files[source])])
  const leftOut = FILE_SOURCES.flatMap(source => {
    const keys = seen.has(files[source]) ? [] : guardedKeysOf(bySource[source] ?? {})
    seen.add(files[source])
    return keys.length > 0 && files[source] ? { source, text: `${keys.join(', ')} in ${files[source]}` } : []
  })
  if (leftOut.length === 0) return undefined
  const sources = [...(named ?? []), ...leftOut.map(({ source }) => source)].join(',')
  return `left out: ${leftOut.map(({ text }) => text).join('; ')}. If you trust them, add --setting-sources ${sources}`
}
