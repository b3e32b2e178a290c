import { namedError } from './properties.ts'

export type SetTimer = (callback: () => void, ms: number) => unknown

interface AbortEvent {
  readonly type: 'abort'
  readonly target: unknown
}
type Listener = ((event: AbortEvent) => void) | { handleEvent(event: AbortEvent): void }

export function abortGlobals(setTimer: SetTimer) {
  const permit = Symbol()
  let abort: (signal: AbortSignal, reason: unknown) => void

  class AbortSignal {
    onabort: Listener | null = null
    readonly #listeners = new Set<Listener>()
    #reason: unknown

    static {
      abort = (signal, reason) => signal.#abort(reason)
    }

    static abort(reason?: unknown): AbortSignal {
      const signal = new AbortSignal(permit)
      signal.#abort(reason)
      return signal
    }

    static any(signals: Iterable<AbortSignal>): AbortSignal {
      const signal = new AbortSignal(permit)
      for (const source of signals) {
        if (source.aborted) signal.#abort(source.reason)
        else source.addEventListener('abort', () => signal.#abort(source.reason), { signal })
      }
      return signal
    }

    constructor(key: symbol) {
      if (key !== permit) throw new TypeError('An AbortSignal comes from an AbortController')
    }

    get aborted(): boolean {
      return this.#reason !== undefined
    }

    get reason(): unknown {
      return this.#reason
    }

    throwIfAborted(): void {
      if (this.aborted) throw this.#reason
    }

    addEventListener(type: string, listener: Listener, options?: { signal?: AbortSignal }): void {
      if (type !== 'abort' || !listener || options?.signal?.aborted) return
      this.#listeners.add(listener)
      options?.signal?.addEventListener('abort', () => this.#listeners.delete(listener))
    }

    removeEventListener(type: string, listener: Listener): void {
      if (type === 'abort') this.#listeners.delete(listener)
    }

    #abort(reason: unknown = namedError('AbortError', 'This operation was aborted')): void {
      if (this.aborted) return
      this.#reason = reason
      if (this.onabort) this.#notify(this.onabort)
      for (const listener of [...this.#listeners]) if (this.#listeners.delete(listener)) this.#notify(listener)
    }

    #notify(listener: Listener): void {
      const event: AbortEvent = { type: 'abort', target: this }
      try {
        if (typeof listener === 'function') listener.call(this, event)
        else listener.handleEvent(event)
      } catch (error) {
        // As on the web, the failure is reported by itself and stops neither the other listeners nor `abort()`.
        setTimer(() => {
          throw error
        }, 0)
      }
    }
  }

  class AbortController {
    readonly #signal = new AbortSignal(permit)

    get signal(): AbortSignal {
      return this.#signal
    }

    abort(reason?: unknown): void {
      abort(this.#signal, reason)
    }
  }

  return { AbortController, AbortSignal }
}
