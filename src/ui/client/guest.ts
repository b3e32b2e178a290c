// Runs a mod's `Client` modules, in a realm of their own: they have no `$` and share nothing with the mod's hooks.
import type { Fields } from '../../api/methods.ts'
import { buildTable } from '../../realm/guest/ui/constructors.ts'
import { type Listener, seal } from '../../realm/guest/ui/seal.ts'
import type { Runtime } from '../../realm/protocol.ts'
import { CLIENT_ENTRY, type ClientOutcome, type ClientStep, type Region, type TreeOutline } from './protocol.ts'

type Module = (props: unknown, surface: object) => unknown

interface Interval {
  readonly ms: number
  readonly tick: () => void
  dueAt: number
}

/** A module that sets its state on this many draws in a row, with nothing new to hear, is looping. */
const LOOP_DRAWS = 3
const DRAWS_PER_STEP = 2

const { Client, Raster, Image, Progress, Svg, Shader, ...drawable } = buildTable('terminal', path => path)
const elements = Object.freeze(drawable)
let lastHandle = 0

function moduleOf(exports: Fields): Module {
  const named = Object.keys(exports).filter(name => /^[A-Z]/.test(name) && typeof exports[name] === 'function')
  const module = exports.default ?? (named.length === 1 ? exports[named[0] as string] : undefined)
  if (typeof module !== 'function') throw new Error('it must export a default function, or one with a capital first')
  return module as Module
}

function cutTo({ columns, rows }: Region, shape: TreeOutline): TreeOutline[] {
  const [x, y] = [Math.max(0, shape.x), Math.max(0, shape.y)]
  const cut = {
    ...{ x, y, kind: shape.kind },
    columns: Math.min(columns, shape.x + shape.columns) - x,
    rows: Math.min(rows, shape.y + shape.rows) - y,
  }
  return cut.columns > 0 && cut.rows > 0 ? [cut] : []
}

class Instance {
  readonly #intervals = new Set<Interval>()
  readonly #listeners: { key?: Listener; pointer?: Listener } = {}
  readonly #surface: Fields
  #handlers = new Map<number, Listener>()
  #props: unknown
  #tree: unknown
  #now = 0
  #isStale = true
  #ownRedraws = 0
  /** A frame sends one message, its last. */
  #unsent: unknown[] = []
  #sent: unknown[] = []

  constructor(
    private readonly plugin: string,
    private readonly module: Module,
  ) {
    const listen = (kind: 'key' | 'pointer') => (listener: Listener) => {
      this.#listeners[kind] = listener
      return () => this.#listeners[kind] === listener && delete this.#listeners[kind]
    }
    this.#surface = {
      elements,
      state: undefined,
      setState: (state: unknown) => this.#change({ state }),
      onKey: listen('key'),
      onPointer: listen('pointer'),
      post: (data: unknown) => {
        this.#unsent = [data]
      },
      every: (period: number, tick: () => void) => {
        const ms = Math.max(1, period)
        const interval = { ms, tick, dueAt: this.#now + ms }
        this.#intervals.add(interval)
        return () => void this.#intervals.delete(interval)
      },
    }
  }

  take(step: ClientStep): ClientOutcome {
    if (step.elapsed) this.#advance(step.elapsed, () => this.#send())
    if (step.kind !== 'frame') this.#ownRedraws = 0
    if (step.kind === 'key' || step.kind === 'pointer') this.#listeners[step.kind]?.(step.event)
    if (step.kind === 'control') this.#handlers.get(step.handle)?.(step.event)
    if (step.kind === 'advance') this.#advance(step.ms, () => this.#frame())
    if (step.kind === 'show') {
      const { props, region } = step
      this.#props = props
      this.#change({ ...region, beneath: region.beneath.flatMap(shape => cutTo(region, shape)) })
    }
    this.#frame()
    const dueAt = this.#isStale ? this.#now : this.#nextInterval()?.dueAt
    return {
      tree: this.#tree as ClientOutcome['tree'],
      posts: this.#sent.splice(0),
      dueIn: dueAt === undefined ? undefined : dueAt - this.#now,
      hearsKeys: this.#listeners.key !== undefined,
      hearsPointer: this.#listeners.pointer !== undefined,
    }
  }

  #change(fields: Fields): void {
    Object.assign(this.#surface, fields)
    this.#isStale = true
  }

  #nextInterval(): Interval | undefined {
    let next: Interval | undefined
    for (const interval of this.#intervals) if (interval.dueAt < (next?.dueAt ?? Infinity)) next = interval
    return next
  }

  #advance(ms: number, afterTick: () => void): void {
    const until = this.#now + ms
    for (;;) {
      const next = this.#nextInterval()
      if (!next || !(next.dueAt <= until)) break
      this.#now = next.dueAt
      next.dueAt += next.ms
      this.#ownRedraws = 0
      next.tick()
      afterTick()
    }
    this.#now = until
  }

  #frame(): void {
    for (let draws = 0; this.#isStale && draws < DRAWS_PER_STEP; draws++) {
      const handlers = new Map<number, Listener>()
      const expose = (listener: Listener): number => {
        handlers.set(++lastHandle, listener)
        return lastHandle
      }
      this.#isStale = false
      this.#tree = seal(this.module(this.#props, this.#surface), this.plugin, expose)
      this.#handlers = handlers
      if (this.#isStale && ++this.#ownRedraws >= LOOP_DRAWS) {
        throw new Error(`it set its state on ${LOOP_DRAWS} draws in a row: set it on a key, a press or a tick`)
      }
    }
    this.#send()
  }

  #send(): void {
    if (this.#unsent.length > 0) this.#sent.push(this.#unsent.pop())
  }
}

export default function clients(runtime: Runtime): void {
  const instances = new Map<number, Instance>()

  async function take(id: number, step: ClientStep): Promise<ClientOutcome | undefined> {
    if (step.kind === 'end') return void instances.delete(id)
    if (step.kind !== 'load') return instances.get(id)?.take(step)
    instances.set(id, new Instance(runtime.plugin.name, moduleOf(await runtime.importModule(step.file))))
    return undefined
  }

  runtime.provideModule(CLIENT_ENTRY, { register: () => runtime.ask(CLIENT_ENTRY, runtime.expose(take)) })
}
