import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding-lite.js'

/** The text of a file that a person saved: UTF-8, unless a byte order mark says UTF-16, as Windows PowerShell's does. */
export const decodeText = (bytes: Uint8Array): string => legacyHookDecode(bytes)

/** The encoding that `decodeText` takes, for a reader that must refuse stray bytes or write the text back. */
export const encodingOf = (bytes: Uint8Array): string => getBOMEncoding(bytes) ?? 'utf-8'
