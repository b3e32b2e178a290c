import * as is from '../checks.ts'
import { live, type Rows } from '../row.ts'
import { absolutePath, maybeText, name, words } from './shared.ts'

const toolNames = is.optional(is.strings)

export const AGENT = {
  'agent.call': live.method(['...', '...'], { spends: true, args: { tool: is.filled, input: is.record } }),
  'agent.limits': live.method([]),
  'agent.list': live.method([]),
  'agent.offer': live.event(['unattended', 'gate', 'aboutAgent', 'holdsQueue'], {
    pinned: ['agent', 'source'],
    kept: ['provider', 'agentId'],
    input: { description: is.string },
    result: { isOffered: is.boolean },
  }),
  'agent.register': live.method(['...'], {
    kind: 'registration',
    args: {
      name,
      description: words,
      prompt: is.filled,
      tools: toolNames,
      disallowedTools: toolNames,
      model: maybeText,
      maxTurns: is.optional(is.wholeNumber(1)),
    },
  }),
  'agent.report': live.event(['perTurn', 'gate', 'aboutAgent'], {
    pinned: ['agentId', 'subagentType', 'status'],
    kept: ['parentAgentId', 'copiedTo', 'provider'],
    input: { text: is.string },
    result: { text: is.string },
    refusal: { key: 'consumed' },
  }),
  'agent.spawn': live.event(['perTurn', 'gate'], {
    params: ['...'],
    spends: true,
    args: { prompt: words },
    pinned: ['tool_use_id', 'parentModel', 'permissionMode', 'fork', 'name'],
    kept: ['provider', 'parentAgentId'],
    input: {
      prompt: is.filled,
      description: is.string,
      subagentType: is.string,
      model: maybeText,
      background: is.boolean,
      cwd: is.optional(absolutePath),
    },
    result: { model: is.string },
    refusal: { key: 'deny', excludes: 'model', isEarly: true },
  }),
} satisfies Rows<'agent'>
