import { METHODS } from '../../api/methods.ts'
import type { AnyMethod } from '../events.ts'
import type { MaybeAsync } from '../loop/sync-promise.ts'
import type { Call, Handler } from './call.ts'

/** Wraps a call on `$`, to delay or refuse it. */
export type Interceptor<E = never> = (
  e: E,
  call: Call,
  proceed: (e: object) => MaybeAsync<unknown>,
) => MaybeAsync<unknown>

interface Parts {
  interceptor: Interceptor
  method: AnyMethod
  handler: Handler
}

/** What a call passes through. Its hooks come between `method` and `handler`. */
export interface Route extends Readonly<Partial<Parts>> {
  /** What hooks hear it as. */
  readonly event: string
}

/** Who owns each part of each call. */
export class Routes {
  readonly #parts: { [Part in keyof Parts]: Map<string, Parts[Part]> } = {
    interceptor: new Map(),
    method: new Map(),
    handler: new Map(),
  }
  /** So that a call looks up one thing. */
  readonly #byMethod = new Map<string, Route>()

  add<Part extends keyof Parts>(part: Part, table: Record<string, Parts[Part]>): void {
    const known = this.#parts[part]
    for (const name in table) {
      if (known.has(name)) throw new Error(`${name} has two owners`)
      known.set(name, table[name] as Parts[Part])
    }
    if (this.#byMethod.size > 0) this.#byMethod.clear()
  }

  of(name: string): Route {
    return this.#byMethod.get(name) ?? this.#find(name)
  }

  handlerOf(event: string): Handler | undefined {
    return this.#parts.handler.get(event)
  }

  #find(name: string): Route {
    const { interceptor, method, handler } = this.#parts
    const event = METHODS[name]?.event ?? name
    const route = { event, interceptor: interceptor.get(name), method: method.get(name), handler: handler.get(event) }
    this.#byMethod.set(name, route)
    return route
  }
}
