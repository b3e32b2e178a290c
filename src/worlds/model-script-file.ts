import fs from 'node:fs'
import * as v from 'valibot'
import { decodeExactly } from '../base/decode.ts'
import { InputError } from '../base/errors.ts'
import { parseYaml } from '../base/yaml.ts'
import type { Clock } from '../kernel/loop/clock.ts'
import type { Model } from './model.ts'
import { inOrder, type ScriptedReply, scriptedModel } from './model-script.ts'

const MAX_BYTES = 4 * 2 ** 20

const text = v.optional(v.string())
const between = (least: number, most: number) => {
  const rule = `write a whole number from ${least} to ${most}`
  return v.optional(v.pipe(v.number(rule), v.integer(rule), v.minValue(least, rule), v.maxValue(most, rule)))
}
const count = between(0, 2 ** 31 - 1)

const REPLIES = v.array(
  v.strictObject({
    when: text,
    text,
    tool: text,
    input: v.optional(v.record(v.string(), v.unknown())),
    status: between(400, 599),
    delayMs: count,
    repeat: v.optional(v.boolean()),
    usage: v.optional(
      v.strictObject({
        input_tokens: count,
        output_tokens: count,
        cache_read_input_tokens: count,
        cache_creation_input_tokens: count,
      }),
    ),
  }),
  'write a list of replies, such as [{ "text": "Hello" }]',
)

export const parseScript = (source: string, file: string): ScriptedReply[] => parseYaml(source, file, REPLIES).value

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
