// What fills a conversation's window, for `$.session.usage({ breakdown })`. Sizes are estimates, and ask the API nothing.

import type {
  ContextCategory,
  ContextCategoryId,
  ContextGridSquare,
  ContextMessageBreakdown,
  ContextNamedTokens,
  ContextToolCalls,
  SessionContextBreakdown,
} from 'claude-code'
import { factsOf, labelOf } from '../../api/models.ts'
import { entry } from '../../base/maps.ts'
import { estimateTokens } from '../../base/tokens.ts'
import type { Agent } from '../agent.ts'
import { startingFiles } from '../instructions/files.ts'
import { MEMORY_TYPES } from '../instructions/instructions.ts'
import { type AgentLoop, COMPACT_AT } from '../loop/agent-loop.ts'
import type { MessageRow } from './history.ts'
import { systemSections } from './instructions.ts'

/** Each row's label, its colour in the theme, and its kind. */
const CATEGORIES = {
  system_prompt: ['System prompt', 'promptBorder', 'used'],
  system_tools: ['System tools', 'inactive', 'used'],
  mcp_tools: ['MCP tools', 'cyan_FOR_SUBAGENTS_ONLY', 'used'],
  custom_agents: ['Custom agents', 'permission', 'used'],
  skills: ['Skills', 'warning', 'used'],
  memory_files: ['Memory files', 'claude', 'used'],
  messages: ['Messages', 'purple_FOR_SUBAGENTS_ONLY', 'used'],
  autocompact_buffer: ['Autocompact buffer', 'inactive', 'buffer'],
  free_space: ['Free space', 'promptBorder', 'free'],
} as const satisfies Partial<Record<ContextCategoryId, unknown>>

type Id = keyof typeof CATEGORIES

const NARROW_COLUMNS = 80

const total = (parts: readonly { tokens: number }[]): number => parts.reduce((sum, { tokens }) => sum + tokens, 0)

function categoriesOf(sizes: Partial<Record<Id, number>>): ContextCategory[] {
  return (Object.entries(sizes) as [Id, number][]).flatMap(([id, tokens]) => {
    const [name, color, kind] = CATEGORIES[id]
    return tokens > 0 || kind === 'free' ? [{ id, name, tokens, color, isDeferred: false, kind }] : []
  })
}

/** What is used comes first, with a square at least for each row. The buffer comes last, and the rest is free. */
function gridOf(categories: readonly ContextCategory[], window: number, columns: number): ContextGridSquare[][] {
  const [isNarrow, isLarge] = [columns < NARROW_COLUMNS, window >= 1e6]
  const width = isNarrow ? 5 : isLarge ? 20 : 10
  const height = isNarrow && !isLarge ? 5 : 10
  const size = width * height
  const squaresOf = (wanted: ContextCategory['kind'], count?: number): ContextGridSquare[] =>
    categories
      .filter(({ kind }) => kind === wanted)
      .flatMap(({ name: categoryName, color, tokens }) => {
        const exact = (size * tokens) / window
        const square = { color, isFilled: true, categoryName, tokens, percentage: Math.round((100 * tokens) / window) }
        return Array.from({ length: count ?? Math.max(1, Math.round(exact)) }, (_, at) => ({
          ...square,
          squareFullness: count === undefined ? Math.min(1, exact - at) : 1,
        }))
      })
  const [used, buffer] = [squaresOf('used'), squaresOf('buffer')]
  const squares = [...used, ...squaresOf('free', Math.max(0, size - used.length - buffer.length)), ...buffer]
  return Array.from({ length: height }, (_, row) => squares.slice(row * width, (row + 1) * width))
}

function messageBreakdownOf(rows: readonly MessageRow[]): ContextMessageBreakdown {
  const sizes = { userMessageTokens: 0, assistantMessageTokens: 0 }
  const byName = new Map<string, ContextToolCalls>()
  const byUseId = new Map<unknown, ContextToolCalls>()
  const attachments = new Map<string, ContextNamedTokens>()
  for (const { type, content, isMeta, door = 'note' } of rows) {
    for (const block of type === 'system' ? [] : content) {
      const tokens = estimateTokens(block)
      const answered = byUseId.get(block.tool_use_id)
      if (block.type === 'tool_use') {
        const name = String(block.name)
        const calls = entry(byName, name, () => ({ name, callTokens: 0, resultTokens: 0 }))
        calls.callTokens += tokens
        byUseId.set(block.id, calls)
      } else if (answered) answered.resultTokens += tokens
      else if (isMeta) entry(attachments, door, () => ({ name: door, tokens: 0 })).tokens += tokens
      else sizes[type === 'user' ? 'userMessageTokens' : 'assistantMessageTokens'] += tokens
    }
  }
  const toolCallsByType = [...byName.values()]
  const attachmentsByType = [...attachments.values()]
  return {
    ...{ ...sizes, toolCallsByType, attachmentsByType, redirectedContextTokens: 0, unattributedTokens: 0 },
    attachmentTokens: total(attachmentsByType),
    toolCallTokens: toolCallsByType.reduce((sum, calls) => sum + calls.callTokens, 0),
    toolResultTokens: toolCallsByType.reduce((sum, calls) => sum + calls.resultTokens, 0),
  }
}

/** The system prompt and the tools as they were last sent, or before any request as they stand. No hook is asked. */
async function headOf({ conversation, context, tools }: AgentLoop) {
  const sent = conversation.canFork ? conversation.fork([], []) : undefined
  const listed =
    (sent?.tools as { name: string }[] | undefined) ??
    (await tools.all()).map(({ name, description, inputSchema }) => ({ name, description, input_schema: inputSchema }))
  return {
    system: estimateTokens(sent ? sent.system : systemSections(context).map(({ text }) => text)),
    tools: listed.map(tool => ({ name: tool.name, tokens: estimateTokens(tool) })).sort((a, b) => b.tokens - a.tokens),
  }
}

/** The agent types and skills that the model is told of. With a host's own tools it is told of none. */
async function listingsOf(agent: Agent) {
  const { options, skills: known } = agent.context
  const types = options.tools ? [] : await (await agent.loadSubagents()).types.all()
  const listed = options.tools ? [] : await known.forModel()
  const skillFrontmatter = listed.map(({ id: name, source, plugin, description }) => ({
    ...{ name, source, ...(plugin && { pluginName: plugin.name }) },
    tokens: estimateTokens(`${name}: ${description}`),
  }))
  const [count, tokens] = [listed.length, total(skillFrontmatter)]
  return {
    agents: types
      .filter(({ source }) => source !== 'built-in')
      .map(({ name, source, description }) => ({
        agentType: name,
        source,
        tokens: estimateTokens(`${name}: ${description}`),
      })),
    skills: { totalSkills: count, includedSkills: count, tokens, skillFrontmatter },
    slashCommands: { totalCommands: count, includedCommands: count, tokens },
  }
}

export async function breakdownOf(agent: Agent, columns = NARROW_COLUMNS): Promise<SessionContextBreakdown> {
  const loop = agent.main
  const { model, conversation, context } = loop
  const { window } = factsOf(model)
  const { system, tools } = await headOf(loop)
  const systemTools = tools.filter(({ name }) => !name.startsWith('mcp__'))
  const mcpTools = tools
    .filter(({ name }) => name.startsWith('mcp__'))
    .map(tool => ({ ...tool, serverName: tool.name.split('__')[1] ?? '', isLoaded: true }))
  const memoryFiles = (await startingFiles(context)).map(({ path, kind, content }) => ({
    path,
    type: MEMORY_TYPES[kind],
    tokens: estimateTokens(content),
  }))

  const listings = await listingsOf(agent)
  // Once sent, the agent types stand in the Agent tool's description, and the skills in a message.
  const [ofAgents, ofSkills] = [total(listings.agents), listings.skills.tokens]
  const [agentsSent, skillsSent] = conversation.canFork ? [ofAgents, ofSkills] : [0, 0]
  const ofSystemTools = Math.max(0, total(systemTools) - agentsSent)

  const fixed = system + ofSystemTools + total(mcpTools) + ofAgents + ofSkills + total(memoryFiles)
  const estimated = estimateTokens(conversation.rows.flatMap(({ type, content }) => (type === 'system' ? [] : content)))
  // Once the API has counted a request, the messages take what the other rows leave of its count.
  const messages = Math.max(0, conversation.tokens === undefined ? estimated - skillsSent : conversation.tokens - fixed)
  const totalTokens = fixed + messages
  const autoCompactThreshold = Math.round(COMPACT_AT * window)
  const categories = categoriesOf({
    ...{ system_prompt: system, system_tools: ofSystemTools, mcp_tools: total(mcpTools) },
    ...{ custom_agents: ofAgents, skills: ofSkills },
    ...{ memory_files: total(memoryFiles), messages, autocompact_buffer: window - autoCompactThreshold },
    free_space: Math.max(0, autoCompactThreshold - totalTokens),
  })
  return {
    ...{ categories, totalTokens, maxTokens: window, rawMaxTokens: window, model, modelLabel: labelOf(model) },
    ...{ memoryFiles, mcpTools, systemTools, ...listings, autoCompactThreshold, isAutoCompactEnabled: true },
    autocompactSource: labelOf(model) ? 'model-default' : 'unknown-model',
    percentage: Math.round((100 * totalTokens) / window),
    gridRows: gridOf(categories, window, columns),
    apiUsage: conversation.cache.usage ?? null,
    messageBreakdown: messageBreakdownOf(conversation.rows),
    isPersistedOffBox: false,
  }
}
