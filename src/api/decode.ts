import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js'

/** The text of a file that a person saved: UTF-8, unless a byte order mark says UTF-16, as Windows PowerShell's does. */
export const decodeText = (bytes: Uint8Array): string => legacyHookDecode(bytes)
