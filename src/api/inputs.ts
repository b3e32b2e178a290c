import { isDeepStrictEqual } from 'node:util'
import {
  absolutePath,
  boolean,
  type Check,
  configValue,
  contextBlocks,
  decorations,
  effort,
  either,
  filled,
  having,
  integer,
  isRecord,
  list,
  number,
  oneOf,
  optional,
  record,
  string,
  strings,
  transcript,
  wholeNumber,
} from './checks.ts'
import { rewriteRulesOf } from './events.ts'
import type { Fields } from './methods.ts'

const text = having({ text: string })
const maybeText = optional(string)
const offset = wholeNumber(0)

/** The types of the fields that a hook may rewrite. What a hook passes on for a call is checked by whoever answers it. */
const REWRITES = new Map<string, Check>(
  Object.entries({
    'agent.offer': having({ description: string }),
    'agent.report': text,
    'agent.spawn': having({
      prompt: filled,
      description: string,
      subagentType: string,
      model: maybeText,
      background: boolean,
      cwd: optional(absolutePath),
    }),
    'attribution.text': text,
    'command.describe': having({ description: string, argumentHint: maybeText, isHidden: boolean }),
    'command.run': having({ args: string }),
    'config.describe': having({ label: filled, description: maybeText, isHidden: boolean }),
    'config.set': having({ value: configValue }),
    'prompt.attachment': text,
    'prompt.compose': having({
      promptModel: string,
      surfaces: strings,
      tools: strings,
      traits: strings,
      outputStyle: either(record, oneOf(null)),
    }),
    'prompt.context': having(contextBlocks),
    'prompt.edit': having({ text: string, inputText: string, cursor: offset, start: offset, end: offset }),
    'prompt.fill': having({
      text: string,
      mode: optional(oneOf('replace', 'append', 'insert')),
      decorations: optional(decorations),
      cursor: optional(integer),
    }),
    'prompt.mention': having({ path: absolutePath, offset: optional(wholeNumber(1)), limit: optional(wholeNumber(1)) }),
    'prompt.section': having({ text: either(string, oneOf(null)) }),
    'prompt.submit': having({ text: string, context: optional(strings) }),
    'prompt.suggest': text,
    'session.append': having({ message: record }),
    'session.compact': having({ instructions: maybeText, messages: transcript }),
    'session.receive': text,
    'session.send': having({ to: filled, text: filled }),
    'session.start': having({ cwd: string }),
    'skill.prompt': having({ text: string, frontmatter: optional(record) }),
    'tool.describe': having({ description: string, isDeferred: optional(boolean) }),
    'turn.complete': having({ answer: string }),
    'turn.start': having({ turnId: string }),
    'turn.step': having({ model: filled, effort: optional(either(effort, number)) }),
    'ui.focus': having({ element: optional(filled) }),
    'ui.scroll': having({ offset }),
    'ui.tip': having({ candidates: optional(list) }),
  }),
)

const isSame = (one: unknown, other: unknown): boolean => one === other || isDeepStrictEqual(one, other)

function changedField(event: string, given: Fields, passed: Fields): string | undefined {
  const { pinned, restored } = rewriteRulesOf(event)
  // A tool runs exactly as it was allowed, so there every argument is pinned.
  const keys = event === 'tool.run' ? Object.keys({ ...given, ...passed }) : pinned
  for (const key of keys) {
    if (passed[key] === undefined && restored.includes(key)) continue
    if (!isSame(given[key], passed[key])) return key
  }
  return undefined
}

/** Why the `e` that a hook passed to `next` is refused, as what the hook did: `passed next() …`. */
export function checkInput(event: string, given: unknown, passed: unknown): string | undefined {
  if (!isRecord(given)) return undefined
  if (!isRecord(passed)) return 'passed next() no event; write next(e) or next({ ...e, field })'
  const changed = given === passed ? undefined : changedField(event, given, passed)
  if (changed) return `passed next() a changed { ${changed} }, which a hook may not rewrite`
  const fault = REWRITES.get(event)?.(passed)
  return fault && `passed next() an event of the wrong shape: ${fault}`
}

/** What the rest of the chain gets: `passed`, with the fields put back that a hook may leave out but not remove. */
export function restoreInput(event: string, given: unknown, passed: unknown): unknown {
  if (given === passed || !isRecord(given) || !isRecord(passed)) return passed
  let whole = passed
  for (const key of rewriteRulesOf(event).restored) {
    if (whole[key] === undefined && given[key] !== undefined) whole = { ...whole, [key]: given[key] }
  }
  return whole
}
