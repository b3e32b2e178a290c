// MCP servers as `.mcp.json`, a manifest, `--mcp-config` and the library declare them.
import path from 'node:path'
import type { PluginProvides } from 'claude-code'
import * as is from '../api/checks.ts'
import { isRecord } from '../api/checks.ts'
import { InputError } from '../base/errors.ts'
import { isFile, isInside, readExactText } from './files.ts'
import { type JsonObject, parseJsonObject } from './json.ts'
import type { Plugin } from './plugin.ts'

type Texts = Readonly<Record<string, string>>

export type McpServerConfig =
  | { readonly type: 'stdio'; readonly command: string; readonly args: readonly string[]; readonly env: Texts }
  | { readonly type: 'http' | 'sse' | 'ws'; readonly url: string; readonly headers: Texts }

/** By key. */
export type McpServerConfigs = ReadonlyMap<string, McpServerConfig>

const texts = is.optional(
  is.shape('an object of strings', value => isRecord(value) && Object.values(value).every(is.string.fits)),
)
const LOCAL = { command: is.filled, args: is.optional(is.strings), env: texts }
const REMOTE = { type: is.oneOf('stdio', 'http', 'streamable-http', 'sse', 'ws'), url: is.filled, headers: texts }

function parseServer(given: unknown): McpServerConfig | string {
  if (!isRecord(given)) return 'it must be an object, such as { "command": "node", "args": ["server.js"] }'
  const { type = 'stdio', command, args = [], env = {}, url, headers = {} } = given
  if (given.type === undefined && command === undefined && url) return 'a server with a url needs "type": "http"'
  if (type === 'stdio') return is.checkFields(LOCAL, given) ?? ({ type, command, args, env } as McpServerConfig)
  const config = { type: type === 'streamable-http' ? 'http' : type, url, headers }
  return is.checkFields(REMOTE, given) ?? (config as McpServerConfig)
}

type OnFault = (error: InputError) => void

const refuse: OnFault = error => {
  throw error
}

/** One wrong entry leaves the others standing, unless `onFault` throws. */
export function parseServers(servers: unknown, file: string, onFault = refuse): McpServerConfigs {
  if (!isRecord(servers)) throw new InputError('write { "mcpServers": { "name": { "command": "…" } } }', { file })
  const configs = new Map<string, McpServerConfig>()
  for (const [key, given] of Object.entries(servers)) {
    const config = parseServer(given)
    if (typeof config === 'string') onFault(new InputError(`the MCP server "${key}": ${config}`, { file }))
    else configs.set(key, config)
  }
  return configs
}

const readJson = (file: string): JsonObject => parseJsonObject(readExactText(file), file)

/** The values of `--mcp-config`: JSON text, or the path of a file. A later one wins. */
export const readMcpFlags = (values: readonly string[], cwd: string): McpServerConfigs =>
  new Map(
    values.flatMap(value => {
      const isText = value.trim().startsWith('{')
      const file = isText ? '--mcp-config' : path.resolve(cwd, value)
      return [...parseServers((isText ? parseJsonObject(value.trim(), file) : readJson(file)).mcpServers, file)]
    }),
  )

function orFault(read: () => McpServerConfigs, onFault: OnFault): McpServerConfigs {
  try {
    return read()
  } catch (error) {
    if (!(error instanceof InputError)) throw error
    onFault(error)
    return new Map()
  }
}

export const readProjectServers = (file: string, onFault: OnFault): McpServerConfigs =>
  orFault(() => parseServers(isFile(file) ? readJson(file).mcpServers : {}, file, onFault), onFault)

/** Its `.mcp.json`, then what its manifest lists. A plugin's file may leave `mcpServers` out. */
export function readPluginServers({ root, manifest }: Plugin, onFault: OnFault): McpServerConfigs {
  const read = (source: unknown): McpServerConfigs => {
    if (typeof source !== 'string') return parseServers(source, root, onFault)
    const file = path.resolve(root, source)
    if (/\.(mcpb|dxt)$/.test(file)) throw new InputError('tickover does not unpack MCP bundles', { file })
    if (!isInside(root, file)) throw new InputError("mcpServers names a file outside the plugin's folder", { file })
    const json = readJson(file)
    return parseServers(json.mcpServers ?? json, file, onFault)
  }
  const sources = [isFile(path.join(root, '.mcp.json')) ? '.mcp.json' : [], manifest.mcpServers ?? []].flat()
  return new Map(sources.flatMap(source => [...orFault(() => read(source), onFault)]))
}

/** A server as `plugin.register` lists it. */
export const serverEntryOf = (name: string, config: McpServerConfig): PluginProvides['mcpServers'][number] =>
  config.type === 'stdio'
    ? { name, type: config.type, target: config.command, args: config.args }
    : { name, type: config.type, target: config.url }

/** Fills in `${NAME}` and `${NAME:-default}`. As in Claude Code, a name that has no value stays as it is written. */
export function expandServer(config: McpServerConfig, lookUp: (name: string) => string | undefined): McpServerConfig {
  const expand = (text: string): string =>
    text.replace(/\$\{([\w.]+)(?::-([^}]*))?\}/g, (whole, name, fallback) => lookUp(name) ?? fallback ?? whole)
  const expandAll = (all: Texts): Texts =>
    Object.fromEntries(Object.entries(all).map(([name, text]) => [name, expand(text)]))
  if (config.type !== 'stdio') return { ...config, url: expand(config.url), headers: expandAll(config.headers) }
  return { ...config, command: expand(config.command), args: config.args.map(expand), env: expandAll(config.env) }
}
