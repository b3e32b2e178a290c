// `$.process.open` and the five methods that take its token.
import path from 'node:path'
import type { Child, ChildSend, ChildSubject, ChildUse } from 'claude-code'
import { LIMITS } from '../base/limits.ts'
import type { Call } from '../kernel/chain/call.ts'
import type { Handlers, Methods } from '../kernel/events.ts'
import type { Kernel } from '../kernel/kernel.ts'
import { attempt } from '../kernel/loop/sync-promise.ts'
import type { Mod } from '../kernel/mods/mod.ts'
import { CallOrder } from './call-order.ts'
import { HeldChild } from './held-child.ts'
import type { Launch } from './process-launch.ts'

const MAX_WAITING = { sends: 256, bytes: 4 * LIMITS.bytes }

interface Holding {
  readonly mod: Mod
  readonly subject: ChildSubject
  /** Unset where a hook answered the open. */
  readonly child: HeldChild | undefined
  readonly reads: CallOrder
  readonly writes: CallOrder
  readonly waiting: { sends: number; bytes: number }
}

export interface HeldChildrenHost {
  readonly kernel: Kernel
  /** Where a mod's relative paths start. */
  baseOf(mod: Mod): string
  randomUUID(): string
  /** Unset in the test kit, where hooks alone answer. */
  readonly launch?: Launch
}

export function heldChildren({ kernel, baseOf, randomUUID, launch }: HeldChildrenHost) {
  const holdings = new Map<string, Holding>()
  const release = (token: string): void => {
    holdings.get(token)?.child?.close()
    holdings.delete(token)
  }
  kernel.trace.listen(() => {
    for (const [token, { mod }] of holdings) if (!kernel.mods.includes(mod)) release(token)
  }, ['unload'])

  function holdingOf({ token }: { token: Child }, { mod }: Call): Holding {
    const holding = holdings.get(token)
    if (holding?.mod !== mod) throw new Error('takes a token that this mod holds open')
    return holding
  }

  function childOf(e: ChildUse, call: Call): HeldChild {
    const { child } = holdingOf(e, call)
    if (!child) throw new Error('a hook answered the open, so there is no child beneath the hooks')
    return child
  }

  const prepare = <E extends ChildUse>(args: E, call: Call): E => ({ ...args, subject: holdingOf(args, call).subject })

  const methods = {
    'process.open': {
      prepare: (args, { mod }) => ({ ...args, cwd: path.resolve(baseOf(mod), args.cwd ?? '.') }),
      send(e, call, proceed) {
        let opened = e
        let child: HeldChild | undefined
        const start = (passed: typeof e) => {
          child?.close()
          opened = passed
          child = new HeldChild(kernel, launch as Launch, { ...passed, child: `hch_${randomUUID()}` }, call)
          return child.started
        }
        let isHeld = false
        const abandon = (): void => void (isHeld || child?.close())
        call.onCancel(abandon)
        const held = attempt(() => proceed(e, launch && start)).map<{ pid?: number }>(answer => {
          const { pid }: { pid?: number } = Object(answer)
          const facts = pid === undefined ? {} : { pid }
          const { mod } = call
          const subject = { argv: opened.argv, cwd: path.resolve(baseOf(mod), opened.cwd ?? '.'), ...facts }
          // The engine's own, whatever a hook answered.
          const token = `tok_${randomUUID()}` as Child
          const orders = { reads: new CallOrder(), writes: new CallOrder() }
          isHeld = mod.isLoaded
          if (isHeld) holdings.set(token, { mod, subject, child, ...orders, waiting: { sends: 0, bytes: 0 } })
          return { token, ...facts }
        })
        held.listen(abandon, abandon)
        return held
      },
    },
    'process.send': {
      prepare: (args: ChildSend, call) =>
        prepare({ ...args, text: args.text ?? Buffer.from(args.base64 ?? '', 'base64').toString() }, call),
      send(e, call, proceed) {
        const { writes, waiting } = holdingOf(e, call)
        const size = e.base64 === undefined ? Buffer.byteLength(e.text) : Buffer.byteLength(e.base64, 'base64')
        if (size > LIMITS.bytes) throw new Error('one send takes at most 4 MiB')
        if (waiting.sends >= MAX_WAITING.sends || waiting.bytes + size > MAX_WAITING.bytes) {
          throw new Error(`at most ${MAX_WAITING.sends} sends and 16 MiB may wait for one child`)
        }
        const count = (by: number): void => {
          waiting.sends += by
          waiting.bytes += by * size
        }
        count(1)
        const sent = writes.run(() => proceed(e), true)
        const done = (): void => count(-1)
        sent.listen(done, done)
        return sent
      },
    },
    'process.end': { prepare, send: (e, call, proceed) => holdingOf(e, call).writes.run(() => proceed(e), true) },
    'process.read': {
      prepare,
      send(e, call, proceed) {
        const { reads, child } = holdingOf(e, call)
        const read = reads.run(() => proceed(e), true)
        read.listen(
          piece => ('exit' in Object(piece) || child?.isSpent) && release(e.token),
          () => child?.isSpent && release(e.token),
        )
        return read
      },
    },
    'process.signal': { prepare },
    'process.close': { prepare, finish: (_, { token }) => release(token) },
  } satisfies Methods

  const handlers = {
    'process.send': (e, call) => childOf(e, call).send(e.text, e.base64, call),
    'process.end': (e, call) => childOf(e, call).endInput(),
    'process.read': (e, call) => childOf(e, call).read(e.as, call),
    'process.signal': (e, call) => childOf(e, call).signal(e.signal, e.to),
    'process.close': ({ token }) => release(token),
  } satisfies Handlers

  return { methods, handlers }
}
