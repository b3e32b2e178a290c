import { isDeepStrictEqual } from 'node:util'
import {
  absolutePath,
  boolean,
  type Check,
  configValue,
  contextBlocks,
  decorations,
  either,
  filled,
  having,
  isRecord,
  list,
  listOf,
  listWith,
  matching,
  number,
  objectWith,
  oneOf,
  optional,
  record,
  type Shape,
  string,
  strings,
  transcript,
  wholeNumber,
} from './checks.ts'
import { isEngineEvent } from './events.ts'
import type { Fields } from './methods.ts'

export { checkChunk } from './chunks.ts'
export { checkInput, restoreInput } from './inputs.ts'

interface Refusal {
  readonly key: string
  readonly reason?: Shape
  /** The field of a normal answer that may not stand beside the refusal. */
  readonly excludes?: string
}

/** A result that is either a normal answer or a refusal with its reason. */
function orRefusal(answer: Check, { key, reason = string, excludes }: Refusal): Check {
  return result => {
    if (result[key] === undefined) {
      const fault = answer(result)
      return fault && `${fault}, unless the answer is { ${key} }`
    }
    if (!reason.fits(result[key])) return `{ ${key} } must be ${reason.name}`
    return excludes && result[excludes] !== undefined ? `{ ${key} } cannot stand beside { ${excludes} }` : undefined
  }
}

const orDeny = (excludes: string, shapes: Record<string, Shape>): Check =>
  orRefusal(having(shapes), { key: 'deny', excludes })

const nothing = oneOf(null)
const maybeText = optional(string)
const context = optional(listOf('non-empty strings', filled))
const decision = oneOf('allow', 'ask', 'deny')
const slug = matching('a short lowercase name', /^[a-z][a-z0-9_-]*$/)
const breakPromptCache = optional(boolean)
const text = having({ text: string })
const mayDeny = having({ deny: optional(filled) })
const tokenCounts = objectWith({
  input_tokens: number,
  output_tokens: number,
  cache_read_input_tokens: number,
  cache_creation_input_tokens: number,
})

/** `{ value: undefined }` answers a call that has no value; `{}` does not. */
const holding = (key: string, check?: Check): Check =>
  orRefusal(result => (key in result ? check?.(result) : `{ ${key} } is missing`), { key: 'deny', excludes: key })
const callResult = holding('value')
const toolResult = holding('result', having({ context }))

const classicResult = having({
  block: maybeText,
  preventContinuation: optional(oneOf(true)),
  stopReason: maybeText,
  additionalContext: optional(strings),
  sessionTitle: maybeText,
  suppressOriginalPrompt: optional(boolean),
  initialUserMessage: maybeText,
  watchPaths: optional(strings),
  reloadSkills: optional(boolean),
  decision: optional(objectWith({ behavior: oneOf('allow', 'deny') })),
  retry: optional(boolean),
  displayContent: maybeText,
  worktreePath: maybeText,
})

const ownTip = having({
  id: matching('1 to 64 letters, digits, ., _ or -', /^[\w.-]{1,64}$/),
  text: filled,
  label: maybeText,
})
const pickedTip = having({ id: either(filled, nothing) })

const RESULTS = new Map<string, Check>(
  Object.entries({
    'agent.offer': having({ isOffered: boolean }),
    'agent.report': orRefusal(text, { key: 'consumed' }),
    'agent.spawn': orDeny('model', { model: string }),
    'attribution.text': text,
    'classic.PreToolUse': having({ deny: maybeText, ask: maybeText }),
    'command.describe': having({ description: string, argumentHint: maybeText, isHidden: boolean }),
    'command.run': having({ text: maybeText, context, exitCode: optional(wholeNumber(0, 255)), ref: optional(number) }),
    'config.describe': having({ label: filled, description: maybeText, isHidden: boolean }),
    'config.set': orRefusal(having({ value: configValue }), { key: 'deny' }),
    'plugin.register': orRefusal(having({ allow: oneOf(true) }), { key: 'refuse' }),
    'prompt.attachment': having({ text: either(string, nothing) }),
    'prompt.autocomplete': having({ suggestions: list }),
    'prompt.change': text,
    'prompt.compose': having({ sections: listWith({ id: string, text: string, scope: string }) }),
    'prompt.context': having(contextBlocks),
    'prompt.edit': having({ text: string, cursor: wholeNumber(0), decorations: optional(decorations) }),
    'prompt.fill': having({ isFilled: boolean }),
    'prompt.mention': orDeny('type', { type: oneOf('file', 'already_read_file', 'pdf_reference', null), context }),
    'prompt.section': having({ text: either(string, nothing), breakPromptCache }),
    'prompt.submit': orRefusal(having({ text: string, context }), { key: 'drop' }),
    'prompt.suggest': having({ isShown: boolean }),
    'session.append': orDeny('message', { message: record, uuid: string }),
    'session.attach': having({ clientId: string }),
    'session.compact': orRefusal(
      having({
        messages: transcript,
        tokensBefore: optional(number),
        tokensAfter: optional(number),
        usage: optional(tokenCounts),
      }),
      { key: 'skip', reason: filled, excludes: 'messages' },
    ),
    'session.detach': having({ clientId: string }),
    'session.end': having({ sessionId: string }),
    'session.load': orRefusal(having({ id: string }), { key: 'skip', reason: filled, excludes: 'id' }),
    'session.measure': having({ changed: list }),
    'session.receive': orRefusal(text, { key: 'consumed' }),
    'session.send': result =>
      result.isDelivered === true || (result.isDelivered === false && filled.fits(result.reason))
        ? undefined
        : 'it must be { isDelivered: true } or { isDelivered: false, reason }',
    'session.start': having({ cwd: string }),
    'session.state': having({ status: string }),
    'session.stop': having({ isTurnRunning: boolean }),
    'settings.read': orDeny('value', { value: record }),
    'skill.prompt': text,
    'telemetry.log': callResult,
    'telemetry.mark': callResult,
    'tool.call': toolResult,
    'tool.check': having({ decision, reason: maybeText }),
    'tool.describe': having({ description: string, isDeferred: optional(boolean), breakPromptCache }),
    'tool.judge': having({ decision, reason: maybeText }),
    'tool.offer': having({ isOffered: boolean, breakPromptCache }),
    'tool.run': toolResult,
    'turn.complete': text,
    'turn.start': having({ turnId: string }),
    'turn.step': having({ turnId: string, index: number, answer: string, toolUses: list }),
    'ui.focus': mayDeny,
    'ui.input': having({ element: string, value: string }),
    'ui.offer': having({ isShown: boolean }),
    'ui.press': having({ element: string }),
    'ui.scroll': mayDeny,
    'ui.select': having({ element: string, value: string }),
    'ui.tip': result => (result.text === undefined ? pickedTip : ownTip)(result),
    'vcs.detect': having({ vcs: slug, root: absolutePath }),
    'vcs.diff': orRefusal(having({ base: filled, files: list }), { key: 'unknown', reason: either(filled, nothing) }),
    'vcs.isolate': orDeny('path', { path: absolutePath, vcs: slug, branch: maybeText, revision: maybeText }),
    'vcs.release': orRefusal(having({ isReleased: oneOf(true), note: maybeText }), {
      key: 'kept',
      excludes: 'isReleased',
    }),
    'vcs.status': orRefusal(
      having({ changes: listWith({ path: string, state: string }), unpublished: wholeNumber(0), revision: maybeText }),
      { key: 'unknown', excludes: 'changes' },
    ),
  } satisfies Record<string, Check>),
)

const workingCopies = listWith({ path: string, vcs: string })

/** Refusals that come too late once `next` has answered, since the thing has then happened. */
const EARLY_REFUSALS = new Map([
  ['agent.spawn', 'deny'],
  ['config.set', 'deny'],
  ['prompt.submit', 'drop'],
  ['session.append', 'deny'],
  ['session.compact', 'skip'],
  ['vcs.isolate', 'deny'],
  ['vcs.release', 'kept'],
])

function checkShape(event: string, result: unknown): string | undefined {
  if (event === 'vcs.list') return workingCopies.fits(result) ? undefined : `it must be ${workingCopies.name}`
  if (!isRecord(result)) {
    // Claude Code reads a command's string or number as a result with no text.
    const isAllowed = result === null ? event === 'vcs.detect' : event === 'command.run'
    return isAllowed ? undefined : 'it must be an object'
  }
  const check = RESULTS.get(event)
  if (check) return check(result)
  if (!isEngineEvent(event)) return callResult(result)
  return event.startsWith('classic.') ? classicResult(result) : undefined
}

function losesContext(result: Fields, answered: unknown): boolean {
  if (!isRecord(answered) || !Array.isArray(answered.context) || result.deny !== undefined) return false
  return answered.context.some(entry => !(result.context as unknown[] | undefined)?.includes(entry))
}

const inventsOrigin = ({ origin }: Fields, e: Fields | undefined): boolean =>
  origin !== undefined && !isDeepStrictEqual(origin, e?.origin)

/** A hook rewrites a row on the way in. Its answer only reports what was stored. */
function checkAppended(result: Fields, answered: unknown, e: Fields | undefined): string | undefined {
  if (result.deny !== undefined) {
    const isPlugins = isRecord(e?.origin) && e.origin.kind === 'plugin'
    return isPlugins ? undefined : "returned { deny } for one of the engine's rows; only a plugin's can be refused"
  }
  if (!isRecord(answered)) return 'returned a row without calling next(); pass the rewritten row to next() instead'
  if (result.uuid === answered.uuid && isDeepStrictEqual(result.message, answered.message)) return undefined
  return 'returned another row than next() stored; pass the rewritten row to next() instead'
}

function faultAfterNext(event: string, result: Fields, answered: unknown): string | undefined {
  if ((event === 'tool.call' || (event === 'command.run' && result.context)) && losesContext(result, answered)) {
    return 'returned a result without the { context } that next() gave; add to that list instead'
  }
  const key = EARLY_REFUSALS.get(event)
  if (key === undefined || result[key] === undefined || !isRecord(answered) || answered[key] !== undefined) return
  return `returned { ${key} } after next() had gone through; return it in place of calling next()`
}

/**
 * Why a hook's answer is refused, as what the hook did: `returned …`. `answered` is what its `next` last resolved to,
 * if it did, and `e` what it heard. The trees of `ui.render` have rules of their own.
 */
export function checkResult(event: string, result: unknown, answered?: unknown, e?: Fields): string | undefined {
  if (result === undefined) return 'returned nothing; return next(e) or a result'
  if (event === 'ui.render') return undefined
  const fault = checkShape(event, result)
  if (fault) return `returned a result of the wrong shape: ${fault}`
  if (event === 'prompt.submit' && inventsOrigin(result as Fields, e)) {
    return 'returned an { origin } that the engine did not set; leave it out, or return it as it came'
  }
  const misreport = event === 'session.append' ? checkAppended(result as Fields, answered, e) : undefined
  if (misreport) return misreport
  return answered === undefined || result === null ? undefined : faultAfterNext(event, result as Fields, answered)
}
