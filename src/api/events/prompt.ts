import { isDeepStrictEqual } from 'node:util'
import * as is from '../checks.ts'
import { live, type Rows, testOnly, type Verify } from '../row.ts'
import { absolutePath, checkContextKept, context, maybeFlag, maybePositive, nothing, words } from './shared.ts'

const decorations = is.listWith({ start: is.number, end: is.number })
const offset = is.wholeNumber(0)
const mode = is.oneOf('replace', 'append', 'insert')
const contextBlocks = {
  blocks: is.listWith({ name: is.string, text: is.string }),
  instructionFiles: is.optional(is.listWith({ path: is.string, kind: is.string, content: is.string })),
}
const submission = is.having({ text: words, asUser: maybeFlag, wait: maybeFlag })
const submitting: is.Check = e =>
  submission(e) ??
  (/^\s*\//.test(e.text as string) ? 'a prompt cannot begin with /; run a command with $.command.run' : undefined)

const checkOrigin: Verify = ({ origin }, _, e) =>
  origin === undefined || isDeepStrictEqual(origin, e?.origin)
    ? undefined
    : 'returned an { origin } that the engine did not set; leave it out, or return it as it came'

export const PROMPT = {
  'prompt.attachment': live.event(['perTurn', 'holdsQueue'], {
    pinned: ['type'],
    kept: ['origin', 'agentId', 'detail'],
    input: { text: is.string },
    result: { text: is.either(is.string, nothing) },
  }),
  'prompt.autocomplete': live.event(['perTurn'], {
    kept: ['text', 'cursor', 'token', 'start'],
    result: { suggestions: is.list },
  }),
  'prompt.change': live.event(['perTurn'], { pinned: ['text', 'cursor', 'origin'], result: { text: is.string } }),
  'prompt.compose': live.event(['perTurn', 'holdsQueue'], {
    params: ['...'],
    kept: ['model'],
    input: {
      promptModel: is.string,
      surfaces: is.strings,
      tools: is.strings,
      traits: is.strings,
      outputStyle: is.either(is.record, nothing),
    },
    result: { sections: is.listWith({ id: is.string, text: is.string, scope: is.string }) },
  }),
  'prompt.context': live.event(['perTurn', 'holdsQueue'], {
    restored: ['instructionFiles'],
    input: contextBlocks,
    result: contextBlocks,
  }),
  'prompt.edit': live.event(['perTurn'], {
    kept: ['origin', 'key'],
    input: { text: is.string, inputText: is.string, cursor: offset, start: offset, end: offset },
    result: { text: is.string, cursor: offset, decorations: is.optional(decorations) },
  }),
  'prompt.fill': live.event(['unattended'], {
    params: [['text', 'mode', 'decorations', 'cursor']],
    defaults: { mode: 'replace' },
    args: { text: is.string, mode, cursor: is.optional(is.integer), decorations: is.optional(decorations) },
    kept: ['origin'],
    restored: ['mode'],
    input: {
      text: is.string,
      mode: is.optional(mode),
      decorations: is.optional(decorations),
      cursor: is.optional(is.integer),
    },
    result: { isFilled: is.boolean },
    alsoRaises: ['prompt.change'],
  }),
  'prompt.media': testOnly
    .because('The prompt box takes no attachments')
    .method(['...'], { event: 'prompt.media', args: { id: is.filled } }),
  'prompt.mention': live.event(['perTurn', 'gate', 'holdsQueue'], {
    kept: ['mention', 'agentId'],
    input: { path: absolutePath, offset: maybePositive, limit: maybePositive },
    result: { type: is.oneOf('file', 'already_read_file', 'pdf_reference', null), context },
    refusal: { key: 'deny', excludes: 'type' },
    verify: checkContextKept,
  }),
  'prompt.paint': live.method(['...'], { args: { decorations } }),
  'prompt.read': live.method([]),
  'prompt.section': live.event(['perTurn', 'holdsQueue'], {
    pinned: ['name'],
    input: { text: is.either(is.string, nothing) },
    result: { text: is.either(is.string, nothing), breakPromptCache: maybeFlag },
  }),
  'prompt.submit': live.event(['perTurn', 'gate', 'holdsQueue', 'refusesPrompts'], {
    params: [['text', 'attachments', 'asUser', 'wait', 'consent']],
    spends: true,
    args: submitting,
    pinned: ['origin', 'wait'],
    kept: ['command', 'isMeta'],
    restored: ['attachments'],
    input: { text: is.string, context: is.optional(is.strings) },
    result: { text: is.string, context },
    refusal: { key: 'drop', isEarly: true },
    verify: checkOrigin,
  }),
  'prompt.suggest': live.event(['unattended'], {
    params: [['text']],
    args: { text: is.filled },
    kept: ['origin'],
    input: { text: is.string },
    result: { isShown: is.boolean },
  }),
  'skill.prompt': live.event(['perTurn'], {
    pinned: ['skill'],
    kept: ['source', 'pluginName', 'path'],
    restored: ['frontmatter'],
    input: { text: is.string, frontmatter: is.optional(is.record) },
    result: { text: is.string },
  }),
  'attribution.text': live.event(['perTurn', 'holdsQueue'], {
    pinned: ['kind'],
    input: { text: is.string },
    result: { text: is.string },
  }),
} satisfies Rows<'prompt' | 'skill' | 'attribution'>
