import * as is from '../checks.ts'
import { live, type Rows } from '../row.ts'
import { checkContextKept, context, maybeFlag, maybeText, name, words } from './shared.ts'

const VISIBILITY = ['isHidden', 'isTerminalOnly', 'isWorkspaceFree'] as const
const aliases = is.optional(is.listOf('names', name))

export const COMMAND = {
  'command.describe': live.event(['unattended'], {
    pinned: ['command', 'immediate'],
    kept: ['provider'],
    input: { description: is.string, argumentHint: maybeText, isHidden: is.boolean },
    result: { description: is.string, argumentHint: maybeText, isHidden: is.boolean },
  }),
  'command.list': live.method([]),
  'command.register': live.method([['name', 'description', 'argumentHint', 'immediate', 'aliases', ...VISIBILITY]], {
    kind: 'registration',
    args: { name, description: words, argumentHint: maybeText, immediate: maybeFlag, aliases, isHidden: maybeFlag },
  }),
  'command.run': live.event(['asked', 'gate', 'holdsQueue'], {
    params: [['command', 'args']],
    defaults: { args: '' },
    args: { command: is.filled, args: maybeText },
    pinned: ['command', 'origin'],
    kept: ['presentation'],
    input: { args: is.string },
    result: { text: maybeText, context, exitCode: is.optional(is.wholeNumber(0, 255)), ref: is.optional(is.number) },
    // Claude Code reads a string or a number as a result with no text.
    bareResult: is.shape('a value', value => value !== null && !is.isRecord(value)),
    verify: (result, answered) => (result.context ? checkContextKept(result, answered) : undefined),
  }),
} satisfies Rows<'command'>
