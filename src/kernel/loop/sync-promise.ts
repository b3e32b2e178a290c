interface Listener {
  readonly onValue: (value: never) => unknown
  readonly onError: (error: never) => unknown
  /** Takes on the outcome of whichever of the two is called. */
  readonly mapped: SyncPromise<unknown> | undefined
}

/**
 * A value that is not ready yet. Unlike a promise it tells its listener at once, with no microtask, so that work in the
 * virtual world never has to leave the scheduler's loop. It is a thenable: `await` works on it.
 */
export class SyncPromise<T> {
  #state: 'open' | 'done' | 'failed' = 'open'
  #outcome: unknown
  #listeners: Listener[] | undefined

  readonly resolve = (value: T): void => this.#settle('done', value)
  readonly reject = (error: unknown): void => this.#settle('failed', error)

  /** For `await`. Code that can go on at once uses `listen` or `whenDone`, which keep the scheduler in its loop. */
  // biome-ignore lint/suspicious/noThenProperty: it is meant to be awaited
  then(onValue: (value: T) => void, onError: (error: unknown) => void): void {
    this.listen(onValue, onError)
  }

  listen(onValue: (value: T) => void, onError: (error: unknown) => void): void {
    this.#add({ onValue, onError, mapped: undefined })
  }

  /** Like `promise.then`, but it waits no longer than the work makes it. */
  map<U>(next: (value: T) => MaybeAsync<U>, recover: (error: unknown) => MaybeAsync<U> = rethrow): SyncPromise<U> {
    const mapped = new SyncPromise<U>()
    this.#add({ onValue: next, onError: recover, mapped: mapped as SyncPromise<unknown> })
    return mapped
  }

  recover<U>(recover: (error: unknown) => MaybeAsync<U>): SyncPromise<T | U> {
    return this.map<T | U>(value => value, recover as (error: unknown) => MaybeAsync<T | U>)
  }

  #add(listener: Listener): void {
    if (this.#state !== 'open') this.#tell(listener)
    else if (this.#listeners) this.#listeners.push(listener)
    else this.#listeners = [listener]
  }

  #tell({ onValue, onError, mapped }: Listener): void {
    const hear = this.#state === 'done' ? onValue : onError
    const outcome = this.#outcome as never
    if (mapped) whenDone(() => hear(outcome), mapped.resolve, mapped.reject)
    else hear(outcome)
  }

  #settle(state: 'done' | 'failed', outcome: unknown): void {
    if (this.#state !== 'open') return
    this.#state = state
    this.#outcome = outcome
    const listeners = this.#listeners
    this.#listeners = undefined
    if (listeners) for (const listener of listeners) this.#tell(listener)
  }
}

/** An answer that may take time. Failure is a throw or a rejection. */
export type MaybeAsync<T> = T | SyncPromise<T> | Promise<T>

/** Calls back with the outcome of `work`: at once where it is there already. */
export function whenDone<T>(
  work: () => MaybeAsync<T>,
  onValue: (value: T) => void,
  onError: (error: unknown) => void,
): void {
  let answer: MaybeAsync<T>
  try {
    answer = work()
  } catch (error) {
    onError(error)
    return
  }
  if (answer instanceof SyncPromise || answer instanceof Promise) answer.then(onValue, onError)
  else onValue(answer)
}

/** Starts a chain of `map` and `recover`. If `work` throws, it rejects. */
export function attempt<T>(work: () => MaybeAsync<T>): SyncPromise<T> {
  const done = new SyncPromise<T>()
  whenDone(work, done.resolve, done.reject)
  return done
}

function rethrow(error: unknown): never {
  throw error
}
