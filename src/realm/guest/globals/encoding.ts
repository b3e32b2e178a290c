import { type Bytes, fromBinary, toBinary } from './bytes.ts'
import type { CallHost } from './host.ts'
import { namedError } from './properties.ts'

const UTF8_LABEL = /^\s*(utf-?8|unicode-1-1-utf-8)\s*$/i
const isContinuation = (byte: number): boolean => byte >> 6 === 0b10

/** As in Claude Code, the decoder knows UTF-8 only and keeps nothing between calls. */
export function encodingGlobals(callHost: CallHost) {
  class TextEncoder {
    get encoding(): string {
      return 'utf-8'
    }

    encode(text = ''): Uint8Array {
      return fromBinary(callHost('encodeUtf8', `${text}`))
    }

    encodeInto(text: string, target: Uint8Array): { read: number; written: number } {
      const binary = callHost('encodeUtf8', `${text}`)
      let written = Math.min(binary.length, target.length)
      while (isContinuation(binary.charCodeAt(written))) written--
      const fitting = binary.slice(0, written)
      target.set(fromBinary(fitting))
      return { read: callHost('decodeUtf8', fitting, false)?.length ?? 0, written }
    }
  }

  class TextDecoder {
    readonly #isFatal: boolean
    readonly #keepsBom: boolean

    constructor(label = 'utf-8', options?: { fatal?: boolean; ignoreBOM?: boolean }) {
      if (!UTF8_LABEL.test(label)) throw new RangeError(`A mod's TextDecoder reads UTF-8 only, not ${label}`)
      this.#isFatal = Boolean(options?.fatal)
      this.#keepsBom = Boolean(options?.ignoreBOM)
    }

    get encoding(): string {
      return 'utf-8'
    }

    get fatal(): boolean {
      return this.#isFatal
    }

    decode(bytes: Bytes = new ArrayBuffer(0)): string {
      const text = callHost('decodeUtf8', toBinary(bytes), this.#isFatal)
      if (text === undefined) throw new TypeError('The bytes are not valid UTF-8')
      return this.#keepsBom ? text : text.replace(/^\ufeff/, '')
    }
  }

  function invalid(message: string): never {
    throw namedError('InvalidCharacterError', message)
  }

  return {
    TextEncoder,
    TextDecoder,
    atob: (text: string): string => callHost('decodeBase64', `${text}`) ?? invalid('atob: the text is not base64'),
    btoa: (binary: string): string =>
      callHost('encodeBase64', `${binary}`) ?? invalid('btoa: a character is beyond U+00FF; encode the text first'),
  }
}
