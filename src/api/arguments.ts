import {
  anything,
  boolean,
  type Check,
  configValue,
  decorations,
  effort,
  either,
  filled,
  having,
  integer,
  isRecord,
  list,
  listOf,
  listWith,
  matching,
  objectWith,
  oneOf,
  optional,
  record,
  type Shape,
  shape,
  string,
  wholeNumber,
} from './checks.ts'

const name = matching('1 to 64 letters, digits, _ or -', /^[\w-]{1,64}$/)
const words = matching('a string that is not blank', /\S/)
const path = shape('a path', filled.fits)
const json = shape('JSON data', anything.fits)
const maybeText = optional(string)
const maybeFlag = optional(boolean)
const ifVersion = optional(wholeNumber(0))
const timeoutMs = optional(wholeNumber(1, 600_000))
const storeKey = shape(
  'a string of 1 to 256 characters',
  value => filled.fits(value) && (value as string).length <= 256,
)
const markdownName = matching('a relative .md file name', /^(?![/\\])(?!(.*[/\\])?\.\.[/\\]).*\.md$/i)
const notificationKey = matching('a string of 1 to 64 characters', /^.{1,64}$/su)
const duration = shape('a number of milliseconds, 0 or more', value => Number.isFinite(value) && (value as number) >= 0)
const textBlocks = listWith({ text: string })
/** The API would fetch a URL for the mod, past `--deny http`. */
const isInline = (block: unknown): boolean =>
  isRecord(block) &&
  !/^(url|file)$/.test(Object(block.source).type) &&
  [block.content, Object(block.source).content].every(inner => !Array.isArray(inner) || inner.every(isInline))
const turns = listWith({ role: oneOf('user', 'assistant'), content: listOf('blocks', shape('a block', isInline)) })
const messages = shape(
  "messages { role, content: [blocks] }, the first and the last a user's, 3.5 MiB at most, with no media by URL or file id",
  value =>
    turns.fits(value) &&
    [0, -1].every(index => (value as { role: string }[]).at(index)?.role === 'user') &&
    Buffer.byteLength(JSON.stringify(value)) <= 3.5 * 2 ** 20,
)
const argv = shape(
  'a list of strings, the program first',
  value => Array.isArray(value) && filled.fits(value[0]) && value.every(string.fits),
)
const variables = shape('an object of strings', value => isRecord(value) && Object.values(value).every(string.fits))
const child = { cwd: optional(path), env: optional(variables) }

/** Checks `e`, then the object of options under its `init`. */
function withInit(shapes: Record<string, Shape>, initShapes: Record<string, Shape>): Check {
  const [check, checkInit] = [having(shapes), having(initShapes)]
  return e => check(e) ?? (isRecord(e.init) ? checkInit(e.init) : undefined)
}

/** Refuses a field that it does not name, too. */
function only(shapes: Record<string, Shape>): Check {
  const check = having(shapes)
  return e => {
    const unknown = Object.keys(e).find(key => !Object.hasOwn(shapes, key))
    return unknown ? `{ ${unknown} } is not one of ${Object.keys(shapes).join(', ')}` : check(e)
  }
}

const onePath = having({ path })
const twoPaths = having({ from: path, to: path })
const fetching = withInit({ url: filled }, { timeoutMs, redirect: optional(oneOf('follow', 'manual')) })
const completion = having({
  prompt: either(string, textBlocks, messages),
  system: optional(either(string, textBlocks)),
  thinking: maybeFlag,
  schema: optional(record),
})
// A request that extends a conversation takes that conversation's model.
const completing: Check = e =>
  e.from === undefined && typeof e.model !== 'string' ? '{ model } must be a string' : completion(e)

const anyToast = having({
  place: optional(oneOf('bar')),
  position: optional(oneOf('top', 'bottom')),
  priority: optional(oneOf('low', 'medium')),
  key: optional(matching('1 to 64 characters without spaces', /^\S{1,64}$/)),
})
const toastTime = having({ timeoutMs: wholeNumber(1, 60_000) })
const toast: Check = e => {
  if (e.place === undefined && (e.key ?? e.priority) !== undefined)
    return "{ key } and { priority } need { place: 'bar' }"
  return anyToast(e) ?? (typeof e.timeoutMs === 'number' ? toastTime(e) : undefined)
}

const submission = having({ text: words, asUser: maybeFlag, wait: maybeFlag })
const submitting: Check = e =>
  submission(e) ??
  (/^\s*\//.test(e.text as string) ? 'a prompt cannot begin with /; run a command with $.command.run' : undefined)

const invalidation = having({
  event: oneOf(
    ...'ui.render ui.offer command.describe config.describe prompt.attachment prompt.context prompt.section tool.describe tool.list tool.offer'.split(
      ' ',
    ),
  ),
})
const invalidating: Check = e =>
  invalidation(e) ??
  (e.agentId !== undefined && e.event !== 'tool.offer' ? 'only tool.offer is invalidated for one agent' : undefined)

const CALLS = new Map<string, Check>(
  Object.entries({
    'agent.call': having({ tool: filled, input: record }),
    'agent.register': having({ name, description: words, prompt: filled }),
    'agent.spawn': having({ prompt: words }),
    'clock.sleep': having({ ms: duration }),
    'command.register': having({
      name,
      description: words,
      argumentHint: maybeText,
      immediate: maybeFlag,
      aliases: optional(listOf('names', name)),
      isHidden: maybeFlag,
    }),
    'command.run': having({ command: filled, args: maybeText }),
    'config.set': having({ key: filled, value: configValue }),
    'env.set': having({ value: maybeText }),
    'fs.ancestors': having({
      names: listOf('relative .md file names', markdownName),
      of: optional(path),
      below: optional(path),
    }),
    'fs.copy': twoPaths,
    'fs.exists': onePath,
    'fs.list': onePath,
    'fs.read': having({
      path,
      as: oneOf('text', 'bytes'),
      offset: optional(wholeNumber(0)),
      length: optional(wholeNumber(0, 4_194_304)),
    }),
    'fs.remove': having({ path, ifVersion }),
    'fs.rename': twoPaths,
    'fs.stat': having({ path, resolve: boolean }),
    'fs.write': having({
      path,
      text: either(string, objectWith({ base64: matching('base64', /^[\w+/\s-]*=*\s*$/) })),
      ifVersion,
    }),
    'http.fetch': fetching,
    'http.stream': fetching,
    'mcp.call': having({ server: string, tool: string, args: record }),
    'mcp.connect': having({ server: filled }),
    'model.classify': having({ text: string, labels: list }),
    'model.complete': completing,
    'model.fork': having({ prompt: filled, effort: optional(effort) }),
    'model.stream': completing,
    'process.open': having({ argv, ...child }),
    'process.run': withInit({ argv, init: optional(record) }, { ...child, stdin: maybeText, timeoutMs }),
    'process.spawn': having({ argv, ...child, input: maybeText }),
    'prompt.fill': having({
      text: string,
      mode: oneOf('replace', 'append', 'insert'),
      cursor: optional(integer),
      decorations: optional(decorations),
    }),
    'prompt.media': having({ id: filled }),
    'prompt.paint': having({ decorations }),
    'prompt.submit': submitting,
    'prompt.suggest': having({ text: filled }),
    'session.append': having({
      message: objectWith({ type: oneOf('user', 'system'), content: list }),
      agentId: maybeText,
    }),
    'session.compact': having({ instructions: maybeText }),
    'session.load': e =>
      filled.fits(e.id) || list.fits(e.messages) ? undefined : 'it takes { id }, { messages } or both',
    'session.messages': only({
      id: maybeText,
      agentId: maybeText,
      as: optional(oneOf('api')),
      last: optional(wholeNumber(1, 4096)),
      after: maybeText,
      name: maybeText,
    }),
    'session.redact': having({ text: string }),
    'session.send': having({ to: either(filled, record), text: filled }),
    'session.usage': only({ breakdown: optional(oneOf('summary', 'full')), columns: optional(wholeNumber(1)) }),
    'settings.read': having({ key: maybeText, source: optional(oneOf('user', 'project', 'local', 'flag', 'policy')) }),
    'state.get': having({ id: maybeText }),
    'state.set': having({ id: maybeText, value: json, ifVersion }),
    'store.delete': having({ key: storeKey, ifVersion }),
    'store.get': having({ key: storeKey }),
    'store.set': having({ key: storeKey, value: json, ifVersion }),
    'telemetry.log': having({
      to: optional(oneOf('anthropic', 'collector')),
      event: filled,
      attributes: optional(record),
    }),
    'tool.call': having({ tool: filled }),
    'tool.check': having({ tool: filled, input: record }),
    'tool.register': having({ name, description: words, inputSchema: record, isDeferred: maybeFlag }),
    'turn.abort': having({ turnId: filled }),
    'ui.blit': having({ requestId: filled, key: filled }),
    'ui.cancelNotify': having({ key: notificationKey }),
    'ui.close': having({ id: name }),
    'ui.copy': having({ text: string, surface: optional(oneOf('terminal', 'desktop', 'mobile', 'vscode')) }),
    'ui.focus': having({ requestId: filled, key: filled }),
    'ui.invalidate': invalidating,
    'ui.log': having({ to: oneOf('transcript', 'debug') }),
    'ui.notice': having({ tool_use_id: filled, text: maybeText }),
    'ui.notify': having({
      text: string,
      title: maybeText,
      key: optional(notificationKey),
      delayMs: optional(wholeNumber(0)),
      at: optional(wholeNumber(0)),
    }),
    'ui.open': having({
      id: name,
      focus: optional(oneOf(true)),
      rows: optional(wholeNumber(1)),
      columns: optional(wholeNumber(1)),
    }),
    'ui.place': having({ id: name }),
    'ui.scroll': having({ to: either(oneOf('start', 'end'), record), in: optional(filled) }),
    'ui.toast': toast,
    'ui.view': having({ agentId: optional(filled) }),
    'vcs.detect': onePath,
    'vcs.list': onePath,
  } satisfies Record<string, Check>),
)

/** Why a call on `$` is refused before any hook hears it. `e` is its arguments, with their defaults filled in. */
export function checkCall(method: string, e: unknown): string | undefined {
  return CALLS.get(method)?.(isRecord(e) ? e : {})
}
