import type { Element } from '../api/elements.ts'
import type { Fields } from '../api/methods.ts'
import type { Kernel } from '../kernel/kernel.ts'
import { ACTS, type Act, type ActResult, controlsOf, takes } from '../ui/acts.ts'
import type { Client } from '../ui/client/client.ts'
import { Clients } from '../ui/client/clients.ts'
import type { Region, TreeOutline } from '../ui/client/protocol.ts'
import type { ClientRealms } from '../ui/client/realm.ts'
import type { Drawing } from '../ui/drawing.ts'
import { elementsOf } from '../ui/tree.ts'
import { atRest, unawaitedWork } from './waiting.ts'

interface Scope {
  readonly in?: string
}

/** A control that an act could mean, and how to work it. */
export interface Candidate {
  readonly where: string
  run(): Promise<ActResult | undefined>
}

export function theOne(
  candidates: readonly Candidate[],
  { type, plugin, key }: Act,
  known: readonly string[],
): Candidate {
  const [first, second] = candidates
  if (second) {
    const places = [...new Set(candidates.map(({ where }) => where))]
    const advice = places.length > 1 ? 'name the requestId or the surface' : 'give each its own key'
    throw new Error(
      `${candidates.length} ${type}s of ${plugin} are keyed "${key}", in ${places.join(' and ')}: ${advice}`,
    )
  }
  if (first) return first
  throw new Error(`no ${type} of ${plugin} keyed "${key}" is drawn; the controls are: ${known.join(', ') || 'none'}`)
}

/** What `$.ui.mount` gives a test. Its async methods are those of the test's handle. */
export class Mounted {
  readonly #clients: Clients

  constructor(
    private readonly kernel: Kernel,
    readonly drawing: Drawing,
    private readonly plugin: string,
    realms: ClientRealms,
  ) {
    this.#clients = new Clients({ kernel, realms, afterPost: () => atRest(kernel) }, drawing)
  }

  /** The first draw. Unlike a later one, it fails when a Client does. */
  async start(): Promise<void> {
    await this.refresh()
    this.#requireTree()
    const fault = this.#clients.running.find(client => client.fault)?.fault
    if (fault) throw fault
  }

  /** Draws again if anything has changed, and brings the Clients into line with the tree. */
  async refresh(): Promise<void> {
    if (!this.drawing.isMounted) throw new Error('this drawing was unmounted')
    await this.drawing.settled()
    // Once more, for a hook that asked as it drew. One that always does is not chased.
    await this.drawing.settled()
    await this.#clients.sync()
  }

  async drawn(scope?: string): Promise<Element> {
    await atRest(this.kernel)
    await this.refresh()
    const tree = this.#requireTree()
    if (scope === undefined) return tree
    const client = this.#client(scope)
    await client.take({ kind: 'frame' })
    if (client.fault) throw client.fault
    return client.tree as Element
  }

  readonly press = this.#acting(ACTS.press)
  readonly input = this.#acting(ACTS.input)
  readonly select = this.#acting(ACTS.select)

  key({ in: scope, ...event }: Fields & Scope): Promise<void> {
    const focused = (): string | undefined => this.#clients.running.find(client => client.element.props?.autoFocus)?.key
    return this.#settling(() => this.#client(scope ?? focused()).take({ kind: 'key', event }))
  }

  pointer({ in: scope, ...event }: Fields & Scope): Promise<void> {
    return this.#settling(() => this.#client(scope).take({ kind: 'pointer', event }))
  }

  post(data: unknown, scope?: Scope): Promise<void> {
    return this.#settling(async () => this.#client(scope?.in).post(data))
  }

  advance(ms: number): Promise<void> {
    if (!Number.isFinite(ms) || ms < 0) throw new Error(`advance takes milliseconds from 0 up, not ${ms}`)
    return this.#settling(async () => {
      for (const client of this.#clients.running) await client.take({ kind: 'advance', ms })
    })
  }

  setBeneath(beneath: readonly TreeOutline[], scope?: Scope): Promise<void> {
    return this.#settling(() => this.#client(scope?.in).layOut({ beneath }))
  }

  resize({ columns, rows, in: scope }: Pick<Region, 'columns' | 'rows'> & Scope): Promise<void> {
    return this.#settling(() => this.#client(scope).layOut({ columns, rows }))
  }

  setWindowFocused(isWindowFocused: boolean): Promise<void> {
    return this.#settling(() => this.#clients.setWindow({ isWindowFocused }))
  }

  setMotionReduced(isMotionReduced: boolean): Promise<void> {
    return this.#settling(() => this.#clients.setWindow({ isMotionReduced }))
  }

  async redraw(props = this.drawing.site.props): Promise<void> {
    this.drawing.update({ props })
    await this.refresh()
    this.#requireTree()
  }

  async keepsBeneath(): Promise<boolean> {
    if (elementsOf(await this.drawn()).some(({ type }) => type === 'engine')) return true
    if (this.#hasTestDrawn) throw new Error("keepsBeneath: the test's own ui.render hook drew beneath, so use find")
    return false
  }

  unmount(): void {
    if (!this.drawing.isMounted) throw new Error('this drawing was unmounted')
    this.drawing.unmount()
    this.#clients.end()
  }

  /** The controls that would take an act, in the plugins' tree and in those of its Clients. */
  candidates(act: Act): Candidate[] {
    const { drawing } = this
    const { requestId, surface } = drawing.site
    const where = `${requestId} on ${surface}`
    const own = drawing.controls().filter(control => takes(control, act))
    const inClients = this.#clients.running.flatMap(client =>
      controlsOf(client.tree)
        .filter(control => takes(control, act))
        .map(control => () => client.act(control, act)),
    )
    return [...own.map(() => () => drawing.act(act)), ...inClients].map(run => ({
      where,
      run: async () => await run(),
    }))
  }

  get controlNames(): string[] {
    const controls = [this.drawing, ...this.#clients.running].flatMap(({ tree }) => controlsOf(tree))
    return controls.map(({ plugin, key, element }) => `${element.type} "${key}" of ${plugin}`)
  }

  get #hasTestDrawn(): boolean {
    return this.drawing.pass?.authors.some(mod => !mod.isPlugin) ?? false
  }

  /** A session goes on without a tree that breaks the rules. A test that mounted that plugin should know. */
  #requireTree(): Element {
    const { tree, pass, site } = this.drawing
    const refusal = pass?.refusals.find(({ plugin }) => plugin === this.plugin)
    if (refusal && !this.#hasTestDrawn && !refusal.isRecovered) {
      throw new Error(`${this.plugin} drew nothing on the ${site.surface} surface: ${refusal.reason}`)
    }
    return tree as Element
  }

  /** The plugin is the one that the drawing was mounted for, unless the target names another. */
  #acting<Target extends { plugin: string }>(actOn: (target: Target) => Act): (target: Target) => Promise<unknown> {
    return target => {
      const act = actOn({ ...target, plugin: target.plugin ?? this.plugin })
      return this.#settling(() => {
        this.#requireTree()
        return theOne(this.candidates(act), act, this.controlNames).run()
      })
    }
  }

  /** Acts on what is drawn now, and waits for all that follows from it, awaited or not. */
  async #settling<T>(work: () => Promise<T>): Promise<T> {
    await this.refresh()
    const result = await work()
    await unawaitedWork(this.kernel)
    if (this.drawing.isMounted) await this.refresh()
    return result
  }

  #client(key: string | undefined): Client {
    const [first, second] = this.#clients.running.filter(client => client.key === (key ?? client.key))
    if (second) throw new Error('the drawing holds several Clients: name one with { in: key }')
    if (!first) throw new Error(`the drawing holds no Client${key === undefined ? '' : ` keyed "${key}"`}`)
    return first
  }
}
