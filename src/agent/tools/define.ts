import path from 'node:path'
import { toJsonSchema } from '@valibot/to-json-schema'
import * as v from 'valibot'
import { checkBySchema, formatMistake } from '../../base/schema.ts'
import type { Folders, Tool } from './tool.ts'

export const about = <Schema extends v.GenericSchema>(schema: Schema, description: string) =>
  v.pipe(schema, v.description(description))

export const whole = (least: number) => v.pipe(v.number(), v.integer(), v.minValue(least))

export const filePath = about(v.pipe(v.string(), v.minLength(1)), 'The absolute path of the file')

export const resolvePath = ({ cwd, home }: Folders, given = '.'): string =>
  path.resolve(
    cwd,
    given.replace(/^~(?=$|[\\/])/, () => home),
  )

type Input<Entries extends v.ObjectEntries> = v.InferOutput<v.StrictObjectSchema<Entries, undefined>>

/** A tool whose schema for the model and whose check of the input both come from `parameters`. `shape` is its result's. */
export function defineTool<Entries extends v.ObjectEntries, Result>(
  parameters: Entries,
  { shape, ...tool }: Omit<Tool<Input<Entries>, Result>, 'inputSchema' | 'parse'> & { shape?: v.GenericSchema },
): Tool {
  const schema = v.strictObject(parameters)
  const { $schema: _, ...inputSchema } = toJsonSchema(schema)
  const parse: Tool['parse'] = (input, folders) => {
    const { output, mistakes } = checkBySchema(schema, input)
    if (mistakes.length > 0) throw new Error(mistakes.map(formatMistake).join('; '))
    // A hook that guards a file must see the path that will be used.
    const key = ['file_path', 'notebook_path'].find(key => key in output)
    return key ? { ...output, [key]: resolvePath(folders, String(Reflect.get(output, key))) } : output
  }
  const checkResult = (result: unknown): string | undefined =>
    shape && checkBySchema(shape, result).mistakes.map(formatMistake)[0]
  return { checkResult, ...tool, inputSchema, parse } as Tool
}
