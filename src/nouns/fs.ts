import { createHash } from 'node:crypto'
import type { EventOf, FsEntry, FsStat } from 'claude-code'
import { namesWith } from '../api/events.ts'
import { messageOf } from '../base/errors.ts'
import { LIMITS } from '../base/limits.ts'
import type { Call } from '../kernel/chain/call.ts'
import type { Answer, Handlers } from '../kernel/events.ts'
import type { Kernel } from '../kernel/kernel.ts'
import { attempt, type MaybeAsync, type SyncPromise } from '../kernel/loop/sync-promise.ts'
import type { Mod } from '../kernel/mods/mod.ts'
import type { FileFacts, Files } from '../worlds/world.ts'
import { CallOrder } from './call-order.ts'
import { readAncestors } from './fs-ancestors.ts'
import { FsGuards } from './fs-guards.ts'

type AtPath = EventOf['fs.remove']
type Move = EventOf['fs.rename']
type Step<E, A> = (e: E, call: Call) => MaybeAsync<A>

const TOO_LARGE = `over the limit of ${LIMITS.bytes} bytes at once`

const GUARDED = namesWith('guardsFiles')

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

export const exists = (files: Files, path: string): SyncPromise<boolean> =>
  attempt(() => files.stat(path)).map(
    () => true,
    () => false,
  )

const entryOf = ({ name, kind, size, mtimeMs, isLink }: FsEntry): FsEntry =>
  kind === 'file' ? { name, kind, size, mtimeMs, isLink } : { name, kind, size: 0, mtimeMs: 0, isLink }

const naming =
  <E extends AtPath | Move, A>(work: (e: E) => MaybeAsync<A>): Step<E, A> =>
  (e, call) =>
    attempt(() => work(e)).recover(error => {
      throw failure(e, call, error)
    })

export function fsHandlers(kernel: Kernel, files: Files, cwd: string, order: CallOrder) {
  /** A link that leads nowhere stands for itself. */
  const look = (path: string): SyncPromise<FileFacts> =>
    attempt(() => files.stat(path)).recover(error => {
      if (!files.lstat) throw error
      return files.lstat(path)
    })

  const versionAt = (path: string): SyncPromise<number> => look(path).map(versionOf, () => 0)

  /** Runs `change` if the file is at the version asked for, and says so under `flag`. */
  function conditionally<A>({ path, ifVersion }: AtPath, flag: string, change: () => MaybeAsync<void>): MaybeAsync<A> {
    if (ifVersion === undefined) return attempt(change).map(() => undefined as A)
    return versionAt(path).map(version => {
      if (version !== ifVersion) return { [flag]: false, version } as A
      return attempt(change)
        .map(() => versionAt(path))
        .map(now => ({ [flag]: true, version: now }) as A)
    })
  }

  const read = ({ path, as, offset = 0, length = Infinity }: EventOf['fs.read']): MaybeAsync<Answer<'fs.read'>> =>
    attempt(() => files.read(path, offset, Math.min(length, LIMITS.bytes + 1))).map(bytes => {
      if (bytes.length > LIMITS.bytes) throw new Error(`${TOO_LARGE}; read it in ranges with { offset, length }`)
      const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)
      return as === 'bytes' ? { base64: buffer.toString('base64') } : buffer.toString()
    })

  function write(e: EventOf['fs.write']): MaybeAsync<Answer<'fs.write'>> {
    const bytes = e.base64 === undefined ? Buffer.from(e.text ?? '') : Buffer.from(e.base64, 'base64')
    if (bytes.length > LIMITS.bytes) throw new Error(TOO_LARGE)
    const set = (): MaybeAsync<Answer<'fs.write'>> => conditionally(e, 'isSet', () => files.write(e.path, bytes))
    if (e.ifVersion === undefined) return set()
    return look(e.path)
      .recover(nothing)
      .map(facts => {
        if (facts?.isLink || facts?.kind === 'dir') throw new Error('ifVersion takes a file, not a link or a folder')
        return set()
      })
  }

  const stat = ({ path, resolve }: EventOf['fs.stat']): MaybeAsync<FsStat> =>
    look(path).map(facts => {
      const found: FsStat = { ...facts, version: versionOf(facts) }
      if (!resolve) return found
      return attempt(() => files.realPath(path)).map<FsStat>(
        realPath => ({ ...found, realPath }),
        () => found,
      )
    })

  const list = ({ path }: AtPath): MaybeAsync<FsEntry[]> =>
    attempt(() => files.list(path)).map(entries => entries.map(entryOf).sort(byNameIgnoringCase))

  const rename = ({ from, to }: Move): MaybeAsync<void> =>
    look(from)
      .recover(nothing)
      .map(facts => {
        if (facts?.isLink) throw new Error('a link is not moved')
        if (facts?.kind === 'dir') throw new Error('EISDIR')
        return files.rename(from, to)
      })

  const realPathOf = (path: string): SyncPromise<string> => attempt(() => files.realPath(path)).recover(() => path)

  const copy = ({ from, to }: Move): MaybeAsync<void> =>
    realPathOf(from).map(source =>
      realPathOf(to).map(target => {
        if (source === target) throw new Error('a file is not copied onto itself')
        return files.copy(from, to)
      }),
    )

  const remove = (e: AtPath): MaybeAsync<Answer<'fs.remove'>> =>
    conditionally(e, 'isDeleted', () => (e.ifVersion === 0 ? undefined : files.remove(e.path)))

  /** While guards are asked about a call, its mod's later calls wait. A guard's own calls never do. */
  const ownOrders = new WeakMap<Mod, CallOrder>()

  /** Keeps a call in its place among the others. `ask` puts it to the guards first. */
  const inOrder =
    <E extends object, A>(handler: Step<E, A>, ask?: (guards: FsGuards, e: E) => Promise<void>): Step<E, A> =>
    (e, call) => {
      const hasSteps = 'from' in e || (e as AtPath).ifVersion !== undefined
      const act = (): MaybeAsync<A> => order.run(() => handler(e, call), hasSteps)
      if (!GUARDED.some(name => kernel.isHooked(name))) return act()
      const guarded = (): MaybeAsync<A> => {
        if (!ask) return act()
        // Outside the order, which a guard's own calls would wait on.
        return attempt(() => ask(new FsGuards(kernel, files, order, call), e)).map(act, error => {
          throw (error as NodeJS.ErrnoException).code ? failure(e as AtPath | Move, call, error) : error
        })
      }
      if (!call.caller || GUARDED.some(name => call.isInside(name))) return guarded()
      const own = ownOrders.get(call.caller) ?? new CallOrder()
      ownOrders.set(call.caller, own)
      return order.expect(own.run(guarded, ask !== undefined))
    }

  return {
    'fs.read': inOrder(naming(read)),
    'fs.write': inOrder(naming(write)),
    'fs.stat': inOrder(naming(stat)),
    'fs.list': inOrder(naming(list)),
    'fs.rename': inOrder(naming(rename), (guards, { from, to }) => guards.rename(from, to)),
    'fs.copy': inOrder(naming(copy), (guards, { from, to }) => guards.copy(from, to)),
    'fs.remove': inOrder(naming(remove), (guards, { path }) => guards.remove(path)),
    'fs.exists': inOrder(({ path }: AtPath) => exists(files, path)),
    'fs.ancestors': inOrder((e: EventOf['fs.ancestors']) => readAncestors(files, cwd, e)),
  } satisfies Handlers
}
