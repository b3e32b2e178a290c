import { createHash } from 'node:crypto'
import { messageOf } from '../base/errors.ts'
import { LIMITS } from '../base/limits.ts'
import type { Call, Handler } from '../kernel/chain/call.ts'
import type { Kernel } from '../kernel/kernel.ts'
import { andThen, type MaybeAsync } from '../kernel/loop/sync-promise.ts'
import type { Mod } from '../kernel/mods/mod.ts'
import type { FileFacts, Files } from '../worlds/world.ts'
import { CallOrder } from './call-order.ts'
import { type AncestorsRequest, readAncestors } from './fs-ancestors.ts'
import { FsGuards } from './fs-guards.ts'

interface AtPath {
  readonly path: string
  readonly ifVersion?: number
}
interface Read extends AtPath {
  readonly as: 'text' | 'bytes'
  readonly offset?: number
  readonly length?: number
}
interface Write extends AtPath {
  readonly text?: string
  readonly base64?: string
}
interface Move {
  readonly from: string
  readonly to: string
}

const TOO_LARGE = `over the limit of ${LIMITS.bytes} bytes at once`

const GUARDED = ['fs.read', 'fs.write']

const same = <T>(value: T): T => value
const nothing = (): undefined => undefined

/** Not for ordering: it only tells whether a file is as it was. */
const versionOf = ({ size, mtimeMs }: FileFacts): number =>
  createHash('sha1').update(`${size} ${mtimeMs}`).digest().readUIntBE(0, 6) + 1

function byNameIgnoringCase({ name: a }: { name: string }, { name: b }: { name: string }): number {
  const [left, right] = a.toLowerCase() === b.toLowerCase() ? [a, b] : [a.toLowerCase(), b.toLowerCase()]
  return left < right ? -1 : 1
}

/** Reads `<mod>: $.fs.read(<path>) failed: ENOENT`. */
function failure(e: AtPath | Move, call: Call, error: unknown): Error {
  const reason = (error as NodeJS.ErrnoException).code ?? messageOf(error)
  return call.error(`(${'path' in e ? e.path : e.from}) failed: ${reason}`)
}

const naming =
  <E extends AtPath | Move>(handler: Handler<E>): Handler<E> =>
  (e: E, call: Call) =>
    andThen(
      () => handler(e, call),
      same,
      error => {
        throw failure(e, call, error)
      },
    )

export function serveFs(kernel: Kernel, files: Files, cwd: string, order: CallOrder): void {
  /** A link that leads nowhere stands for itself. */
  const look = (path: string): MaybeAsync<FileFacts> =>
    andThen(
      () => files.stat(path),
      same,
      error => {
        if (!files.lstat) throw error
        return files.lstat(path)
      },
    )

  const factsAt = (path: string): MaybeAsync<FileFacts | undefined> => andThen(() => look(path), same, nothing)

  const versionAt = (path: string): MaybeAsync<number> =>
    andThen(
      () => look(path),
      versionOf,
      () => 0,
    )

  /** Runs `change` if the file is at the version asked for, and says so under `flag`. */
  function conditionally(
    { path, ifVersion }: AtPath,
    flag: string,
    change: () => MaybeAsync<void>,
  ): MaybeAsync<unknown> {
    if (ifVersion === undefined) return andThen(change, nothing)
    const changed = (): MaybeAsync<number> => andThen(change, () => versionAt(path))
    return andThen(
      () => versionAt(path),
      version =>
        version === ifVersion ? andThen(changed, now => ({ [flag]: true, version: now })) : { [flag]: false, version },
    )
  }

  const read = ({ path, as, offset = 0, length = Infinity }: Read): MaybeAsync<unknown> =>
    andThen(
      () => files.read(path, offset, Math.min(length, LIMITS.bytes + 1)),
      bytes => {
        if (bytes.length > LIMITS.bytes) throw new Error(`${TOO_LARGE}; read it in ranges with { offset, length }`)
        const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)
        return as === 'bytes' ? { base64: buffer.toString('base64') } : buffer.toString()
      },
    )

  function write(e: Write): MaybeAsync<unknown> {
    const bytes = e.base64 === undefined ? Buffer.from(e.text ?? '') : Buffer.from(e.base64, 'base64')
    if (bytes.length > LIMITS.bytes) throw new Error(TOO_LARGE)
    const set = (): MaybeAsync<unknown> => conditionally(e, 'isSet', () => files.write(e.path, bytes))
    if (e.ifVersion === undefined) return set()
    return andThen(
      () => factsAt(e.path),
      facts => {
        if (facts?.isLink || facts?.kind === 'dir') throw new Error('ifVersion takes a file, not a link or a folder')
        return set()
      },
    )
  }

  const stat = ({ path, resolve }: AtPath & { resolve: boolean }): MaybeAsync<unknown> =>
    andThen(
      () => look(path),
      (facts): MaybeAsync<unknown> => {
        const found = { ...facts, version: versionOf(facts) }
        return resolve
          ? andThen(
              () => files.realPath(path),
              realPath => ({ ...found, realPath }),
              () => found,
            )
          : found
      },
    )

  const list = ({ path }: AtPath): MaybeAsync<unknown> =>
    andThen(
      () => files.list(path),
      entries =>
        entries
          .map(({ name, kind, size, mtimeMs, isLink }) =>
            kind === 'file' ? { name, kind, size, mtimeMs, isLink } : { name, kind, size: 0, mtimeMs: 0, isLink },
          )
          .sort(byNameIgnoringCase),
    )

  const rename = ({ from, to }: Move): MaybeAsync<unknown> =>
    andThen(
      () => factsAt(from),
      facts => {
        if (facts?.isLink) throw new Error('a link is not moved')
        if (facts?.kind === 'dir') throw new Error('EISDIR')
        return files.rename(from, to)
      },
    )

  const handlers: Record<string, Handler> = {
    'fs.read': naming(read),
    'fs.write': naming(write),
    'fs.stat': naming(stat),
    'fs.list': naming(list),
    'fs.rename': naming(rename),
    'fs.copy': naming(({ from, to }: Move) => files.copy(from, to)),
    'fs.remove': naming((e: AtPath) =>
      conditionally(e, 'isDeleted', () => (e.ifVersion === 0 ? undefined : files.remove(e.path))),
    ),
    'fs.exists': ({ path }: AtPath) =>
      andThen(
        () => files.stat(path),
        () => true,
        () => false,
      ),
    'fs.ancestors': (e: AncestorsRequest) => readAncestors(files, cwd, e),
  }
  const questions: Record<string, (guards: FsGuards, e: never) => Promise<void>> = {
    'fs.remove': (guards, { path }: AtPath) => guards.remove(path),
    'fs.rename': (guards, { from, to }: Move) => guards.rename(from, to),
    'fs.copy': (guards, { from, to }: Move) => guards.copy(from, to),
  }
  /** While guards are asked about a call, its mod's later calls wait. A guard's own calls never do. */
  const ownOrders = new WeakMap<Mod, CallOrder>()
  for (const [event, handler] of Object.entries(handlers)) {
    const hasSteps = (e: AtPath): boolean => event === 'fs.rename' || e.ifVersion !== undefined
    const ask = questions[event]
    const serveGuarded = (e: never, call: Call): MaybeAsync<unknown> => {
      const act = (): MaybeAsync<unknown> => order.run(() => handler(e, call), hasSteps(e))
      if (!ask) return act()
      // Outside the order, which a guard's own calls would wait on.
      return andThen(
        () => ask(new FsGuards(kernel, files, order, call), e),
        act,
        error => {
          throw (error as NodeJS.ErrnoException).code ? failure(e, call, error) : error
        },
      )
    }
    const serve = (e: never, call: Call): MaybeAsync<unknown> => {
      if (!GUARDED.some(name => kernel.isHooked(name))) return order.run(() => handler(e, call), hasSteps(e))
      if (!call.caller || GUARDED.some(name => call.isInside(name))) return serveGuarded(e, call)
      const own = ownOrders.get(call.caller) ?? new CallOrder()
      ownOrders.set(call.caller, own)
      return order.expect(own.run(() => serveGuarded(e, call), ask !== undefined))
    }
    kernel.serve({ [event]: serve })
  }
}
