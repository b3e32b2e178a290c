// A server's tool as the model and the hooks see it.
import type { ApiContentBlock, McpContentBlock, McpToolResult } from 'claude-code'
import { textBlock } from '../../agent/conversation/history.ts'
import type { Tool } from '../../agent/tools/tool.ts'
import { textOf } from '../../base/text.ts'
import type { McpReply, McpTool } from '../../worlds/mcp.ts'
import type { Server } from './server.ts'

/** Of one result's text, for the model. A mod gets it whole. */
const MAX_TEXT = 100_000

/** A name as it stands inside a tool's. */
export const spelled = (name: string): string => name.replace(/[^\w-]/g, '_')

/** The server keeps it for an app. */
export function isHidden({ _meta }: McpTool): boolean {
  const { visibility } = Object(_meta?.ui)
  return Array.isArray(visibility) && !visibility.includes('model')
}

function blockOf(block: McpContentBlock, server: string): ApiContentBlock {
  const { type, text, uri, name, mimeType, data, resource } = block
  if (type === 'text') return textBlock(text ?? '')
  if (type === 'image') return { type, source: { type: 'base64', media_type: mimeType, data } }
  if (type === 'resource_link') return textBlock(`[Resource link: ${name}] ${uri}`)
  if (type !== 'resource') return textBlock(`[${type} from ${server}, left out: ${mimeType}]`)
  const embedded = Object(resource)
  const body = embedded.text ?? `(binary, left out: ${embedded.mimeType ?? 'of no known type'})`
  return textBlock(`[Resource from ${server} at ${embedded.uri}] ${body}`)
}

function shortened(result: string | ApiContentBlock[]): string | ApiContentBlock[] {
  const text = textOf(result)
  if (text.length <= MAX_TEXT) return result
  return `${text.slice(0, MAX_TEXT).replace(/[\ud800-\udbff]$/, '')}\n[Cut here, of ${text.length} characters. Ask the tool for less.]`
}

export function toolOf(server: Server, listed: McpTool, onReply?: (reply: McpReply) => void): Tool {
  const { name, source, provider } = server.declaration
  return {
    name: `mcp__${spelled(name)}__${spelled(listed.name)}`,
    description: listed.description ?? '',
    inputSchema: listed.inputSchema,
    actsAs: 'mcp.call',
    server: { provenance: { name, source }, provider, facts: server.facts },
    async run(input, { signal, call }) {
      const reply = await server.call(listed.name, input, signal)
      const blocks = reply.content.map(block => blockOf(block, name))
      if (reply.isError) throw new Error(textOf(shortened(blocks)) || 'The tool failed, and did not say why.')
      onReply?.(reply)
      const { structuredContent } = reply
      const json = JSON.stringify(structuredContent)
      const media = blocks.filter(({ type }) => type !== 'text')
      const result = json === undefined ? blocks : media.length > 0 ? [...media, textBlock(json)] : json
      return call.caller ? result : shortened(result)
    },
  }
}

export function contentOf(result: unknown): McpContentBlock[] {
  if (Array.isArray(result) && result.every(block => typeof block?.type === 'string')) return result
  return [textBlock(typeof result === 'string' ? result : (JSON.stringify(result) ?? ''))]
}

/** What the model never reads of a reply. */
export function extrasOf({ content, structuredContent, _meta = {} }: McpReply): Partial<McpToolResult> {
  const own = Object.entries(_meta).filter(([key]) => !/^(com\.)?(anthropic|claude)[\w.]*\//.test(key))
  const serverContent = content.map(({ data: _, ...block }) => block)
  return {
    ...(structuredContent !== undefined && { structuredContent, serverContent }),
    ...(own.length > 0 && { _meta: Object.fromEntries(own) }),
  }
}
