// Reads transcripts from the disk, a piece at a time. It writes nothing.

import fs from 'node:fs'
import path from 'node:path'
import { recordOf } from '../../api/checks.ts'
import type { Fields } from '../../api/methods.ts'
import { InputError } from '../../base/errors.ts'
import { jsonLines } from '../../base/json-lines.ts'
import { isFile, isFolder } from '../../plugin/files.ts'
import type { Damage } from '../report.ts'
import { damageIn } from './damage.ts'
import { isMessage, stringOf, wordsOf } from './entries.ts'

const CHUNK_BYTES = 256 * 1024

/** The file is open only during a read, so a reader that is given up leaves nothing to close. */
function* chunksOf(file: string): Generator<Uint8Array> {
  for (let position = 0; ; ) {
    const chunk = Buffer.allocUnsafe(CHUNK_BYTES)
    let descriptor: number | undefined
    let length: number
    try {
      descriptor = fs.openSync(file, 'r')
      length = fs.readSync(descriptor, chunk, 0, CHUNK_BYTES, position)
    } catch (error) {
      throw new InputError(`cannot be read (${(error as NodeJS.ErrnoException).code})`, { file })
    } finally {
      if (descriptor !== undefined) fs.closeSync(descriptor)
    }
    if (length === 0) return
    position += length
    yield chunk.subarray(0, length)
  }
}

export const linesOf = (file: string, onDamage?: (damage: Damage) => void): AsyncGenerator<Fields> =>
  jsonLines(chunksOf(file), (object, line) => {
    const field = onDamage && damageIn(object)
    if (field) onDamage({ file: path.basename(file), line, field })
  })

/** The `.jsonl` files of a folder, if it is there. */
export function transcriptsIn(folder: string): string[] {
  if (!isFolder(folder)) return []
  const names = fs.readdirSync(folder).filter(name => name.endsWith('.jsonl'))
  return names.map(name => path.join(folder, name)).filter(isFile)
}

export const agentIdOf = (file: string): string | undefined => /^agent-([\w-]+)\.jsonl$/.exec(path.basename(file))?.[1]

export interface SubagentFile {
  readonly id: string
  readonly file: string
}

async function firstOf(file: string, fits: (line: Fields) => boolean): Promise<Fields> {
  if (isFile(file)) for await (const line of linesOf(file)) if (fits(line)) return line
  return {}
}

/** Finds the file of the subagent that a call started. */
export class SubagentFiles {
  /** Those that no call has taken, with what tells which call it was. */
  #free: Promise<Set<SubagentFile & { toolUseId: unknown; prompt: string }>> | undefined

  constructor(private readonly transcript: string) {}

  /** `result` is the call's. It names the subagent, unless the call was cut short or is a subagent's own. */
  async take(toolUseId: string, prompt: unknown, result: unknown): Promise<SubagentFile | undefined> {
    this.#free ??= this.#list()
    const free = await this.#free
    const id = stringOf(recordOf(result).agentId)
    const found =
      [...free].find(one => (id ? one.id === id : one.toolUseId === toolUseId)) ??
      [...free].find(one => !id && one.toolUseId === undefined && one.prompt === prompt)
    if (found) free.delete(found)
    if (found || !id) return found
    // Some releases kept it beside the main file.
    const file = path.join(path.dirname(this.transcript), `agent-${id}.jsonl`)
    return /^[\w-]+$/.test(id) && isFile(file) ? { id, file } : undefined
  }

  async #list() {
    const { dir, name } = path.parse(this.transcript)
    const found = []
    for (const file of transcriptsIn(path.join(dir, name, 'subagents'))) {
      const id = agentIdOf(file)
      if (!id) continue
      const { toolUseId } = await firstOf(file.replace(/\.jsonl$/, '.meta.json'), () => true)
      found.push({ id, file, toolUseId, prompt: toolUseId ? '' : wordsOf(await firstOf(file, isMessage)) })
    }
    return new Set(found)
  }
}
