import type { ClockWait, EventOf } from 'claude-code'
import { WAITS } from '../../api/guest-data.ts'
import type { Fields } from '../../api/methods.ts'
import type { Runtime } from '../../realm/protocol.ts'
import { isObject } from './equality.ts'
import { type StoreRequest, storeAnswers } from './mock-store.ts'

type On = (event: string, hook: ($: unknown, e: never, next: (e: unknown) => Promise<Fields>) => unknown) => unknown

function check(call: string, on: unknown, holds = true): void {
  if (typeof on !== 'function' || !holds) throw new TypeError(`write mock.${call}, in a test that takes ($, on)`)
}

/**
 * Each member is plain hooks on the `on` that it is given, so a test can wrap that `on` to watch them. Where it has not,
 * as `isPlain` tells, the runner answers in their place without entering this realm, which makes a tick much cheaper.
 */
export function createMock({ ask, own, now: elapsed }: Runtime, isPlain: (on: On) => boolean) {
  function clock(on: On, options: { now?: number } = {}) {
    const start = options?.now ?? 0
    check('clock(on) or mock.clock(on, { now: milliseconds })', on, isObject(options) && Number.isFinite(start))
    const now = (): number => start + elapsed()
    const sleep = (ms: number): Promise<unknown> => ask('kit.clock.sleep', ms)
    on(
      'clock.now',
      own(() => ({ value: now() })),
    )
    for (const event of WAITS)
      on(
        event,
        own((_, { ms }: ClockWait) => ask('kit.clock.wait', { event, ms })),
      )
    if (isPlain(on)) void ask('kit.clock.answer', start)

    async function advance(ms: number): Promise<unknown> {
      if (!Number.isFinite(ms) || ms < 0) throw new TypeError(`advance(ms) takes milliseconds from 0 up, not ${ms}`)
      return await ask('kit.clock.advance', ms)
    }

    function set(ms: number): Promise<unknown> {
      if (Number.isFinite(ms) && ms >= now()) return advance(ms - now())
      throw new TypeError(`set(ms) takes a time at or past now (${now()}): the clock does not run backwards`)
    }

    return { now, advance, set, settle: () => advance(0), sleep }
  }

  function store(on: On, initial: Fields = {}): void {
    check('store(on) or mock.store(on, { key: value })', on, isObject(initial))
    for (const [event, answer] of Object.entries(storeAnswers(initial)))
      on(
        event,
        own((_, e: StoreRequest) => answer(e)),
      )
    // The test may go on changing an object that it put in, which the runner's copy would not follow.
    if (isPlain(on) && !Object.values(initial).some(isObject)) void ask('kit.store.answer', initial)
  }

  function env(on: On, variables: Record<string, string>): void {
    check("env(on, { NAME: 'value' })", on, isObject(variables))
    on('env.get', (_, { name }: EventOf['env.get']) => ({
      value: Object.hasOwn(variables, name) ? variables[name] : undefined,
    }))
  }

  function session(on: On) {
    check('session(on)', on)
    const rows: Fields[] = []
    on('session.append', async (_, e: Fields, next) => {
      const stored = await next(e)
      if (stored.deny === undefined) rows.push({ ...e, message: stored.message })
      return stored
    })
    return { appended: () => [...rows] }
  }

  return { clock, store, env, session }
}
