const SECTIONS = { imports: 2, memories: 5 }
const KINDS = { table: 1, memory: 2, global: 3, tag: 4 }
const FLAGS = { hasMaximum: 1, isShared: 2 }
const HEADER_BYTES = 8

/** Whether a valid binary defines or imports a shared memory. No API of V8's says. */
export function hasSharedMemory(bytes: Uint8Array): boolean {
  let at = HEADER_BYTES
  function number(): number {
    let value = 0
    for (let scale = 1, byte = 0x80; byte & 0x80; scale *= 0x80) {
      byte = bytes[at++] ?? 0
      value += (byte & 0x7f) * scale
    }
    return value
  }
  function skip(length: number): void {
    at += length
  }
  function areLimitsShared(): boolean {
    const flags = number()
    number()
    if (flags & FLAGS.hasMaximum) number()
    return (flags & FLAGS.isShared) !== 0
  }
  function isImportShared(): boolean {
    // The names of its module and of itself.
    skip(number())
    skip(number())
    const kind = number()
    if (kind === KINDS.memory) return areLimitsShared()
    const type = number()
    // A typed reference goes on with what it refers to.
    if ((kind === KINDS.table || kind === KINDS.global) && (type === 0x63 || type === 0x64)) number()
    if (kind === KINDS.table) areLimitsShared()
    if (kind === KINDS.global || kind === KINDS.tag) number()
    return false
  }

  while (at < bytes.length) {
    const [section, size] = [number(), number()]
    const end = at + size
    const isShared = section === SECTIONS.imports ? isImportShared : section === SECTIONS.memories && areLimitsShared
    if (isShared) for (let count = number(); count > 0; count--) if (isShared()) return true
    at = end
  }
  return false
}
