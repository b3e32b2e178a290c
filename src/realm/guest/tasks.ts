import { IdTable } from '../../base/id-table.ts'
import { decode, encode } from '../codec.ts'
import type { Parcel } from '../parcel.ts'
import type { Blame } from '../protocol.ts'
import { factsOf } from './errors.ts'
import { newId, send } from './outbox.ts'

const tasks = new IdTable<Task>()

export const isThenable = (value: unknown): value is PromiseLike<unknown> =>
  typeof (value as PromiseLike<unknown> | undefined)?.then === 'function'

const isAsyncIterator = (value: unknown): value is AsyncGenerator<unknown, unknown> =>
  typeof (value as AsyncGenerator | undefined)?.[Symbol.asyncIterator] === 'function'

/** Work that the kernel asked for and waits on: `register`, a hook, or a function that was exposed. */
export class Task {
  #controller: AbortController | undefined
  #isAborted = false
  #resume: (() => void) | undefined

  constructor(readonly id: number) {}

  get signal(): AbortSignal {
    this.#controller ??= new AbortController()
    if (this.#isAborted) this.#controller.abort()
    return this.#controller.signal
  }

  abort(): void {
    this.#isAborted = true
    this.#controller?.abort()
    this.resume()
  }

  resume(): void {
    this.#resume?.()
  }

  /** Runs `work` and reports its end. With `mayStream`, a generator that it gives is read out first. */
  perform(work: () => unknown, mayStream = false): void {
    tasks.add(this.id, this)
    try {
      const outcome = mayStream ? this.#pump(work) : work()
      if (!isThenable(outcome)) this.#return(outcome)
      else
        Promise.resolve(outcome).then(
          value => this.#return(value),
          error => this.#throw(error, this.blame(error)),
        )
    } catch (error) {
      this.#throw(error, this.blame(error), true)
    }
  }

  protected seal(result: unknown): Parcel {
    return encode(result)
  }

  protected blame(_error: unknown): Blame {
    return 'throw'
  }

  protected end(): void {
    tasks.take(this.id)
  }

  async #pump(work: () => unknown): Promise<unknown> {
    const source = await work()
    if (!isAsyncIterator(source)) return source
    while (!this.#isAborted) {
      const { done, value } = await source.next()
      if (done) return value
      if (this.#isAborted) break
      send({ op: 'yield', task: this.id, data: encode(value) })
      await new Promise<void>(resolve => {
        this.#resume = resolve
      })
    }
    return (await source.return(undefined)).value
  }

  #return(value: unknown): void {
    try {
      send({ op: 'return', task: this.id, data: this.seal(value) })
      this.end()
    } catch (error) {
      this.#throw(error, 'shape')
    }
  }

  #throw(error: unknown, blame: Blame, isSync = false): void {
    send({ op: 'throw', task: this.id, error: factsOf(error), thrown: { value: error }, blame, isSync })
    this.end()
  }
}

export const taskOf = (id: number): Task | undefined => tasks.get(id)

type Exposed = (this: Task, ...args: never[]) => unknown
const exposed = new Map<number, Exposed>()

export function expose(callback: Exposed): number {
  const handle = newId()
  exposed.set(handle, callback)
  return handle
}

export function release(handle: number): void {
  exposed.delete(handle)
}

export function clearTasks(): void {
  tasks.clear()
  exposed.clear()
}

export function invoke(id: number, handle: number, data: string): void {
  const task = new Task(id)
  task.perform(() => {
    const callback = exposed.get(handle)
    if (!callback) throw new Error('this handler is gone')
    return callback.apply(task, decode(data) as never[])
  }, true)
}
