// What a plugin runs with no module involved: the hooks, monitors and servers that its JSON declares.

import path from 'node:path'
import * as v from 'valibot'
import { hostOf } from '../api/agent-cli.ts'
import { isRecord } from '../api/checks.ts'
import { ROWS } from '../api/events/index.ts'
import { commandsOf, nameOf } from '../api/shell.ts'
import type { SpendClass } from '../kernel/cause.ts'
import { isFile, isInside, readText } from '../plugin/files.ts'
import { type JsonPath, positionOfField } from '../plugin/json.ts'
import { manifestFile } from '../plugin/layout.ts'
import type { Plugin } from '../plugin/plugin.ts'
import { asMonitor, httpEffect, unsure } from './effects.ts'
import { OPTION, UNKNOWN } from './flow/values.ts'
import { toPath } from './paths.ts'
import { processEffect } from './processes.ts'
import type { Effect, Path } from './report.ts'
import { targetsOf } from './targets.ts'
import { classOfEvent } from './triggers.ts'

/** A value in a JSON file. It has none where the file could not be read. */
interface Place {
  readonly file: string
  readonly text: string
  readonly field: JsonPath
  readonly value: unknown
}

const Declaration = v.object({
  type: v.optional(v.string(), 'command'),
  command: v.optional(v.string()),
  args: v.optional(v.array(v.string())),
  cwd: v.optional(v.string()),
  url: v.optional(v.string()),
  asyncRewake: v.optional(v.boolean()),
})
type Declaration = v.InferOutput<typeof Declaration>

/** They only tell the person something, and so never send the model back to work. */
const NOTIFIERS = /^(sh|afplay|aplay|paplay|say|notify-send|terminal-notifier|osascript|echo|printf|date|touch|true)$/

function open(file: string): Place {
  try {
    const text = readText(file)
    return { file, text, field: [], value: JSON.parse(text) }
  } catch {
    return { file, text: '', field: [], value: undefined }
  }
}

const at = (place: Place, key: string | number): Place => ({
  ...place,
  field: [...place.field, key],
  value: Object(place.value)[key],
})

const childrenOf = (place: Place): Place[] =>
  Array.isArray(place.value)
    ? place.value.map((_, index) => at(place, index))
    : Object.keys(isRecord(place.value) ? place.value : {}).map(key => at(place, key))

/** One kind of part: its usual file, and what the manifest holds or names under its key. */
function sourcesOf(root: string, usual: string, key: string): Place[] {
  const manifest = open(manifestFile(root))
  const listed = [at(manifest, key), at(at(manifest, 'experimental'), key)]
    .flatMap(place => (Array.isArray(place.value) ? childrenOf(place) : place))
    .filter(({ value }) => value != null)
  const files = listed.flatMap(({ value }) => (typeof value === 'string' ? path.resolve(root, value) : []))
  return [
    ...[...new Set([path.join(root, usual)].filter(isFile).concat(files))].map(file =>
      isInside(root, file) ? open(file) : { ...at(manifest, key), value: undefined },
    ),
    ...listed.filter(({ value }) => typeof value !== 'string'),
  ].map(place => (Object(place.value)[key] === undefined ? place : at(place, key)))
}

/** Fills in the plugin's folder and its options' defaults, as Claude Code does before a command runs. */
export function expand(text: string, { root, manifest }: Plugin): string {
  return text
    .replace(/\$\{?CLAUDE_PLUGIN_ROOT\}?/g, () => root)
    .replace(/\$\{user_config\.(\w+)\}/g, (_, name: string) => String(manifest.userConfig?.[name]?.default ?? OPTION))
}

function launch(label: string, { command = '', args, cwd }: Declaration, plugin: Plugin, ifForeign?: string): Effect {
  const argv = (args ? [command, ...args] : ['sh', '-c', command]).map(word => expand(word, plugin))
  const cwds = cwd === undefined ? [] : [path.resolve(plugin.root, expand(cwd, plugin))]
  return processEffect(label, [argv], { root: plugin.root, cwds, ifForeign })
}

function mayPrompt(event: string, { type, command = '', args = [], asyncRewake }: Declaration): boolean {
  const script = [command, ...args].join(' ')
  if (asyncRewake || ROWS.get(event)?.prompting?.some(field => script.includes(field))) return true
  // Any other program may block a stop, by what it prints or by its exit status.
  const isNotice = commandsOf(['sh', '-c', script]).every(([program]) => NOTIFIERS.test(nameOf(program)))
  return ROWS.get(event)?.prompting?.includes('block') === true && (type === 'http' || !isNotice)
}

function hookEffect(event: string, hook: Declaration, plugin: Plugin): Effect {
  const { type, url = UNKNOWN } = hook
  const label = `${type} hook`
  if (type === 'prompt' || type === 'agent') return { kind: 'spend', label, targets: [] }
  if (type !== 'command' && type !== 'http') return unsure(label, [], 'a hook of this type is not followed')
  const effect =
    type === 'http'
      ? httpEffect(label, [expand(url, plugin).replace(/\$\{?\w+\}?/g, UNKNOWN)], true)
      : launch(label, hook, plugin)
  const isQuiet = effect.kind === 'spend' || !mayPrompt(event, hook)
  return isQuiet ? effect : unsure(label, effect.targets, 'its answer could set the model to work')
}

function serverEffect(label: string, server: Declaration, plugin: Plugin, ifForeign?: string): Effect {
  return server.command === undefined
    ? unsure(label, targetsOf([hostOf(server.url ?? '')]), 'the server is elsewhere, and was not read')
    : launch(label, { ...server, args: server.args ?? [] }, plugin, ifForeign)
}

export function declaredPaths(plugin: Plugin): Path[] {
  const { root } = plugin
  const pathOf = (
    place: Place,
    trigger: string,
    spendClass: SpendClass,
    label: string,
    judge: (one: Declaration) => Effect,
  ): Path => {
    const { success, output } = v.safeParse(Declaration, place.value)
    const effect = success ? judge(output) : unsure(label, [], 'its declaration could not be read')
    const position = positionOfField(place.text, place.file, place.field)
    return toPath(
      effect,
      [trigger, effect.label].map(step => ({ label: step, position })),
      { class: spendClass },
      root,
    )
  }
  /** What starts with the session runs with nobody there. */
  const background = (kind: string, places: Place[], judge: (label: string, one: Declaration) => Effect): Path[] =>
    places.map(place => {
      const label = `${kind} ${Object(place.value).name ?? place.field.at(-1) ?? path.basename(place.file)}`
      return pathOf(place, 'load', 'unattended', label, one => judge(label, one))
    })
  const serversIn = (usual: string, key: string): Place[] =>
    sourcesOf(root, usual, key).flatMap(place => (isRecord(place.value) ? childrenOf(place) : place))

  const hooks = sourcesOf(root, 'hooks/hooks.json', 'hooks')
    .flatMap(childrenOf)
    .flatMap(groups => {
      const event = `classic.${groups.field.at(-1)}`
      return childrenOf(groups)
        .flatMap(group => childrenOf(at(group, 'hooks')))
        .map(hook => pathOf(hook, event, classOfEvent(event), 'hook', one => hookEffect(event, one, plugin)))
    })
  const monitors = sourcesOf(root, 'monitors/monitors.json', 'monitors').flatMap(place =>
    Array.isArray(place.value) ? childrenOf(place) : place,
  )
  return [
    ...hooks,
    ...background('monitor', monitors, (label, one) => asMonitor(launch(label, one, plugin))),
    ...background('MCP server', serversIn('.mcp.json', 'mcpServers'), (label, one) =>
      serverEffect(label, one, plugin, "the server's code is not in the plugin, and was not read"),
    ),
    ...background('LSP server', serversIn('.lsp.json', 'lspServers'), (label, one) => serverEffect(label, one, plugin)),
  ]
}
