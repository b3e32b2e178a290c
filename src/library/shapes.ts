// What a host may pass and answer. A host in plain JavaScript hears of a slip here, by name, and the engine never sees it.

import * as v from 'valibot'
import { SPEND_RULES } from '../agent/options.ts'
import { COMPONENTS } from '../api/elements.ts'
import { formatMistake, parseBySchema } from '../base/schema.ts'
import { FILE_SOURCES } from '../plugin/trust.ts'

const text = v.string()
const texts = v.array(text)
const fields = v.record(text, v.unknown())
const callback = v.function()
const callbacks = (...names: string[]): v.GenericSchema =>
  v.object(Object.fromEntries(names.map(name => [name, v.optional(callback)])))

export const FILE_METHODS = ['read', 'write', 'rename', 'copy', 'remove', 'list', 'stat', 'realPath']

/** Strict, since a mistyped limit must not turn into no limit. */
export const Options = v.strictObject({
  mods: texts,
  ...v.partial(
    v.object({
      cwd: text,
      env: v.record(text, v.optional(text)),
      settings: fields,
      settingSources: v.array(v.picklist(FILE_SOURCES)),
      watch: v.boolean(),
      continue: v.boolean(),
      resume: text,
      sessionId: text,
      sessionPersistence: v.boolean(),
      spend: v.picklist(SPEND_RULES),
      maxRequests: v.pipe(v.number(), v.minValue(0)),
      maxUnattended: v.pipe(v.number(), v.minValue(0)),
      deny: texts,
      stallLimitMs: v.pipe(v.number(), v.integer(), v.minValue(100), v.maxValue(2 ** 31)),
      modelName: text,
      system: text,
      model: callback,
      tools: v.array(v.object({ name: text, description: text, inputSchema: fields, run: callback })),
      allowedTools: texts,
      mcpServers: fields,
      world: v.partial(
        v.object({
          files: callbacks(...FILE_METHODS),
          run: callback,
          fetch: callback,
          store: v.object({ get: callback, set: callback }),
        }),
      ),
      person: callbacks('answer', 'permit'),
      onEvent: callback,
      onTrace: callback,
    }),
  ).entries,
})

const cells = v.optional(v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(10_000)))
const control = { mod: text, key: text }
const ROWS = Object.keys(COMPONENTS).filter(name => name !== 'Pane' && !name.startsWith('AbovePrompt'))

export const Piece = v.union([text, v.looseObject({ type: text })])

export const Arguments = {
  drawings: v.object({ size: v.optional(v.object({ columns: cells, rows: cells })) }),
  draw: v.object({ component: v.picklist(ROWS), id: text, props: fields }),
  input: v.object({ ...control, text, kind: v.optional(v.picklist(['submit', 'change'])) }),
  select: v.object({ ...control, value: text }),
  setDraft: v.object({ text, cursor: v.optional(v.pipe(v.number(), v.integer())) }),
  paint: v.object({
    tree: v.optional(v.looseObject({ type: text })),
    options: v.strictObject({ columns: cells, color: v.optional(v.boolean()) }),
  }),
  submit: v.object({ line: text }),
  raise: v.object({ event: text, e: fields, answer: v.optional(callback) }),
  passPrompt: v.object({ text }),
  passToolCall: v.object({ call: v.object({ tool: text, input: fields, id: v.optional(text) }), run: callback }),
}

const bytes = v.instance(Uint8Array)
const facts = { kind: v.picklist(['file', 'dir', 'other']), size: v.number(), mtimeMs: v.number(), isLink: v.boolean() }
const unread = v.pipe(
  v.unknown(),
  v.transform(() => undefined),
)

/** By the name of the host's function. One that is not here may answer anything that can be cloned. */
export const ANSWERS: Readonly<Record<string, v.GenericSchema>> = {
  model: v.looseObject({ content: v.array(v.looseObject({ type: text })) }),
  run: v.optional(v.partial(v.object({ exitCode: v.number(), stdout: text, stderr: text })), {}),
  fetch: v.partial(v.object({ status: v.number(), headers: v.record(text, text), body: v.union([text, bytes]) })),
  'files.read': bytes,
  'files.list': v.array(v.object({ name: text, ...facts })),
  'files.stat': v.object(facts),
  'files.realPath': text,
  // Taken for an empty store, anything else would be overwritten.
  'store.get': v.nullish(text),
  ...Object.fromEntries(['write', 'rename', 'copy', 'remove'].map(name => [`files.${name}`, unread])),
  'store.set': unread,
}

/** Throws a `TypeError` that reads `<subject>: <field>: expected …`. */
export const check = (shape: v.GenericSchema, value: unknown, subject: string): unknown =>
  parseBySchema(shape, value, mistake => new TypeError(`${subject}: ${formatMistake(mistake)}`))
