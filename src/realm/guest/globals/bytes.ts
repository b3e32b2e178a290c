export type Bytes = ArrayBuffer | ArrayBufferView

// Well under the number of arguments that one call can take.
const CHUNK = 8192

export function viewOf(bytes: Bytes): Uint8Array {
  if (ArrayBuffer.isView(bytes)) return new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength)
  if (bytes instanceof ArrayBuffer) return new Uint8Array(bytes)
  throw new TypeError('Expected an ArrayBuffer, a typed array or a DataView')
}

export function toBinary(bytes: Bytes): string {
  const view = viewOf(bytes)
  let binary = ''
  for (let start = 0; start < view.length; start += CHUNK) {
    binary += Reflect.apply(String.fromCharCode, undefined, view.subarray(start, start + CHUNK))
  }
  return binary
}

export function fromBinary(binary: string): Uint8Array {
  const bytes = new Uint8Array(binary.length)
  for (let index = 0; index < binary.length; index++) bytes[index] = binary.charCodeAt(index)
  return bytes
}
