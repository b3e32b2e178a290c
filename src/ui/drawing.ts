import type { Element } from '../api/elements.ts'
import type { Fields } from '../api/methods.ts'
import type { Cause } from '../kernel/cause.ts'
import type { Kernel } from '../kernel/kernel.ts'
import { attempt, SyncPromise } from '../kernel/loop/sync-promise.ts'
import {
  ACTS,
  type Act,
  type ActResult,
  type Control,
  controlsOf,
  type InputTarget,
  type PressTarget,
  perform,
  runHandler,
  type SelectTarget,
  takes,
} from './acts.ts'
import type { Clients } from './client/clients.ts'
import type { SiteWindow } from './events.ts'
import { Pass } from './pass.ts'
import { type Readers, Reads } from './reads.ts'
import type { Site } from './site.ts'
import { elementsOf, replaceIn } from './tree.ts'

/** So that a mod which invalidates as it draws, or writes state in a tight loop, costs 30 draws a second. */
const FRAME_MS = 33

export interface DrawingHost {
  readonly kernel: Kernel
  /** It draws again only when it is asked to settle, as in a test. */
  readonly isLazy: boolean
  readonly readers: Readers
  /** Unset in a test, which runs them step by step. */
  readonly runClients: ((drawing: Drawing, onChange: () => void) => Promise<Clients>) | undefined
  drawn(drawing: Drawing): void
  unmounted(drawing: Drawing): void
}

/** A site that is on show. It keeps its tree up to date, and takes the person's presses. */
export class Drawing {
  /** Unset until the first draw has finished. In a session, each `Client` in it holds what its module drew. */
  tree: Element | undefined
  /** As the hooks drew it. */
  hooksTree: Element | undefined
  /** Set in a session, once a `Client` has been drawn. */
  clients: Clients | undefined
  /** Done when the Clients of the last draw have drawn too. */
  clientsStarted: Promise<void> | undefined
  /** The draw that gave `tree`. */
  pass: Pass | undefined
  /** Set by a front end that scrolls it. */
  window: (() => SiteWindow) | undefined
  isMounted = true
  /** Hears of each finished draw, before the screen's listeners do. */
  onDrawn: (() => void) | undefined
  #isStale = true
  #running: SyncPromise<void> | undefined
  /** Those of the latest draw, finished or not. */
  readonly #reads: Reads
  #startedAt = -Infinity
  #cancelDue: (() => void) | undefined
  /** Passes whose handlers an act is about to run. They outlive a redraw. */
  readonly #held: Pass[] = []

  constructor(
    private readonly host: DrawingHost,
    public site: Site,
  ) {
    this.#reads = new Reads(host.readers, () => this.invalidate())
    this.#schedule()
  }

  /** Why nothing is drawn, where the cause is a tree that broke the rules. */
  get refusal(): string | undefined {
    return this.tree?.type === 'engine' ? this.pass?.refusals[0]?.reason : undefined
  }

  /** Unset where every mod left the site to the engine. */
  get modsTree(): Element | undefined {
    return this.tree?.type === 'engine' ? undefined : this.tree
  }

  controls(): Control[] {
    return this.pass?.isInteractive ? controlsOf(this.tree) : []
  }

  update(change: Partial<Pick<Site, 'props' | 'viewport'>>): void {
    this.site = { ...this.site, ...change }
    this.invalidate()
  }

  invalidate(): void {
    this.#isStale = true
    this.#schedule()
  }

  /** Done when `tree` reflects all that has happened so far. It does not wait for the next frame. */
  settled(): SyncPromise<void> {
    return attempt(() => this.#running).map(() => (this.#isStale && this.isMounted ? this.#draw() : this.#running))
  }

  press(target: PressTarget): SyncPromise<ActResult | undefined> {
    return this.act(ACTS.press(target))
  }

  input(target: InputTarget): SyncPromise<ActResult | undefined> {
    return this.act(ACTS.input(target))
  }

  select(target: SelectTarget): SyncPromise<ActResult | undefined> {
    return this.act(ACTS.select(target))
  }

  /** Rejects when no such control is drawn, or its handler throws. Of several with one key, the later takes it. */
  act(act: Act): SyncPromise<ActResult | undefined> {
    return attempt(() => {
      const { pass, site } = this
      const control = this.controls().findLast(control => takes(control, act))
      const press = control?.element.press
      const drewIt = ({ tree }: { tree: Element | undefined }) => elementsOf(tree).some(each => each.press === press)
      const client = press && this.clients?.running.find(drewIt)
      if (client) return client.act(control, act)
      const mod = press && pass?.ownerOf(press)
      if (!pass || !mod) throw new Error(`no ${act.type} of ${act.plugin} keyed "${act.key}" is drawn`)
      this.#held.push(pass)
      const letGo = (): void => {
        this.#held.splice(this.#held.indexOf(pass), 1)
        this.#retire(pass)
      }
      const run = (e: Fields, cause: Cause): SyncPromise<unknown> => runHandler(mod, press.handle, act.event, e, cause)
      const done = attempt(() => perform(mod.kernel, site, control as Control, act, run))
      done.listen(letGo, letGo)
      return done
    })
  }

  /** Changes one element's props in place, with no draw. */
  repaint(element: Element, props: Fields): void {
    this.hooksTree &&= replaceIn(this.hooksTree, node => (node === element ? { ...node, props } : undefined))
    this.#show()
  }

  unmount(): void {
    const { pass } = this
    this.isMounted = false
    this.tree = this.hooksTree = undefined
    this.clients?.end()
    this.pass = undefined
    this.#cancelDue?.()
    this.#reads.release()
    this.#retire(pass)
    this.host.unmounted(this)
  }

  #show(): void {
    const { hooksTree, clients } = this
    this.tree = hooksTree && clients ? clients.fill(hooksTree) : hooksTree
    this.onDrawn?.()
    this.host.drawn(this)
  }

  async #syncClients(runClients: NonNullable<DrawingHost['runClients']>): Promise<void> {
    if (!this.clients) {
      const clients = await runClients(this, () => this.isMounted && this.#show())
      this.clients ??= clients
    }
    await this.clients.sync()
  }

  #retire(pass: Pass | undefined): void {
    if (pass && pass !== this.pass && !this.#held.includes(pass)) pass.release()
  }

  #schedule(): void {
    const { kernel, isLazy } = this.host
    if (isLazy || !this.#isStale || !this.isMounted || this.#running || this.#cancelDue) return
    const wait = Math.min(FRAME_MS, this.#startedAt + FRAME_MS - kernel.clock.now())
    if (wait > 0) {
      this.#cancelDue = kernel.clock.after(wait, () => this.#draw())
      return
    }
    // Once the mods pause, so that a burst of writes is drawn once.
    let isWanted = true
    this.#cancelDue = () => {
      isWanted = false
    }
    kernel.scheduler.whenIdle(() => isWanted && this.#draw())
  }

  #draw(): SyncPromise<void> {
    const pass = new Pass(this.host.kernel, this.site, this.#reads)
    const done = new SyncPromise<void>()
    this.#cancelDue?.()
    this.#cancelDue = undefined
    this.#isStale = false
    this.#startedAt = this.host.kernel.clock.now()
    this.#running = done
    pass.draw().listen(tree => {
      const replaced = this.isMounted ? this.pass : pass
      this.#running = undefined
      if (this.isMounted) {
        this.pass = pass
        this.hooksTree = tree
        this.#show()
        const { runClients } = this.host
        const hasClients = pass.isInteractive && elementsOf(tree).some(({ client }) => client)
        if (runClients && (hasClients || this.clients?.running.length))
          this.clientsStarted = this.#syncClients(runClients)
      }
      this.#retire(replaced)
      this.#schedule()
      done.resolve()
    }, done.reject)
    return done
  }
}
