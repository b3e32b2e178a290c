import type { Fields } from '../../api/methods.ts'
import { VirtualClock } from '../../worlds/virtual/clock.ts'

type On = (event: string, hook: ($: unknown, e: never, next: (e: unknown) => Promise<Fields>) => unknown) => unknown

interface StoreRequest {
  readonly key: string
  readonly value?: unknown
  readonly isVersioned?: boolean
  readonly ifVersion?: number
}

const DONE = { value: undefined }

function clock(settle: () => Promise<unknown>, on: On, { now = 0 } = {}) {
  const time = new VirtualClock(now)
  const wait = <T>(ms: number, value: T): Promise<T> => new Promise(resolve => time.after(ms, () => resolve(value)))

  on('clock.now', () => ({ value: time.now() }))
  for (const event of ['clock.sleep', 'clock.after', 'clock.every'])
    on(event, (_, e: { ms: number }) => wait(e.ms, DONE))

  async function moveTo(end: number): Promise<void> {
    do await settle()
    while (time.fireNext(end))
    time.jump(Math.max(end - time.now(), 0))
  }

  function advance(ms: number): Promise<void> {
    if (!Number.isFinite(ms) || ms < 0) throw new TypeError(`advance(ms) takes milliseconds from 0 up, not ${ms}`)
    return moveTo(time.now() + ms)
  }

  function set(ms: number): Promise<void> {
    if (!Number.isFinite(ms) || ms < time.now()) {
      throw new TypeError(`set(ms) takes a time at or past now (${time.now()}): the clock does not run backwards`)
    }
    return moveTo(ms)
  }

  return { now: () => time.now(), advance, set, settle: () => advance(0), sleep: (ms: number) => wait(ms, undefined) }
}

function store(on: On, initial: Fields = {}): void {
  const entries = new Map<string, { readonly value: unknown; readonly version: number }>()
  let writes = 0
  const versionOf = (key: string): number => entries.get(key)?.version ?? 0
  const write = (key: string, value: unknown): void => void entries.set(key, { value, version: ++writes })
  for (const [key, value] of Object.entries(initial)) write(key, value)

  /** Makes a change unless `ifVersion` is stale. Only a conditional one says how it went. */
  function change({ key, ifVersion }: StoreRequest, flag: string, apply: () => void): object {
    const holds = ifVersion === undefined || ifVersion === versionOf(key)
    if (holds) apply()
    return ifVersion === undefined ? DONE : { value: { [flag]: holds, version: versionOf(key) } }
  }

  on('store.get', (_, { key, isVersioned }: StoreRequest) => {
    const value = entries.get(key)?.value
    return { value: isVersioned ? { value, version: versionOf(key) } : value }
  })
  on('store.set', (_, e: StoreRequest) => change(e, 'isSet', () => write(e.key, e.value)))
  on('store.delete', (_, e: StoreRequest) => change(e, 'isDeleted', () => entries.delete(e.key)))
  on('store.keys', () => ({ value: [...entries.keys()] }))
}

function env(on: On, variables: Record<string, string>): void {
  on('env.get', (_, { name }: { name: string }) => ({
    value: Object.hasOwn(variables, name) ? variables[name] : undefined,
  }))
}

function session(on: On) {
  const rows: Fields[] = []
  on('session.append', async (_, e: Fields, next) => {
    const stored = await next(e)
    if (stored.deny === undefined) rows.push({ ...e, message: stored.message })
    return stored
  })
  return { appended: () => [...rows] }
}

/** Each member is plain hooks on the `on` that it is given, so a test can wrap that `on` to watch them. */
export const createMock = (settle: () => Promise<unknown>) =>
  Object.freeze({ clock: clock.bind(undefined, settle), store, env, session })
