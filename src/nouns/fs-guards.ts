// A remove, rename or copy is also heard as the reads and writes that it amounts to, so a guard on those two holds.
import { isUtf8 } from 'node:buffer'
import type { Fields } from '../api/methods.ts'
import { LIMITS } from '../base/limits.ts'
import type { Call } from '../kernel/chain/call.ts'
import { dispatchCall } from '../kernel/chain/call-path.ts'
import { NOWHERE } from '../kernel/chain/sink.ts'
import type { Kernel } from '../kernel/kernel.ts'
import type { Files } from '../worlds/world.ts'
import type { CallOrder } from './call-order.ts'

const isSame = (a: unknown, b: unknown): boolean =>
  a === b ||
  (a instanceof Object &&
    b instanceof Object &&
    Object.keys({ ...a, ...b }).every(key => Reflect.get(a, key) === Reflect.get(b, key)))

/** Asks the hooks about one call. Each method rejects unless they pass all of it unchanged. */
export class FsGuards {
  constructor(
    private readonly kernel: Kernel,
    private readonly files: Files,
    private readonly order: CallOrder,
    private readonly call: Call,
  ) {}

  remove(path: string): Promise<void> {
    return this.#raise('fs.write', { path, text: '' })
  }

  async rename(from: string, to: string): Promise<void> {
    await this.remove(from)
    await this.copy(from, to)
  }

  async copy(from: string, to: string): Promise<void> {
    const { files, order } = this
    const { kind, size } = await order.run(() => files.stat(from))
    // The call itself says why it takes no such thing.
    if (kind !== 'file') return
    // Where a link leads is asked about as well as the name that was given.
    const [source, target] = [await this.#realPath(from), await this.#realPath(to)]
    if (source !== from) await this.#raise('fs.read', { path: from, as: 'text' }, '')

    for (let offset = 0; offset === 0 || offset < size; offset += LIMITS.bytes) {
      const piece = Buffer.from(await order.run(() => files.read(source, offset, LIMITS.bytes)))
      const range = offset > 0 && { offset, length: LIMITS.bytes }
      const text = piece.toString()
      const bytes = !isUtf8(piece) && { base64: piece.toString('base64') }
      await this.#raise('fs.read', { path: source, as: 'text', ...range }, text)
      if (bytes) await this.#raise('fs.read', { path: source, as: 'bytes', ...range }, bytes)
      if (offset === 0 && target !== to) await this.#raise('fs.write', { path: to, text, ...bytes })
      await this.#raise('fs.write', { path: target, text, ...bytes })
    }
  }

  async #realPath(path: string): Promise<string> {
    try {
      return await this.files.realPath(path)
    } catch {
      return path
    }
  }

  async #raise(method: string, e: Fields, value?: unknown): Promise<void> {
    if (!this.kernel.isHooked(method)) return
    let hasPassed = false
    const inner = this.call.derive({ method })
    const answered = dispatchCall(this.kernel, inner, e, NOWHERE, passed => {
      hasPassed = isSame(passed, e)
      return value
    })
    this.call.onCancel(() => {
      inner.cancel()
      answered.reject(new Error('the caller gave up'))
    })
    const answer = await answered
    if (hasPassed && isSame(answer, value)) return
    throw this.call.error(`: ${e.path} refused: a hook changed or answered its ${method}`)
  }
}
