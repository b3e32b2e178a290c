import type { PaneCloseInput, PaneOpenArgs, UiOpenResult } from 'claude-code'
import type { Call } from '../kernel/chain/call.ts'
import { type MaybeAsync, SyncPromise } from '../kernel/loop/sync-promise.ts'
import { NO_SURFACE } from './events.ts'

export interface Pane extends Omit<PaneOpenArgs, 'focus' | 'wait'> {
  readonly title: string
  readonly plugin: string
  /** It has a place. A pane that a mod opened unasked waits for a wide terminal. */
  readonly isPlaced: boolean
  /** It is in front. The other placed panes are tabs. */
  readonly isShown: boolean
  readonly isFocused: boolean
}

interface PaneEntry {
  request: Omit<Pane, 'isPlaced' | 'isShown' | 'isFocused'>
  isPlaced: boolean
  readonly waiting: Set<SyncPromise<UiOpenResult>>
}

export interface PanesHost {
  readonly hasSurface: boolean
  /** Whether a pane may take the keys without interrupting the person. */
  mayFocus(): boolean
  changed(): void
}

/** The width from which a pane that nobody asked for is placed, and the same for one that was once asked for. */
const COLUMNS = { unasked: 144, onceAsked: 110 }
const PANES_PER_MOD = 100

export class Panes {
  /** In the order in which they were opened. A new list after each change. */
  list: readonly Pane[] = []
  readonly #entries = new Map<string, PaneEntry>()
  readonly #onceAsked = new Set<string>()
  /** Until it is told, the screen is wide enough for every pane. */
  #columns = Infinity
  #shown: string | undefined
  #focused: string | undefined

  constructor(private readonly host: PanesHost) {}

  get shown(): Pane | undefined {
    return this.list.find(pane => pane.isShown)
  }

  get placed(): Pane[] {
    return this.list.filter(pane => pane.isPlaced)
  }

  open({ focus, wait, ...given }: PaneOpenArgs, call: Call): MaybeAsync<UiOpenResult> {
    const { id, title = id } = given
    const plugin = call.mod.name
    this.#requireOwn(id, plugin)
    if (wait && !this.host.hasSurface) return { isPlaced: false, reason: NO_SURFACE }
    if (!this.#entries.has(id) && this.list.filter(pane => pane.plugin === plugin).length >= PANES_PER_MOD) {
      throw new Error(`a mod may have ${PANES_PER_MOD} panes open at once`)
    }

    const request = { ...given, title, plugin }
    const entry: PaneEntry = this.#entries.get(id) ?? { request, isPlaced: false, waiting: new Set() }
    const wasPlaced = entry.isPlaced
    const isAsked = this.host.hasSurface && call.cause.classFor(plugin) !== 'unattended'
    if (isAsked) this.#onceAsked.add(id)
    entry.request = request
    entry.isPlaced ||= isAsked || this.#fits(id)
    this.#entries.set(id, entry)
    const takesKeys = entry.isPlaced && focus && this.#focused === undefined && this.host.mayFocus()
    if (takesKeys) this.#focused = id
    if (entry.isPlaced && (isAsked || takesKeys || !wasPlaced)) this.#shown = id
    this.#publish()

    if (wait) return this.#waitFor(entry, call)
    if (entry.isPlaced) return { isPlaced: true }
    const reason = `nobody asked for it, so it waits for a terminal ${this.#needs(id)} columns wide`
    return { isPlaced: false, reason: this.host.hasSurface ? reason : NO_SURFACE }
  }

  close({ id, origin, value }: PaneCloseInput, plugin?: string): void {
    if (plugin !== undefined) this.#requireOwn(id, plugin)
    const entry = this.#entries.get(id)
    if (!entry) return
    this.#entries.delete(id)
    if (origin.kind !== 'plugin' || this.#onceAsked.size > PANES_PER_MOD) this.#onceAsked.delete(id)
    this.#publish()
    for (const waiting of entry.waiting)
      waiting.resolve({ isPlaced: true, origin, ...(value !== undefined && { value }) })
  }

  show(id: string): void {
    if (!this.#entries.get(id)?.isPlaced) return
    this.#shown = id
    this.#publish()
  }

  /** Gives a pane the keys, or gives them back to the prompt. */
  focus(id: string | undefined): void {
    if (id !== undefined && !this.#entries.get(id)?.isPlaced) return
    this.#focused = id
    this.#shown = id ?? this.#shown
    this.#publish()
  }

  resize(columns: number): void {
    this.#columns = columns
    const placed = [...this.#entries].filter(([id, entry]) => !entry.isPlaced && this.#fits(id))
    for (const [, entry] of placed) entry.isPlaced = true
    if (placed.length > 0) this.#publish()
  }

  #waitFor(entry: PaneEntry, call: Call): SyncPromise<UiOpenResult> {
    const closed = new SyncPromise<UiOpenResult>()
    entry.waiting.add(closed)
    call.onCancel(() => {
      const { id } = entry.request
      if (this.#entries.get(id) === entry) this.close({ id, origin: { kind: 'unload' } })
    })
    return closed
  }

  #needs(id: string): number {
    return this.#onceAsked.has(id) ? COLUMNS.onceAsked : COLUMNS.unasked
  }

  #fits(id: string): boolean {
    return this.host.hasSurface && this.#columns >= this.#needs(id)
  }

  #requireOwn(id: string, plugin: string): void {
    const holder = this.#entries.get(id)?.request.plugin ?? plugin
    if (holder !== plugin) throw new Error(`the pane "${id}" belongs to ${holder}`)
  }

  #publish(): void {
    const entries = [...this.#entries.values()]
    if (!this.#entries.has(this.#shown ?? '')) this.#shown = entries.findLast(entry => entry.isPlaced)?.request.id
    if (this.#focused !== this.#shown) this.#focused = undefined
    this.list = entries.map(({ request, isPlaced }) => ({
      ...request,
      isPlaced,
      isShown: request.id === this.#shown,
      isFocused: request.id === this.#focused,
    }))
    this.host.changed()
  }
}
