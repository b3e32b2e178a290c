import * as is from '../checks.ts'
import { live, type Rows } from '../row.ts'
import { maybeFlag } from './shared.ts'

const effort = is.oneOf('low', 'medium', 'high', 'xhigh', 'max')
const textBlocks = is.listWith({ text: is.string })
/** The API would fetch a URL for the mod, past `--deny http`. */
const isInline = (block: unknown): boolean =>
  is.isRecord(block) &&
  !/^(url|file)$/.test(Object(block.source).type) &&
  [block.content, Object(block.source).content].every(inner => !Array.isArray(inner) || inner.every(isInline))
const turns = is.listWith({
  role: is.oneOf('user', 'assistant'),
  content: is.listOf('blocks', is.shape('a block', isInline)),
})
const messages = is.shape(
  "messages { role, content: [blocks] }, the first and the last a user's, 3.5 MiB at most, with no media by URL or file id",
  value =>
    turns.fits(value) &&
    [0, -1].every(index => (value as { role: string }[]).at(index)?.role === 'user') &&
    Buffer.byteLength(JSON.stringify(value)) <= 3.5 * 2 ** 20,
)
const completion = is.having({
  prompt: is.either(is.string, textBlocks, messages),
  system: is.optional(is.either(is.string, textBlocks)),
  thinking: maybeFlag,
  schema: is.optional(is.record),
})
// A request that extends a conversation takes that conversation's model.
const completing: is.Check = e =>
  e.from === undefined && typeof e.model !== 'string' ? '{ model } must be a string' : completion(e)
const stepChunk = is.either(
  is.objectWith({ kind: is.oneOf('text', 'thinking'), index: is.number, text: is.string }),
  is.objectWith({ kind: is.oneOf('tool'), index: is.number, id: is.string, name: is.string }),
  is.objectWith({ kind: is.oneOf('input'), index: is.number, json: is.string }),
  is.objectWith({ kind: is.oneOf('stop', 'engine') }),
)

export const MODEL = {
  'model.classify': live.method(['text', 'labels', 'options'], {
    spends: true,
    args: { text: is.string, labels: is.list },
  }),
  'model.complete': live.method(['...', '...'], { spends: true, args: completing }),
  'model.fork': live.method(['...', '...'], { spends: true, args: { prompt: is.filled, effort: is.optional(effort) } }),
  'model.stream': live.method(['...', '...'], {
    kind: 'stream',
    event: 'model.complete',
    spends: true,
    args: completing,
  }),
  'turn.abort': live.method([['turnId']], { args: { turnId: is.filled } }),
  'turn.complete': live.event(['perTurn', 'aboutAgent'], {
    kept: ['agentId'],
    input: { answer: is.string },
    result: { text: is.string },
  }),
  'turn.start': live.event(['perTurn'], {
    kept: ['agentId'],
    input: { turnId: is.string },
    result: { turnId: is.string },
  }),
  'turn.step': live.event(['perTurn', 'holdsQueue', 'prolongs'], {
    pinned: ['turnId', 'index', 'messageCount'],
    kept: ['agentId'],
    input: { model: is.filled, effort: is.optional(is.either(effort, is.number)) },
    result: { turnId: is.string, index: is.number, answer: is.string, toolUses: is.list },
    chunk: is.shape('a TurnStepChunk', stepChunk.fits),
  }),
} satisfies Rows<'model' | 'turn'>
