import type { EngineInterface } from 'claude-code'

interface Range {
  readonly offset?: number
  readonly length?: number
}

async function readBytes($: EngineInterface, path: string, range: Range): Promise<DataView> {
  const { base64 } = await $.fs.read(path, { ...range, as: 'bytes' })
  return new DataView(Uint8Array.from(atob(base64), byte => byte.charCodeAt(0)).buffer)
}

/**
 * Some of a file's text: UTF-8, or UTF-16 where a byte order mark says so, as after PowerShell's `>`. A mod's
 * `TextDecoder` takes UTF-8 only.
 */
export async function readText($: EngineInterface, path: string, range: Range = {}): Promise<string> {
  const text = await $.fs.read(path, range)
  // Read as UTF-8, the mark is no character, and each line break holds a zero.
  if (!/^\uFFFD|\0/.test(text)) return text
  const head = await readBytes($, path, { length: 2 })
  const mark = head.byteLength === 2 ? head.getUint16(0) : 0
  if (mark !== 0xfeff && mark !== 0xfffe) return text

  const { offset = 0 } = range
  const bytes = await readBytes($, path, { ...range, offset: offset + (offset % 2) })
  let decoded = ''
  for (let at = 0; at + 1 < bytes.byteLength; at += 2)
    decoded += String.fromCharCode(bytes.getUint16(at, mark === 0xfffe))
  return decoded
}
