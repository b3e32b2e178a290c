import { type Bytes, fromBinary, toBinary, viewOf } from './bytes.ts'
import type { CallHost } from './host.ts'
import { namedError } from './properties.ts'

const MAX_RANDOM_BYTES = 65_536

/** `random` stands in for the machine's entropy, so that a seeded run repeats. */
export function createCrypto(callHost: CallHost, random?: () => number) {
  const randomBytes = (length: number): Uint8Array =>
    random ? Uint8Array.from({ length }, () => random() * 256) : fromBinary(callHost('randomBytes', length))

  return Object.freeze({
    subtle: Object.freeze({
      async digest(algorithm: string | { name: string }, bytes: Bytes): Promise<ArrayBufferLike> {
        const name = `${typeof algorithm === 'object' ? algorithm.name : algorithm}`
        const size = /^SHA-(1|256|384|512)$/i.exec(name)?.[1]
        if (!size)
          throw namedError('NotSupportedError', `digest knows SHA-1, SHA-256, SHA-384 and SHA-512, not ${name}`)
        return fromBinary(callHost('digest', `sha${size}`, toBinary(bytes))).buffer
      },
    }),

    randomUUID(): string {
      const digits = randomBytes(36)
      return 'xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx'.replace(/[xy]/g, (kind, index: number) => {
        const digit = (digits[index] ?? 0) % 16
        return (kind === 'x' ? digit : 8 + (digit % 4)).toString(16)
      })
    },

    getRandomValues<View extends ArrayBufferView>(array: View): View {
      if (!/Int\d|Uint\d/.test(Object.prototype.toString.call(array))) {
        throw namedError('TypeMismatchError', 'getRandomValues takes a typed array of integers')
      }
      if (array.byteLength > MAX_RANDOM_BYTES) {
        throw namedError('QuotaExceededError', `getRandomValues fills at most ${MAX_RANDOM_BYTES} bytes`)
      }
      viewOf(array).set(randomBytes(array.byteLength))
      return array
    },
  })
}
