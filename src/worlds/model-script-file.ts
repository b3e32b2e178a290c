import fs from 'node:fs'
import * as v from 'valibot'
import { isNode, LineCounter, parseDocument } from 'yaml'
import { decodeExactly } from '../base/decode.ts'
import { InputError } from '../base/errors.ts'
import type { Clock } from '../kernel/loop/clock.ts'
import type { Model } from './model.ts'
import { inOrder, type ScriptedReply, scriptedModel } from './model-script.ts'

const MAX_BYTES = 4 * 2 ** 20

const text = v.optional(v.string('must be text; put it in quotes'))
const between = (least: number, most: number) => {
  const rule = `must be a whole number from ${least} to ${most}`
  return v.optional(v.pipe(v.number(rule), v.integer(rule), v.minValue(least, rule), v.maxValue(most, rule)))
}
const count = between(0, 2 ** 31 - 1)

const only = <Fields extends v.ObjectEntries>(fields: Fields) =>
  v.strictObject(fields, ({ expected }) => {
    const names = Object.keys(fields).join(', ')
    return expected === 'never' ? `is not one of ${names}` : `must be an object with some of ${names}`
  })

const REPLIES = v.array(
  only({
    when: text,
    text,
    tool: text,
    input: v.optional(v.record(v.string(), v.unknown(), "must be an object of the tool's arguments")),
    status: between(400, 599),
    delayMs: count,
    repeat: v.optional(v.boolean('must be true or false')),
    usage: v.optional(
      only({
        input_tokens: count,
        output_tokens: count,
        cache_read_input_tokens: count,
        cache_creation_input_tokens: count,
      }),
    ),
  }),
  'must be a list of replies, such as [{ "text": "Hello" }]',
)

/** Reads JSON or YAML. */
export function parseScript(source: string, file: string): ScriptedReply[] {
  const lineCounter = new LineCounter()
  const fault = (reason: string, offset = 0): InputError => {
    const { line, col } = lineCounter.linePos(offset)
    return new InputError(reason, { file, line, column: col })
  }
  const document = parseDocument(source, { lineCounter, prettyErrors: false })
  const [error] = document.errors
  if (error) throw fault(`this is not JSON or YAML: ${error.message}`, error.pos[0])

  let value: unknown
  try {
    value = document.toJS()
  } catch (error) {
    throw fault((error as Error).message)
  }
  const { success, output, issues } = v.safeParse(REPLIES, value)
  if (success) return output
  const keys = issues[0].path?.map(({ key }) => key) ?? []
  const node = document.getIn(keys, true)
  const subject = keys.length > 1 ? `"${keys.at(-1)}"` : keys.length > 0 ? 'a reply' : 'a model script'
  throw fault(`${subject} ${issues[0].message}`, isNode(node) ? node.range?.[0] : 0)
}

function read(file: string): string {
  const facts = fs.statSync(file, { throwIfNoEntry: false })
  if (!facts || facts.isDirectory())
    throw new InputError('--model-script needs a file, and there is none here', { file })
  if (facts.size > MAX_BYTES) throw new InputError(`a model script may have ${MAX_BYTES} bytes at most`, { file })
  try {
    return decodeExactly(fs.readFileSync(file))
  } catch (error) {
    throw new InputError((error as Error).message, { file })
  }
}

export const modelFromFile = (file: string, clock: Clock): Model =>
  scriptedModel({ name: file, clock, script: inOrder(parseScript(read(file), file)) })
