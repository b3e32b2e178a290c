import { COMPONENTS, type Element, isOffered, type Press } from '../api/elements.ts'
import type { Fields } from '../api/methods.ts'
import { entry } from '../base/maps.ts'
import { Cause } from '../kernel/cause.ts'
import type { Call } from '../kernel/chain/call.ts'
import { Packet } from '../kernel/chain/packet.ts'
import type { Kernel } from '../kernel/kernel.ts'
import { attempt, type MaybeAsync, type SyncPromise } from '../kernel/loop/sync-promise.ts'
import type { Mod } from '../kernel/mods/mod.ts'
import { adopt } from '../realm/parcel.ts'
import { finishTree } from './finish.ts'
import type { Reads } from './reads.ts'
import { reworded } from './redraw.ts'
import { restyledBy, restylersIn } from './restyling.ts'
import { checkTree } from './rules.ts'
import { type Audience, audienceOf, type Site } from './site.ts'
import { elementsOf, replaceIn } from './tree.ts'

/** A hook's tree that broke the rules. The chain went on without it. */
export interface Refusal {
  readonly plugin: string
  readonly reason: string
  /** The plugin's `.catch` handler made up for it. */
  isRecovered: boolean
}

/** Read by every draw that a hook may take part in. The other draws are the engine's alone. */
export const HOOKS_KEY = 'hooks'

interface BandRow {
  readonly plugin: string
  readonly tree: Element
}

function stack(component: string, rows: readonly BandRow[]): Element {
  const children = rows.map(({ tree }) => tree)
  if (component === 'Underlay') return { type: 'Box', props: {}, children }
  if (component === 'BesidePrompt') {
    const cells = rows.map(
      ({ plugin, tree }): Element => ({ type: 'Box', part: { plugin }, props: { isOwn: true }, children: [tree] }),
    )
    return { type: 'Box', children: cells }
  }
  return children.length === 1
    ? (children[0] as Element)
    : { type: 'Box', props: { flexDirection: 'column' }, children }
}

/** One drawing of a site, from the first hook to the finished tree. It owns the handlers that were exposed for it. */
export class Pass {
  readonly refusals: Refusal[] = []
  /** The mods whose hooks drew, where others only passed on. */
  readonly authors: Mod[] = []
  /** Some hook's tree held a control or a `Client`. */
  isInteractive = false
  /** The props that reached the engine, in the order of the nodes that it answered with. */
  readonly #passed: unknown[] = []
  readonly #cause = Cause.unattended('ui.render')
  readonly #number: number
  readonly #audience: Audience
  #handles: Map<Mod, Set<number>> | undefined
  #isDrawing = true
  #isReleased = false

  constructor(
    private readonly kernel: Kernel,
    readonly site: Site,
    private readonly reads: Reads,
  ) {
    this.#number = reads.begin()
    this.#audience = audienceOf(kernel, site)
    this.#cause.draw = this
  }

  /** The pass that the calling code is drawing for. */
  static of({ cause }: Call): Pass | undefined {
    return cause.draw instanceof Pass && cause.draw.#isDrawing ? cause.draw : undefined
  }

  read(key: string): void {
    this.reads.add(key, this.#number)
  }

  /** The props that had reached the engine when it answered with this node. */
  propsOf({ ref = 0 }: Element): unknown {
    return this.#passed[ref - 1]
  }

  draw(): SyncPromise<Element> {
    const audience = this.#audience
    const end = (tree: Element): Element => {
      this.#isDrawing = false
      if (audience.latest?.tree !== tree) audience.latest = { tree, finished: finishTree(tree, this.site.surface) }
      return audience.latest.finished
    }
    if (audience.isHooked) this.read(HOOKS_KEY)
    const answers = audience.events.map(e => this.#raise(e))
    const drawn = audience.isPerPlugin ? attempt(() => this.#gatherRows(answers)) : answers[0]
    return (drawn as SyncPromise<Element>).map(end, () => end(this.#engineNode()))
  }

  /** `$.ui.render`: a component that a mod offers. That mod's own hooks run last, so that others can wrap it. */
  drawOffered({ plugin, component, requestId = this.site.requestId, props }: Fields, call: Call): SyncPromise<unknown> {
    if (typeof plugin !== 'string' || !isOffered(component) || typeof props !== 'object' || props === null) {
      throw call.error(' takes { plugin, component, props }, where component starts with a lowercase letter')
    }
    const { kernel } = this
    const { surface, viewport } = this.site
    const e = { surface, plugin, component, requestId, ...(viewport && { viewport }), props }
    const hooks = kernel.hooks
      .hearing('ui.render')
      .toSorted((one, other) => Number(one.mod.name === plugin) - Number(other.mod.name === plugin))
    const core = (): Element => ({ type: 'Box', props: {}, children: [] })
    const check = (tree: unknown, mod: Mod): string | undefined => this.#judge(tree as Element, mod, true)
    return kernel.raiseWithin(call, 'ui.render', e, { hooks, core, check })
  }

  /** The mod in whose realm a handler of this pass lives. */
  ownerOf({ plugin, handle }: Press): Mod | undefined {
    for (const [mod, handles] of this.#handles ?? []) if (mod.name === plugin && handles.has(handle)) return mod
    return undefined
  }

  release(): void {
    this.#isReleased = true
    for (const [mod, handles] of this.#handles ?? []) for (const handle of handles) mod.post({ op: 'release', handle })
    this.#handles = undefined
  }

  #engineNode(props?: unknown): Element {
    return { type: 'engine', ref: this.#passed.push(props) }
  }

  #raise(e: Packet<Site>, core: (e: Site) => Element = ({ props }) => this.#engineNode(props)): SyncPromise<Element> {
    const check = (tree: unknown, mod: Mod): string | undefined => {
      const reason = this.#judge(tree as Element, mod, false)
      if (reason) {
        this.refusals.push({ plugin: mod.name, reason, isRecovered: false })
        return reason
      }
      for (const refusal of this.refusals) refusal.isRecovered ||= refusal.plugin === mod.name
      if ((tree as Element).type !== 'engine') this.authors.push(mod)
      return undefined
    }
    // A tree arrives as data, with handles where the published type has functions. `check` holds it to the rules.
    const fromCopy = (copy: unknown, mod: Mod): unknown => this.#treeFrom(copy as Element, mod)
    const drawn = this.kernel.raiseUnchecked<Element>('ui.render', e, { cause: this.#cause, core, check, fromCopy })
    return this.kernel.isHooked('ui.resolve') ? this.#restyled(drawn) : drawn
  }

  /** An outer hook's constructor would call an inner one's, so the outermost has its turn first. */
  #restyled(drawn: SyncPromise<Element>): SyncPromise<Element> {
    const restyle = (mod: Mod, tree: Element): MaybeAsync<Element> => {
      if (tree.type === 'engine' || this.authors.every(author => author === mod)) return tree
      return restyledBy(mod, this.site, tree, { cause: this.#cause, judge: made => this.#judge(made, mod, false) })
    }
    return restylersIn(this.kernel).reduce((before, mod) => before.map(tree => restyle(mod, tree)), drawn)
  }

  /** Shares what it can with the mod's last tree here, which then needs no check. */
  #treeFrom(copy: Element, mod: Mod): unknown {
    const sound = this.#audience.sound.get(mod)
    // A dialog's texts are held to a number of rows.
    const tree = sound && !this.#audience.isDialog ? reworded(copy, sound.tree) : undefined
    if (sound && tree) sound.tree = tree as Element
    return tree ?? adopt(copy)
  }

  /** Sees every hook's tree, even one that a hook above will drop, so no handler goes unreleased. */
  #judge(tree: Element, mod: Mod, isPart: boolean): string | undefined {
    const sound = isPart ? undefined : this.#audience.sound.get(mod)
    const isSound = sound?.tree === tree
    if (isSound && !sound.isInteractive) return undefined
    const elements = elementsOf(tree)
    const presses = elements.flatMap(({ press }) => press || [])
    const isInteractive = presses.length > 0 || elements.some(({ client }) => client)
    this.isInteractive ||= isInteractive
    const isForged = presses.length > 0 && !this.#own(presses, mod)
    const broken = isSound ? undefined : checkTree(tree, this.site, isPart)
    const fault = isForged ? 'it holds a control of another drawing' : broken
    if (!fault && !isPart) this.#audience.sound.set(mod, { tree, isInteractive })
    return fault && `it returned a tree that ${this.site.component} refuses: ${fault}`
  }

  /** Takes over the mod's handlers, and says whether all the others are this pass's too. */
  #own(presses: readonly Press[], mod: Mod): boolean {
    this.#handles ??= new Map()
    for (const { plugin, handle } of presses)
      if (plugin === mod.name) entry(this.#handles, mod, () => new Set()).add(handle)
    const isAllOwned = presses.every(press => this.ownerOf(press))
    // A hook may answer after the one above it has settled, and even after the pass was replaced.
    if (this.#isReleased) this.release()
    return isAllOwned
  }

  /** Each plugin that may draw here has a chain of its own, so one cannot blank another's row. */
  #gatherRows(answers: SyncPromise<Element>[], at = 0, rows: BandRow[] = []): MaybeAsync<Element> {
    const audience = this.#audience
    const answer = answers[at]
    if (!answer && audience.isListHooked) return this.#list(rows)
    if (!answer) return rows.length > 0 ? stack(this.site.component, rows) : this.#engineNode()
    return answer.map(tree => {
      if (tree.type !== 'engine') rows.push({ plugin: audience.events[at]?.value.plugin as string, tree })
      return this.#gatherRows(answers, at + 1, rows)
    })
  }

  /** Hooks on the list component choose among the rows. The engine node that they get stands for their choice. */
  #list(rows: readonly BandRow[]): MaybeAsync<Element> {
    const { plugin: _, ...site } = this.site
    const { list } = COMPONENTS[site.component] ?? {}
    const stacks = new Map<unknown, Element>()
    const holdsTrees = site.component === 'AbovePrompt'
    const core = ({ props }: Pick<Site, 'props'>): Element => {
      const names = holdsTrees
        ? [props.rows].flat().map(row => (row as BandRow | undefined)?.plugin)
        : [props.plugins].flat()
      const chosen = [...new Set(names)].flatMap(name => rows.find(row => row.plugin === name) ?? [])
      const node = this.#engineNode()
      if (chosen.length > 0) stacks.set(node.ref, stack(site.component, chosen))
      return node
    }
    const props = holdsTrees ? { ...site.props, rows } : { plugins: rows.map(row => row.plugin) }
    const listed = this.#raise(Packet.of({ ...site, component: list as string, props }), core)
    return listed.map(tree => replaceIn(tree, node => (node.type === 'engine' ? stacks.get(node.ref) : undefined)))
  }
}
