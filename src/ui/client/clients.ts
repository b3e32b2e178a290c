import { isDeepStrictEqual } from 'node:util'
import type { Fields } from '../../api/methods.ts'
import type { Drawing } from '../drawing.ts'
import { elementsOf } from '../tree.ts'
import { Client, type ClientHost } from './client.ts'
import type { Region } from './protocol.ts'

type WindowState = Pick<Region, 'isWindowFocused' | 'isMotionReduced'>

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

  async setWindow(change: Partial<WindowState>): Promise<void> {
    this.#window = { ...this.#window, ...change }
    for (const client of this.running) await client.layOut(this.#window)
  }

  end(): void {
    for (const client of this.running.splice(0)) client.end()
  }

  async #sync(): Promise<void> {
    const { tree, site } = this.drawing
    const running: Client[] = []
    for (const element of elementsOf(tree).filter(({ type }) => type === 'Client')) {
      const { key, module, props } = element.props as Fields
      const plugin = element.client?.plugin as string
      let client = this.running.find(old => old.plugin === plugin && old.key === key && old.module === module)
      if (client) {
        const isNew = client.element !== element && !isDeepStrictEqual(client.props, props)
        client.element = element
        if (isNew) await client.show(props)
      } else {
        const { columns = 0, rows = 0 } = site.viewport ?? {}
        client = new Client(this.host, this.drawing, element, { columns, rows, beneath: [], ...this.#window })
        await client.start()
      }
      running.push(client)
    }
    for (const client of this.running) if (!running.includes(client)) client.end()
    this.running = running
  }
}
