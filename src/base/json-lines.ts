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
 */
export async function* jsonLines(
  chunks: Iterable<Uint8Array> | AsyncIterable<Uint8Array>,
): AsyncGenerator<Record<string, unknown>> {
  let pieces: Uint8Array[] = []
  for await (const chunk of chunks) {
    let start = 0
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      yield* parsed([...pieces, chunk.subarray(start, end)])
      pieces = []
      start = end + 1
    }
    pieces.push(chunk.subarray(start))
  }
  yield* parsed(pieces)
}
