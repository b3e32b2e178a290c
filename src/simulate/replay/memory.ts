// What keeps a long replay's memory, and the time of each request, from growing with the transcript.
import type { Conversation } from '../../agent/conversation/conversation.ts'
import { estimateTokens } from '../../base/tokens.ts'
import type { VirtualWorld } from '../../worlds/virtual/index.ts'

const MAX_ROWS = 1000
/** Twice the largest window. */
const MAX_TOKENS = 2_000_000
const MAX_WRITTEN = 16 * 2 ** 20

const sizes = new WeakMap<object, number>()

function sizeOf(row: Conversation['rows'][number]): number {
  if (!sizes.has(row)) sizes.set(row, estimateTokens(JSON.stringify(row)))
  return sizes.get(row) as number
}

/** Drops the older half of a conversation that is very long. It is no compaction, so no hook hears of it. */
export function trim(conversation: Conversation): void {
  const { rows } = conversation
  if (rows.length < MAX_ROWS && rows.reduce((sum, row) => sum + sizeOf(row), 0) < MAX_TOKENS) return
  const startsReply = (at: number): boolean => rows[at]?.type === 'assistant' && rows[at - 1]?.type === 'user'
  const cut = rows.findIndex((_, at) => at >= rows.length / 2 && startsReply(at))
  if (cut > 0) conversation.rows = [...rows.slice(0, 1), ...rows.slice(cut)]
}

/** The transcripts that the simulated sessions write are in memory. Past a limit, the oldest start again. */
export function limitTranscripts({ transcripts, files }: VirtualWorld): void {
  const { append } = transcripts
  const written = new Map<string, number>()
  let total = 0
  transcripts.append = (file, make) => {
    const line = make()
    total += line.length
    for (const [old, size] of written) {
      if (total <= MAX_WRITTEN) break
      files.write(old, Buffer.alloc(0))
      written.delete(old)
      total -= size
    }
    written.set(file, (written.get(file) ?? 0) + line.length)
    append(file, () => line)
  }
}
