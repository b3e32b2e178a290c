import * as is from '../checks.ts'
import { live, type Rows, testOnly } from '../row.ts'
import { checkContextKept, context, holding, maybeFlag, maybeText, name, words } from './shared.ts'
import { WHY } from './why-test-only.ts'

const FLAGS = ['isDeferred', 'isReadOnly', 'isConcurrencySafe', 'isDestructive', 'runsCode'] as const
const decision = is.oneOf('allow', 'ask', 'deny')
const RESULT_OR_DENY = holding('result', { context })

export const TOOL = {
  'tool.call': live.event(['perTurn', 'gate', 'holdsQueue', 'refusesPrompts', 'redirectable'], {
    params: ['...'],
    args: { tool: is.filled },
    pinned: ['tool', '$shadowed'],
    kept: ['tool_use_id', 'agentId'],
    ...RESULT_OR_DENY,
    verify: checkContextKept,
    alsoRaises: ['tool.check', 'tool.run', 'classic.PreToolUse', 'classic.PostToolUse'],
  }),
  'tool.check': live.event(['perTurn', 'gate', 'holdsQueue', 'admitsTool'], {
    params: [['tool', 'input']],
    args: { tool: is.filled, input: is.record },
    pinned: ['tool', 'input'],
    kept: ['tool_use_id', 'agentId'],
    result: { decision, reason: maybeText },
  }),
  'tool.describe': live.event(['unattended', 'holdsQueue'], {
    pinned: ['tool'],
    kept: ['provider', 'mcpServer'],
    input: { description: is.string, isDeferred: maybeFlag },
    result: { description: is.string, isDeferred: maybeFlag, breakPromptCache: maybeFlag },
  }),
  'tool.judge': testOnly.because(WHY.noClassifier).event(['perTurn', 'gate', 'holdsQueue'], {
    pinned: ['tool', 'input'],
    kept: ['tool_use_id', 'agentId'],
    result: { decision, reason: maybeText },
  }),
  'tool.list': live.method([], { traits: ['holdsQueue'] }),
  'tool.offer': live.event(['unattended', 'gate', 'holdsQueue'], {
    pinned: ['tool'],
    kept: ['provider', 'for', 'agentId', 'subagentType'],
    result: { isOffered: is.boolean, breakPromptCache: maybeFlag },
  }),
  'tool.register': live.method([['name', 'description', 'inputSchema', ...FLAGS, 'searchHint', 'whenToUse', 'title']], {
    kind: 'registration',
    defaults: { inputSchema: { type: 'object' } },
    args: { name, description: words, inputSchema: is.record, isDeferred: maybeFlag },
    pinned: ['name'],
    traits: ['holdsQueue'],
  }),
  'tool.run': live.event(['perTurn', 'gate', 'holdsQueue', 'pinsAll', 'admitsTool', 'exactOnly'], {
    pinned: ['tool', 'tool_use_id'],
    kept: ['agentId', 'requestMeta'],
    ...RESULT_OR_DENY,
  }),
  'mcp.call': live.method(['server', 'tool', 'args', ['asApp']], {
    defaults: { args: {} },
    args: { server: is.string, tool: is.string, args: is.record },
  }),
  'mcp.connect': live.method(['server'], { args: { server: is.filled }, pinned: ['server'], kept: ['provider'] }),
} satisfies Rows<'tool' | 'mcp'>
