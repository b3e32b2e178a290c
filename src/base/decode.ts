import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding-lite.js'

/** The text of a file that a person saved: UTF-8, unless a byte order mark says UTF-16, as Windows PowerShell's does. */
export const decodeText = (bytes: Uint8Array): string => legacyHookDecode(bytes)

/** The encoding that `decodeText` takes, for writing the text back. */
export const encodingOf = (bytes: Uint8Array): string => getBOMEncoding(bytes) ?? 'utf-8'

/** As `decodeText`, but throws at bytes that are no text. */
export function decodeExactly(bytes: Uint8Array): string {
  try {
    return new TextDecoder(encodingOf(bytes), { fatal: true }).decode(bytes)
  } catch {
    throw new Error('it is in another encoding; save it as UTF-8')
  }
}
