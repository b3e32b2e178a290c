import { hasTrait } from '../../api/events.ts'
import type { Call } from '../../kernel/chain/call.ts'
import { runsAbove } from '../../kernel/chain/frame.ts'
import { SyncPromise } from '../../kernel/loop/sync-promise.ts'

/** Prompts and commands, the person's and the mods', run one at a time and in order. */
export class JobQueue {
  #tail: Promise<unknown> = Promise.resolve()
  #size = 0
  #observing: { event: string; letGo(): void } | undefined

  /** `hold` marks the session busy, and gives a way to take that back. */
  constructor(private readonly hold: () => () => void) {}

  run<T>(job: () => Promise<T>): Promise<T> {
    const release = this.hold()
    this.#size++
    const done = this.#tail.then(job).finally(() => {
      this.#size--
      release()
    })
    this.#tail = done.catch(() => {})
    return done
  }

  /** As `run`, for a mod's call. It throws where the call would wait for ever. */
  runFor<T>(call: Call, job: () => Promise<T>): Promise<T> {
    const holder = this.deadlockOf(call)
    if (holder) throw deadlockError(holder)
    return this.run(async () => (call.isCancelled ? Promise.reject(new Error('its caller has gone')) : job()))
  }

  async drained(): Promise<void> {
    while (this.#size > 0) await this.#tail
  }

  /** The running job waits for hooks that only observe it, until one of them waits for the queue in its turn. */
  async observe<T>(event: string, raise: () => SyncPromise<T>): Promise<T | undefined> {
    const over = new SyncPromise<T | undefined>()
    this.#observing = { event, letGo: () => over.resolve(undefined) }
    raise().listen(over.resolve, over.reject)
    try {
      return await over
    } finally {
      this.#observing = undefined
    }
  }

  /** For a call that is about to wait for the queue: the event of a hook that would then wait for ever, if any. */
  deadlockOf(call: Call): string | undefined {
    if (this.#observing && call.isInside(this.#observing.event)) this.#observing.letGo()
    if (this.#size === 0) return undefined
    const open = [...runsAbove(call.facts.frame)].filter(run => run.isOpen)
    return open.map(run => run.dispatch.event).find(event => hasTrait(event, 'holdsQueue'))
  }
}

export const deadlockError = (event: string): Error =>
  new Error(
    `called from a ${event} hook, it would wait for that hook: call it from turn.complete or $.clock.after(0, …)`,
  )
