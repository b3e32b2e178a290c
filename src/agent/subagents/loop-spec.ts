// What a subagent gets of its parent. It never gets more: no other tool, no wider mode, no folder outside.

import path from 'node:path'
import { EFFORTS } from '../../api/models.ts'
import type { Cause } from '../../kernel/cause.ts'
import { attempt } from '../../kernel/loop/sync-promise.ts'
import { modeOf } from '../context.ts'
import type { MessageRow } from '../conversation/history.ts'
import type { AgentLoop, LoopSpec } from '../loop/agent-loop.ts'
import type { PermissionMode } from '../options.ts'
import { realPathOf } from '../permissions/paths.ts'
import type { Tool } from '../tools/tool.ts'
import type { AgentType } from './agent-types.ts'
import { FORK } from './built-in-types.ts'

/** By the parent's mode, those that allow nothing that it does not. */
const NARROWER: Readonly<Record<PermissionMode, readonly PermissionMode[]>> = {
  plan: [],
  dontAsk: [],
  default: ['plan', 'dontAsk'],
  acceptEdits: ['plan', 'dontAsk', 'default'],
  bypassPermissions: ['plan', 'dontAsk', 'default', 'acceptEdits'],
}

/** Only the main conversation talks to the person. */
const MAIN_ONLY = ['AskUserQuestion']

/** An entry may be a rule, as `Bash(git *)`, an MCP server, or end in `*`. `Task` is the Agent tool's other name. */
function names(entry: string, { name }: Tool): boolean {
  const given = entry.replace(/\(.*$/s, '').replace(/^Task$/, 'Agent')
  if (given.endsWith('*')) return name.startsWith(given.slice(0, -1))
  return name === given || (given.startsWith('mcp__') && name.startsWith(`${given}__`))
}

const mayUse = ({ tools = ['*'], disallowedTools = [] }: AgentType, tool: Tool): boolean =>
  tools.some(entry => names(entry, tool)) && ![...disallowedTools, ...MAIN_ONLY].some(entry => names(entry, tool))

/** A rule such as `Bash(npm test)` was given for the session's folder, and would mean more in another. */
export async function checkFolder({ context, permissions }: AgentLoop, cwd: string): Promise<void> {
  const { files } = context.world
  const real = path.isAbsolute(cwd) ? await realPathOf(files, cwd) : undefined
  const facts = real && (await attempt(() => files.stat(real)).recover(() => undefined))
  if (!real || !facts || facts.kind !== 'dir') throw new Error(`cwd must be the absolute path of a folder: ${cwd}`)
  if (modeOf(context) !== 'bypassPermissions' && !(await permissions.inWorkingFolders(real)))
    throw new Error(`A subagent works inside the working folder, and ${cwd} is outside it.`)
}

export function loopSpecOf(
  parent: AgentLoop,
  type: AgentType,
  { id, model, cwd = parent.context.folder.path }: { id: string; model: string; cwd: string | undefined },
): LoopSpec {
  const { permissions, conversation, context } = parent
  // Asked at each call, since the session's mode may change.
  const mode = (): PermissionMode =>
    NARROWER[modeOf(context)].find(narrower => narrower === type.permissionMode) ?? modeOf(context)
  const effort = EFFORTS.find(level => level === type.effort)
  const limits = [type.maxTurns, context.options.maxTurns].filter(limit => limit !== undefined)
  const place = `The working folder is ${cwd}, on ${context.world.machine.platform}.`
  const systemPrompt = type.name === FORK.name ? conversation.prefix.sentSystem : `${type.prompt}\n\n${place}`
  const contextBlocks = async (cause: Cause) =>
    (await conversation.readContext(cause)).filter(({ name }) => !(type.omitClaudeMd && name === 'claudeMd'))
  return {
    ...{ id, parent, model, permissions },
    ...(effort && { effort }),
    toolSources: [async () => (await parent.tools.all()).filter(tool => mayUse(type, tool))],
    subagent: { type: type.name, systemPrompt, contextBlocks, mode, cwd, maxTurns: Math.min(...limits) },
  }
}

/** The parent's conversation, less the tool calls that have no result yet. */
export function forkedRows({ conversation: { rows } }: AgentLoop): MessageRow[] {
  const answered = new Set(rows.flatMap(({ content }) => content.map(block => block.tool_use_id)))
  return rows.filter(({ content }) => content.every(block => block.type !== 'tool_use' || answered.has(block.id)))
}
