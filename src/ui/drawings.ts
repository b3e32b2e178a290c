import type { Fields } from '../api/methods.ts'
import type { Kernel } from '../kernel/kernel.ts'
import type { State } from '../nouns/state.ts'
import { Drawing, type DrawingHost } from './drawing.ts'
import { Pass, type Site } from './pass.ts'

export interface DrawingsOptions {
  readonly isLazy?: boolean
  readonly onDrawn?: (drawing: Drawing) => void
}

/** The drawings that are mounted, and all that makes them draw again. With none, it listens to nothing. */
export class Drawings {
  readonly mounted = new Set<Drawing>()
  readonly #host: DrawingHost
  #stops: (() => void)[] = []

  constructor(
    private readonly kernel: Kernel,
    private readonly state: State,
    { isLazy = false, onDrawn = () => {} }: DrawingsOptions = {},
  ) {
    this.#host = { kernel, isLazy, drawn: onDrawn, unmounted: drawing => this.#forget(drawing) }
    kernel.provide('ui.render', (args: Fields | undefined, call) => {
      const pass = Pass.of(call)
      if (!pass) throw call.error(': only a ui.render hook can call it, while it draws')
      return pass.drawOffered(args ?? {}, call)
    })
  }

  mount(site: Site): Drawing {
    if (this.mounted.size === 0) this.#listen()
    const drawing = new Drawing(this.#host, site)
    this.mounted.add(drawing)
    return drawing
  }

  invalidate(): void {
    for (const drawing of this.mounted) drawing.invalidate()
  }

  dispose(): void {
    for (const drawing of this.mounted) drawing.unmount()
  }

  #listen(): void {
    const { trace } = this.kernel
    this.#stops = [
      this.state.onChange(key => {
        for (const drawing of this.mounted) drawing.stateChanged(key)
      }),
      trace.listen(() => this.invalidate(), ['load', 'unload']),
      // A mod may add hooks, and sets its variables up, as it starts.
      trace.listen(({ event }) => event === 'session.start' && !this.#host.isLazy && this.invalidate(), ['dispatched']),
    ]
  }

  #forget(drawing: Drawing): void {
    this.mounted.delete(drawing)
    if (this.mounted.size === 0) for (const stop of this.#stops.splice(0)) stop()
  }
}
