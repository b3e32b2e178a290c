type Settlement<T> = { isDone: true; value: T } | { isDone: false; error: unknown }
type Listener<T> = (outcome: Settlement<T>) => void

/**
 * A value that is not ready yet. Unlike a promise it tells its listener at once, with no microtask, so that work in the
 * virtual world never has to leave the scheduler's loop. It is a thenable: `await` works on it.
 */
export class SyncPromise<T> {
  #outcome: Settlement<T> | undefined
  #listeners: Listener<T>[] | undefined

  readonly resolve = (value: T): void => this.#settle({ isDone: true, value })
  readonly reject = (error: unknown): void => this.#settle({ isDone: false, error })

  /** For `await`. Code that can go on at once uses `listen` or `whenDone`, which keep the scheduler in its loop. */
  // biome-ignore lint/suspicious/noThenProperty: it is meant to be awaited
  then(onValue: (value: T) => void, onError: (error: unknown) => void): void {
    this.listen(onValue, onError)
  }

  listen(onValue: (value: T) => void, onError: (error: unknown) => void): void {
    const listener = (outcome: Settlement<T>): void =>
      outcome.isDone ? onValue(outcome.value) : onError(outcome.error)
    if (this.#outcome) listener(this.#outcome)
    else if (this.#listeners) this.#listeners.push(listener)
    else this.#listeners = [listener]
  }

  /** Like `promise.then`, but it waits no longer than the work makes it. */
  map<U>(next: (value: T) => MaybeAsync<U>, recover: (error: unknown) => MaybeAsync<U> = rethrow): SyncPromise<U> {
    const mapped = new SyncPromise<U>()
    this.listen(
      value => whenDone(() => next(value), mapped.resolve, mapped.reject),
      error => whenDone(() => recover(error), mapped.resolve, mapped.reject),
    )
    return mapped
  }

  recover<U>(recover: (error: unknown) => MaybeAsync<U>): SyncPromise<T | U> {
    return this.map<T | U>(value => value, recover as (error: unknown) => MaybeAsync<T | U>)
  }

  #settle(outcome: Settlement<T>): void {
    if (this.#outcome) return
    this.#outcome = outcome
    const listeners = this.#listeners
    this.#listeners = undefined
    if (listeners) for (const listener of listeners) listener(outcome)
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
  if (answer instanceof SyncPromise) answer.listen(onValue, onError)
  else if (answer instanceof Promise) answer.then(onValue, onError)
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
