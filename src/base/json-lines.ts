const NEWLINE = 0x0a

function parsed(pieces: readonly Uint8Array[]): Record<string, unknown>[] {
  try {
    const value: unknown = JSON.parse(new TextDecoder().decode(Buffer.concat(pieces)))
    return value instanceof Object && !Array.isArray(value) ? [value as Record<string, unknown>] : []
  } catch {
    return []
  }
}

/**
 * The objects of a JSON Lines file, holding one line at a time. A line that is no object, such as one cut off by a
 * kill, is skipped. `node:readline` will not do: it also ends a line at U+2028, which JSON leaves unescaped.
 * `inspect` hears the skipped lines too, but for blank ones and a last one that was cut off.
 */
export async function* jsonLines(
  chunks: Iterable<Uint8Array> | AsyncIterable<Uint8Array>,
  inspect?: (object: Record<string, unknown> | undefined, line: number) => void,
): AsyncGenerator<Record<string, unknown>> {
  let pieces: Uint8Array[] = []
  let line = 0
  for await (const chunk of chunks) {
    let start = 0
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      pieces.push(chunk.subarray(start, end))
      const [object] = parsed(pieces)
      line++
      if (object || Buffer.concat(pieces).toString().trim()) inspect?.(object, line)
      if (object) yield object
      pieces = []
      start = end + 1
    }
    pieces.push(chunk.subarray(start))
  }
  for (const object of parsed(pieces)) {
    inspect?.(object, line + 1)
    yield object
  }
}
