import { isDeepStrictEqual } from 'node:util'
import type { Element } from '../../api/elements.ts'
import type { Fields } from '../../api/methods.ts'
import type { Drawing } from '../drawing.ts'
import type { Site } from '../site.ts'
import { elementsOf, replaceIn } from '../tree.ts'
import { Client, type ClientHost } from './client.ts'
import type { Region } from './protocol.ts'

type WindowState = Pick<Region, 'isWindowFocused' | 'isMotionReduced'>

/** The room that a Client has until it is painted, and for good where nothing paints. */
function regionFor({ props = {} }: Element, { props: site, viewport }: Site): Pick<Region, 'columns' | 'rows'> {
  const across = Number(site.bodyColumns ?? viewport?.columns ?? 0)
  const down = Number((site.scroll as Fields | undefined)?.bodyRows ?? viewport?.rows ?? 0)
  const part = (size: unknown, whole: number): number =>
    Math.floor(typeof size === 'string' ? (whole * Number.parseFloat(size)) / 100 : Number(size)) || 0
  return { columns: part(props.width ?? across, across), rows: part(props.height ?? (props.flexGrow && down), down) }
}

/** The Clients of one drawing. */
export class Clients {
  running: Client[] = []
  #window: WindowState = { isWindowFocused: true, isMotionReduced: false }
  #syncing: Promise<void> = Promise.resolve()

  constructor(
    private readonly host: ClientHost,
    private readonly drawing: Drawing,
  ) {}

  /** Starts, updates and ends Clients to match the tree. Calls that overlap take turns. */
  sync(): Promise<void> {
    this.#syncing = this.#syncing.then(() => this.#sync())
    return this.#syncing
  }

  /** The one that runs in a `Client` element. */
  of({ client, props }: Element): Client | undefined {
    return this.running.find(
      ({ plugin, key, module }) => plugin === client?.plugin && key === props?.key && module === props.module,
    )
  }

  /** The tree, with what each module drew as the child of its `Client`. */
  fill(tree: Element): Element {
    return replaceIn(tree, element => {
      const drawn = element.client && this.of(element)?.tree
      return drawn && { ...element, children: [drawn] }
    })
  }

  async setWindow(change: Partial<WindowState>): Promise<void> {
    this.#window = { ...this.#window, ...change }
    for (const client of this.running) await client.layOut(this.#window)
  }

  end(): void {
    for (const client of this.running.splice(0)) client.end()
  }

  async #sync(): Promise<void> {
    const { drawing, host } = this
    const kept = new Set<Client>()
    for (const element of elementsOf(drawing.hooksTree).filter(({ type }) => type === 'Client')) {
      const isLoaded = host.kernel.mods.some(({ name }) => name === element.client?.plugin)
      if (!drawing.isMounted || (host.onChange && !isLoaded)) continue
      const props = element.props?.props
      let client = this.of(element)
      if (client && !client.isOutdated) {
        const isNew = client.element !== element && !isDeepStrictEqual(client.props, props)
        client.element = element
        if (isNew) await client.show(props)
      } else {
        const { columns = 0, rows = 0 } = host.onChange
          ? regionFor(element, drawing.site)
          : (drawing.site.viewport ?? {})
        const started = new Client(host, drawing, element, { columns, rows, beneath: [], ...this.#window })
        client?.end()
        this.running = [...this.running.filter(other => other !== client), started]
        client = started
        await client.start()
      }
      kept.add(client)
    }
    for (const client of this.running) if (!kept.has(client)) client.end()
    this.running = [...kept]
  }
}
