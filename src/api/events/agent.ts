import * as is from '../checks.ts'
import { live, type Rows, testOnly } from '../row.ts'
import { absolutePath, maybeText, name, words } from './shared.ts'

export const AGENT = {
  'agent.call': testOnly.method(['...', '...'], { spends: true, args: { tool: is.filled, input: is.record } }),
  'agent.limits': testOnly.method([]),
  'agent.list': live.method([]),
  'agent.offer': testOnly.event(['unattended', 'gate'], {
    pinned: ['agent', 'source'],
    kept: ['provider', 'agentId'],
    input: { description: is.string },
    result: { isOffered: is.boolean },
  }),
  'agent.register': testOnly.method(['...'], {
    kind: 'registration',
    args: { name, description: words, prompt: is.filled },
  }),
  'agent.report': testOnly.event(['perTurn', 'gate'], {
    pinned: ['agentId', 'subagentType', 'status'],
    kept: ['parentAgentId', 'copiedTo', 'provider'],
    input: { text: is.string },
    result: { text: is.string },
    refusal: { key: 'consumed' },
  }),
  'agent.spawn': testOnly.event(['perTurn', 'gate'], {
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
