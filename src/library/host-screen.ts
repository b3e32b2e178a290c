// What a host has on show: the panes, the band, and components for its own rows.
import { ChatRow, type RowHost } from '../chat/row.ts'
import type { Session } from '../session/session.ts'
import type { Act } from '../ui/acts.ts'
import { addressOf, Display, type Layout, plainLayout } from '../ui/display.ts'
import type { Drawing } from '../ui/drawing.ts'
import type { Drawings, EngineEvent, Fields, RowRequest, Size, Tree } from './api.d.ts'

const USUAL_SIZE = { columns: 80, rows: 24 }

/** Props that hooks may count on, and that a host has no reason to think of. */
const USUAL_PROPS: Readonly<Record<string, Fields>> = {
  AssistantMessage: { isFirstOfReply: true },
  CommandOutput: { args: '', isErrored: false },
  Spinner: { word: 'Working', message: null, suffix: '…' },
  ToolResult: { isErrored: false },
  ToolUse: { isRunning: false, isErrored: false, isInterrupted: false },
  UserMessage: { origin: { kind: 'composer' } },
}

/** The text that a row is nothing without. */
const SUBJECTS: Readonly<Record<string, string>> = {
  AssistantMessage: 'text',
  CommandOutput: 'text',
  ToolResult: 'tool',
  ToolUse: 'tool',
  UserMessage: 'text',
}

interface HostRow {
  readonly component: string
  readonly id: string
  readonly row: ChatRow
  /** Calls of `draw` that are open. Their answer tells the host of the tree, so no event need. */
  openDraws: number
}

/** A control gets a new handle at each draw, and that is no change. */
const lookOf = (tree: Tree | undefined): string | undefined =>
  JSON.stringify(tree, (key, value) => (key === 'press' ? undefined : value))

export class HostScreen {
  readonly #display: Display
  readonly #rows = new Map<string, HostRow>()
  /** By address: what the host has been told or given. */
  readonly #looks = new Map<string, string | undefined>()
  #size = USUAL_SIZE
  /** Unset until the host shows that it has a screen, so that one without draws nothing. */
  #layout: Layout | undefined

  constructor(
    private readonly session: Session,
    private readonly tell: (event: EngineEvent) => void,
  ) {
    const { screen, kernel } = session
    this.#display = new Display(screen)
    screen.listen(event => {
      if (event.kind === 'drawn') this.#onDrawn(event.drawing)
      else if (event.kind === 'panes') this.#onPanes()
      else if (event.kind === 'draft') tell({ kind: 'draft', ...screen.draft })
    })
    // A row that no hook took may be taken now, and the other way round.
    kernel.trace.listen(() => kernel.scheduler.whenIdle(() => this.#showRows()), ['load', 'unload'])
    if (screen.surface) this.#resize({})
  }

  async drawings(size: Size): Promise<Drawings> {
    this.#resize(size)
    await this.#display.settled()
    return {
      panes: this.#panes().map(pane => ({ ...pane, tree: this.#display.pane(pane.id)?.modsTree })),
      band: this.#display.band?.modsTree,
      statuses: Object.fromEntries(this.session.screen.statuses),
    }
  }

  async draw({ component, id, props }: RowRequest): Promise<Tree | undefined> {
    const subject = SUBJECTS[component]
    if (subject && typeof props[subject] !== 'string')
      throw new TypeError(`draw: a ${component} needs props.${subject}`)
    const address = addressOf(component, id)
    const content = { component, requestId: id, props: { ...USUAL_PROPS[component], ...props } }
    const shown = this.#rows.get(address) ?? { component, id, row: new ChatRow(this.#rowHost(), content), openDraws: 0 }
    this.#rows.set(address, shown)
    shown.openDraws++
    try {
      shown.row.content = content
      shown.row.show()
      await this.#display.settled()
      if (this.#rows.has(address)) this.#looks.set(address, lookOf(shown.row.tree))
      return shown.row.tree
    } catch (cause) {
      this.erase(component, id)
      throw new TypeError(`draw: these are not the props of a ${component}`, { cause })
    } finally {
      shown.openDraws--
    }
  }

  erase(component: string, id: string): void {
    const address = addressOf(component, id)
    this.#rows.get(address)?.row.hide()
    this.#rows.delete(address)
    this.#looks.delete(address)
  }

  async act(act: Act): Promise<void> {
    this.#resize({})
    await this.#display.settled()
    const control = this.#display.control(act.type, act.key, act.plugin)
    if (!control) throw new Error(`no ${act.type} of ${act.plugin} keyed "${act.key}" is drawn`)
    await control.drawing.act({ ...act, key: control.key })
  }

  #rowHost(): RowHost {
    const viewport = (): RowHost['viewport'] => ({ ...this.#size, isFullscreen: true })
    return {
      display: this.#display,
      cwd: this.session.cwd,
      get viewport() {
        return viewport()
      },
    }
  }

  #resize({ columns = this.#size.columns, rows = this.#size.rows }: Size): void {
    const isNew = columns !== this.#size.columns || rows !== this.#size.rows
    this.#size = { columns, rows }
    this.#layout = plainLayout(columns, rows)
    this.#display.showAll(this.#layout)
    if (isNew) this.#showRows()
  }

  #panes(): Drawings['panes'] {
    return this.session.screen.panes.list.map(({ plugin: mod, id, title }) => ({ mod, id, title }))
  }

  #onPanes(): void {
    if (!this.#layout) return
    this.#display.showAll(this.#layout)
    const panes = this.#panes()
    const open = panes.map(({ id }) => addressOf('Pane', id))
    for (const address of this.#looks.keys())
      if (address.startsWith('Pane ') && !open.includes(address)) this.#looks.delete(address)
    this.tell({ kind: 'panes', panes })
  }

  #showRows(): void {
    for (const shown of this.#rows.values()) {
      shown.row.show()
      this.#tellOfRow(shown)
    }
  }

  #onDrawn(drawing: Drawing): void {
    const { component, requestId } = drawing.site
    if (component === 'Pane' || component === 'AbovePrompt') return this.#tellOf(component, requestId, drawing.modsTree)
    const shown =
      this.#rows.get(addressOf(component, requestId)) ??
      [...this.#rows.values()].find(({ row }) => row.drawings.includes(drawing))
    if (shown) this.#tellOfRow(shown)
  }

  #tellOfRow({ component, id, row, openDraws }: HostRow): void {
    if (openDraws === 0) this.#tellOf(component, id, row.tree)
  }

  #tellOf(component: string, id: string, tree: Tree | undefined): void {
    const [address, look] = [addressOf(component, id), lookOf(tree)]
    if (look === this.#looks.get(address)) return
    this.#looks.set(address, look)
    this.tell({ kind: 'drawing', component, id, tree })
  }
}
