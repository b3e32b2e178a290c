import type { Fields } from '../../api/methods.ts'
import type { Clock } from '../../kernel/loop/clock.ts'
import type { Mcp, McpReply } from '../mcp.ts'
import { wait } from '../wait.ts'

export interface McpScript {
  /** Those that the model is offered. */
  readonly tools: readonly { readonly server: string; readonly tool: string }[]
  answer(server: string, tool: string, args: Fields): McpReply & { readonly ms?: number }
}

/** It parses as JSON, which is what most mods do with a tool's text. */
export const MADE_UP_REPLY: McpReply = { content: [{ type: 'text', text: '{}' }] }

const UNSCRIPTED: McpScript = { tools: [], answer: () => MADE_UP_REPLY }

/** Starts nothing. Every server connects at once. */
export const virtualMcp = (clock: Clock, script = UNSCRIPTED): Mcp => ({
  scriptedServers: [...new Set(script.tools.map(({ server }) => server))],
  connect: async ({ name }) => ({
    tools: script.tools
      .filter(({ server }) => server === name)
      .map(({ tool }) => ({ name: tool, inputSchema: { type: 'object' } })),
    async call(tool, args, signal) {
      const { ms, ...reply } = script.answer(name, tool, args)
      if (ms) await wait(clock, ms, signal)
      signal.throwIfAborted()
      return reply
    },
  }),
})
