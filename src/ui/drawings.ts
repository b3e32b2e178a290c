import type { Fields } from '../api/methods.ts'
import { accepts } from '../kernel/chain/hooks.ts'
import type { Kernel } from '../kernel/kernel.ts'
import type { State } from '../nouns/state.ts'
import type { Clients } from './client/clients.ts'
import type { ClientRealms } from './client/realm.ts'
import { Drawing, type DrawingHost } from './drawing.ts'
import { HOOKS_KEY, Pass } from './pass.ts'
import { isHooked, type Site } from './site.ts'

export interface DrawingsOptions {
  readonly isLazy?: boolean
  readonly onDrawn?: (drawing: Drawing) => void
}

/** The drawings that are mounted, and all that makes them draw again. With none, it listens to nothing. */
export class Drawings {
  readonly mounted = new Set<Drawing>()
  readonly #host: DrawingHost
  #stops: (() => void)[] = []
  /** The render hooks as they were at the last invalidation. */
  #hooks: unknown
  #realms: ClientRealms | undefined

  constructor(
    private readonly kernel: Kernel,
    private readonly state: State,
    { isLazy = false, onDrawn = () => {} }: DrawingsOptions = {},
  ) {
    this.#host = {
      kernel,
      isLazy,
      readers: new Map(),
      runClients: isLazy ? undefined : (drawing, onChange) => this.#runClients(drawing, onChange),
      drawn: onDrawn,
      unmounted: drawing => this.#forget(drawing),
    }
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

  isHooked(site: Site): boolean {
    return isHooked(this.kernel, site)
  }

  /** Whether a hook takes some instance of the component. */
  hears(surface: Site['surface'], component: string): boolean {
    return this.kernel.hooks.hearing('ui.render').some(hook => {
      const { props: _props, requestId: _requestId, ...matcher } = hook.matcher ?? {}
      return accepts({ ...hook, matcher }, 'ui.render', { surface, component })
    })
  }

  /** While the hooks stay the same, a site that none of them takes would only be drawn as it is. */
  invalidate(): void {
    const hooks = this.kernel.hooks.hearing('ui.render')
    if (hooks === this.#hooks) this.#changed(HOOKS_KEY)
    else for (const drawing of this.mounted) drawing.invalidate()
    this.#hooks = hooks
  }

  dispose(): void {
    for (const drawing of this.mounted) drawing.unmount()
    this.#realms?.dispose()
  }

  async #runClients(drawing: Drawing, onChange: () => void): Promise<Clients> {
    const { kernel } = this
    const { Clients, ClientRealms } = await kernel.scheduler.track(import('./client/index.ts'))
    this.#realms ??= new ClientRealms(kernel)
    return new Clients({ kernel, realms: this.#realms, onChange }, drawing)
  }

  #changed(key: string): void {
    for (const reads of this.#host.readers.get(key) ?? []) reads.changed(key)
  }

  #listen(): void {
    const { trace } = this.kernel
    this.#stops = [
      this.state.onChange(key => this.#changed(key)),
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
