import * as is from '../checks.ts'
import { checkProps, restoreProps } from '../component-props.ts'
import { live, type Rows, testOnly } from '../row.ts'
import { maybeCount, maybePositive, maybeText, name, nothing } from './shared.ts'
import { WHY } from './why-test-only.ts'

const PANE_LOOK = ['backgroundColor', 'rows', 'columns', 'placement'] as const
const notificationKey = is.matching('a string of 1 to 64 characters', /^.{1,64}$/su)

const anyToast = is.having({
  place: is.optional(is.oneOf('bar')),
  position: is.optional(is.oneOf('top', 'bottom')),
  priority: is.optional(is.oneOf('low', 'medium')),
  key: is.optional(is.matching('1 to 64 characters without spaces', /^\S{1,64}$/)),
})
const toastTime = is.having({ timeoutMs: is.wholeNumber(1, 60_000) })
const toast: is.Check = e => {
  if (e.place === undefined && (e.key ?? e.priority) !== undefined)
    return "{ key } and { priority } need { place: 'bar' }"
  return anyToast(e) ?? (typeof e.timeoutMs === 'number' ? toastTime(e) : undefined)
}

const OF_PROMPT = ['prompt.attachment', 'prompt.context', 'prompt.section', 'tool.describe', 'tool.list', 'tool.offer']
const invalidation = is.having({
  event: is.oneOf('ui.render', 'ui.offer', 'command.describe', 'config.describe', ...OF_PROMPT),
})
const invalidating: is.Check = e =>
  invalidation(e) ??
  (e.agentId !== undefined && e.event !== 'tool.offer' ? 'only tool.offer is invalidated for one agent' : undefined)

const ownTip = is.having({
  id: is.matching('1 to 64 letters, digits, ., _ or -', /^[\w.-]{1,64}$/),
  text: is.filled,
  label: maybeText,
})
const pickedTip = is.having({ id: is.either(is.filled, nothing) })

export const UI = {
  'ui.ask': live.method(['question', 'options'], { event: 'tool.call' }),
  'ui.blit': live.method(['...'], { args: { requestId: is.filled, key: is.filled }, pinned: ['requestId', 'key'] }),
  'ui.cancelNotify': live.method(['key'], { args: { key: notificationKey } }),
  'ui.close': live.method([['id', 'value']], { args: { id: name }, pinned: ['id', 'origin'] }),
  'ui.copy': live.method([['text', 'surface']], {
    args: { text: is.string, surface: is.optional(is.oneOf('terminal', 'desktop', 'mobile', 'vscode')) },
  }),
  'ui.fault': live.event(['unattended', 'private', 'indirect'], {}),
  'ui.focus': live.event(['unattended', 'gate', 'private', 'notedAsPrivate'], {
    params: ['...'],
    args: { requestId: is.filled, key: is.filled },
    kept: ['component', 'requestId', 'plugin', 'origin'],
    input: { element: is.optional(is.filled) },
    result: { deny: is.optional(is.filled) },
  }),
  'ui.input': live.event(['asked', 'private', 'notedAsPrivate'], {
    pinned: ['plugin'],
    result: { element: is.string, value: is.string },
  }),
  'ui.invalidate': live.method(['event', '...'], { kind: 'notice', args: invalidating }),
  'ui.key': live.event(['perTurn', 'private', 'notedAsPrivate', 'indirect'], {
    kept: ['key', 'ctrl', 'shift', 'meta', 'component', 'requestId', 'plugin'],
    input: { action: maybeText },
  }),
  'ui.log': live.method(['text', ['to']], {
    kind: 'notice',
    defaults: { to: 'transcript' },
    args: { to: is.oneOf('transcript', 'debug') },
    traits: ['logs'],
  }),
  'ui.message': live.event(['unattended', 'private', 'indirect'], {}),
  'ui.notice': live.method(['tool_use_id', 'text'], {
    kind: 'notice',
    args: { tool_use_id: is.filled, text: maybeText },
  }),
  'ui.notify': live.method(['text', ['title', 'key', 'delayMs', 'at', 'untilBack']], {
    args: { text: is.string, title: maybeText, key: is.optional(notificationKey), delayMs: maybeCount, at: maybeCount },
  }),
  'ui.offer': testOnly
    .because(WHY.noClients)
    .event(['unattended'], { kept: ['kind', 'place', 'id'], result: { isShown: is.boolean } }),
  'ui.open': live.method([['id', 'title', 'focus', 'closeOnEscape', 'holdToasts', ...PANE_LOOK, 'wait']], {
    args: { id: name, focus: is.optional(is.oneOf(true)), rows: maybePositive, columns: maybePositive },
    pinned: ['id'],
  }),
  'ui.panes': live.method([]),
  'ui.place': live.method(['...'], { args: { id: name } }),
  'ui.pointer': testOnly
    .because('It is a click on a `Backdrop`, which only the desktop and mobile apps draw')
    .event(['unattended', 'indirect'], {}),
  'ui.press': live.event(['asked', 'private', 'notedAsPrivate'], {
    pinned: ['plugin'],
    result: { element: is.string },
  }),
  'ui.render': live.event(['unattended', 'private', 'notedAsPrivate'], {
    params: ['...'],
    pinned: ['surface', 'component', 'requestId'],
    rewrite: { check: checkProps, restore: restoreProps },
    bareResult: is.anything,
  }),
  'ui.resolve': live.event(['unattended', 'indirect'], {
    params: ['...'],
    kind: 'local',
    pinned: ['surface', 'component'],
  }),
  'ui.scroll': live.event(['unattended', 'gate'], {
    params: ['...'],
    args: { to: is.either(is.oneOf('start', 'end'), is.record), in: is.optional(is.filled) },
    kept: ['component', 'requestId', 'by', 'bodyRows', 'contentRows', 'origin', 'pointer'],
    input: { offset: is.wholeNumber(0) },
    result: { deny: is.optional(is.filled) },
  }),
  'ui.select': live.event(['asked', 'private', 'notedAsPrivate'], {
    pinned: ['plugin'],
    result: { element: is.string, value: is.string },
  }),
  'ui.selection': live.method([]),
  'ui.status': live.method(['text'], { kind: 'notice' }),
  'ui.tip': testOnly.because('The spinner has no tips').event(['unattended'], {
    restored: ['candidates'],
    input: { candidates: is.optional(is.list) },
    result: result => (result.text === undefined ? pickedTip : ownTip)(result),
  }),
  'ui.toast': live.method(['text', ['timeoutMs', 'place', 'position', 'key', 'priority']], {
    kind: 'notice',
    args: toast,
    traits: ['logs'],
  }),
  'ui.view': live.method(['...'], { args: { agentId: is.optional(is.filled) } }),
} satisfies Rows<'ui'>
