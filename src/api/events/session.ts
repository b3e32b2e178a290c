import { isDeepStrictEqual } from 'node:util'
import * as is from '../checks.ts'
import type { Fields } from '../methods.ts'
import { live, type Rows, testOnly } from '../row.ts'
import { maybePositive, maybeText, only } from './shared.ts'
import { WHY } from './why-test-only.ts'

const transcript = is.shape('a list of at least one message', value => Array.isArray(value) && value.length > 0)
const redactable = is.shape(
  'a text of at most 100000 characters',
  text => typeof text === 'string' && text.length <= 1e5,
)
const tokenCounts = is.objectWith({
  input_tokens: is.number,
  output_tokens: is.number,
  cache_read_input_tokens: is.number,
  cache_creation_input_tokens: is.number,
})

/** A hook rewrites a row on the way in. Its answer only reports what was stored. */
function checkAppended(result: Fields, answered: unknown, e: Fields | undefined): string | undefined {
  if (result.deny !== undefined) {
    const isPlugins = is.isRecord(e?.origin) && e.origin.kind === 'plugin'
    return isPlugins ? undefined : "returned { deny } for one of the engine's rows; only a plugin's can be refused"
  }
  if (!is.isRecord(answered)) return 'returned a row without calling next(); pass the rewritten row to next() instead'
  if (result.uuid === answered.uuid && isDeepStrictEqual(result.message, answered.message)) return undefined
  return 'returned another row than next() stored; pass the rewritten row to next() instead'
}

export const SESSION = {
  'session.append': live.event(['perTurn', 'gate', 'holdsQueue'], {
    params: [['message', 'agentId']],
    args: { message: is.objectWith({ type: is.oneOf('user', 'system'), content: is.list }), agentId: maybeText },
    pinned: ['door', 'origin', 'uuid'],
    kept: ['agentId'],
    input: { message: is.record },
    result: { message: is.record, uuid: is.string },
    refusal: { key: 'deny', excludes: 'message', isEarly: true },
    verify: checkAppended,
  }),
  'session.attach': testOnly.because(WHY.noClients).event(['unattended'], {
    pinned: ['surface', 'clientId'],
    kept: ['viewport'],
    result: { clientId: is.string },
  }),
  'session.authorize': live.method([]),
  'session.compact': live.event(['perTurn', 'gate', 'holdsQueue'], {
    params: [['instructions']],
    spends: true,
    args: { instructions: maybeText },
    kept: ['trigger', 'agentId'],
    input: { instructions: maybeText, messages: transcript },
    result: {
      messages: transcript,
      tokensBefore: is.optional(is.number),
      tokensAfter: is.optional(is.number),
      usage: is.optional(tokenCounts),
    },
    refusal: { key: 'skip', reason: is.filled, excludes: 'messages', isEarly: true },
  }),
  'session.cwd': live.method([]),
  'session.detach': testOnly.because(WHY.noClients).event(['unattended'], {
    pinned: ['surface', 'clientId', 'reason'],
    result: { clientId: is.string },
  }),
  'session.end': live.event(['unattended', 'holdsQueue'], {
    pinned: ['reason', 'sessionId', 'resume'],
    result: { sessionId: is.string },
  }),
  'session.id': live.method([]),
  'session.identity': live.method([]),
  'session.info': live.method([]),
  'session.load': live.event(['unattended', 'gate', 'holdsQueue'], {
    params: ['...'],
    args: e => (is.filled.fits(e.id) || is.list.fits(e.messages) ? undefined : 'it takes { id }, { messages } or both'),
    kept: ['id', 'messages'],
    result: { id: is.string },
    refusal: { key: 'skip', reason: is.filled, excludes: 'id' },
  }),
  'session.machine': live.method([]),
  'session.measure': live.event(['perTurn'], {
    pinned: ['context', 'rateLimits', 'cost', 'promptCache', 'changed'],
    result: { changed: is.list },
  }),
  'session.messages': live.method(['...'], {
    args: only({
      id: maybeText,
      agentId: maybeText,
      as: is.optional(is.oneOf('api')),
      last: is.optional(is.wholeNumber(1, 4096)),
      after: maybeText,
      name: maybeText,
    }),
  }),
  'session.model': live.method([]),
  'session.receive': live.event(['unattended', 'gate', 'aboutAgent'], {
    pinned: ['origin', 'event'],
    kept: ['agentId'],
    input: { text: is.string },
    result: { text: is.string },
    refusal: { key: 'consumed' },
  }),
  'session.redact': live.method(['text'], { args: { text: redactable } }),
  'session.repo': live.method([]),
  'session.root': live.method([]),
  'session.send': live.event(['unattended', 'gate'], {
    params: ['...'],
    spends: true,
    args: { to: is.either(is.filled, is.record), text: is.filled },
    pinned: ['origin'],
    kept: ['agentId'],
    input: { to: is.filled, text: is.filled },
    result: result =>
      result.isDelivered === true || (result.isDelivered === false && is.filled.fits(result.reason))
        ? undefined
        : 'it must be { isDelivered: true } or { isDelivered: false, reason }',
  }),
  'session.start': live.event(['unattended', 'holdsQueue'], { input: { cwd: is.string }, result: { cwd: is.string } }),
  'session.state': live.event(['unattended'], { pinned: ['status', 'waitingFor'], result: { status: is.string } }),
  'session.stop': live.event(['unattended'], {
    pinned: ['isTurnRunning'],
    kept: ['source', 'via'],
    result: { isTurnRunning: is.boolean },
  }),
  'session.surface': live.method([]),
  'session.surfaces': live.method([]),
  'session.turns': live.method([]),
  'session.usage': live.method(['...'], {
    args: only({ breakdown: is.optional(is.oneOf('summary', 'full')), columns: maybePositive }),
  }),
  'session.version': live.method([]),
  'session.waitUntil': live.method(['work', '...'], { kind: 'notice' }),
} satisfies Rows<'session'>
