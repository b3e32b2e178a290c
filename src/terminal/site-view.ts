import { stripVTControlCharacters } from 'node:util'
import type { UiFocusInput } from 'claude-code'
import type { Element } from '../api/elements.ts'
import type { ControlState, SelectProps } from '../paint/controls.ts'
import { type Hover, holds } from '../paint/hover.ts'
import { clean, wrap } from '../paint/lines.ts'
import type { Theme } from '../paint/theme.ts'
import { type Painting, paintTree } from '../paint/tree.ts'
import type { Client } from '../ui/client/client.ts'
import type { ScrollTarget } from '../ui/events.ts'
import type { Gestures, Wait } from '../ui/gestures.ts'
import type { Control, Drawing } from '../ui/screen.ts'
import { elementsOf } from '../ui/tree.ts'
import type { ClientHit } from './client-pointer.ts'
import { changeLine, edit, type Field, fieldOf } from './editing.ts'
import { Scroller } from './frame.ts'
import type { Key } from './input.ts'
import { keyEventOf } from './key-actions.ts'
import type { Point } from './selection.ts'

type Address = Pick<Control, 'plugin' | 'key'>

interface Typing {
  readonly field: Field
  /** The values that are no news: the one that was drawn, and those that the mod may echo late. */
  readonly known: readonly unknown[]
}

export interface SiteHost {
  readonly theme: Theme
  readonly hover: Hover
  readonly gestures: Gestures
  repaint(): void
}

const PERSON = { kind: 'person' } as const
const STEPS = new Map(Object.entries({ tab: 1, right: 1, 'shift+tab': -1, left: -1 }))
const ECHOES = 64
const idOf = ({ plugin, key }: Address): string => JSON.stringify([plugin, key])
const optionsOf = ({ props }: Element) => props?.options as SelectProps['options']

/**
 * A pane's body or the band: a mod's tree, painted, with the focus and scroll position that the person gave it.
 * It awaits no act, since a handler that throws is in the trace already.
 */
export class SiteView {
  readonly scroller = new Scroller()
  readonly #typing = new Map<string, Typing>()
  #focusedId: string | undefined
  #choice: string | undefined
  #scrollTarget: ScrollTarget | undefined
  #painting: Painting = { lines: [], areas: new Map() }
  #paintedFrom: unknown[] = []
  #edits = 0

  #lit: readonly Element[] = []
  #hadKeys = false

  constructor(
    readonly drawing: Drawing,
    private readonly host: SiteHost,
  ) {
    drawing.window = () => {
      const { top: offset, height: bodyRows, total: contentRows } = this.scroller
      return { offset, bodyRows, contentRows, offsetOf: target => this.#offsetOf(target) }
    }
  }

  paint(columns: number, rows: number, hasKeys: boolean): string[] {
    const { tree } = this.drawing
    if (tree && hasKeys !== this.#hadKeys) this.#onKeysMoved(hasKeys)
    this.#lit = this.host.hover.litIn(this, tree)
    const inputs = [tree, columns, hasKeys, this.#edits, this.#lit.length, ...this.#lit]
    if (inputs.some((input, index) => input !== this.#paintedFrom[index])) {
      this.#paintedFrom = inputs
      this.#painting = this.#paintTree(columns, hasKeys)
      for (const [element, { width, height }] of this.#painting.areas) this.#clientIn(element)?.resize(width, height)
    }
    const { lines } = this.#painting
    this.scroller.view(lines, rows)
    if (this.#scrollTarget !== undefined) this.scroller.top = this.#offsetOf(this.#scrollTarget)
    if (tree) this.#scrollTarget = undefined
    return this.scroller.view(lines, rows)
  }

  /** Whose control has the focus, or else whose site it is. */
  get plugin(): string | undefined {
    return this.#focused(this.#ring())?.plugin ?? this.drawing.site.plugin
  }

  get hasControls(): boolean {
    return this.#ring().length > 0
  }

  get isTyping(): boolean {
    return this.#focused(this.#ring())?.element.type === 'Input'
  }

  /** For the line of hints: `r Refresh`. */
  get hotkeys(): string[] {
    return this.#ring().flatMap(({ element: { props } }) => (props?.hotkey ? `${props.hotkey} ${props.label}` : []))
  }

  focus(address: Address): void {
    this.#focusedId = idOf(address)
    this.#choice = undefined
    this.#scrollTarget = address
    this.#edits++
  }

  scrollTo(target: ScrollTarget): void {
    this.#scrollTarget = target
  }

  onKey(key: Key): Wait {
    const ring = this.#ring()
    const focused = this.#focused(ring)
    const { name } = key
    const { height, total } = this.scroller
    const step = STEPS.get(name)
    const rows = new Map(
      Object.entries({ up: -1, down: 1, pageup: -height, pagedown: height, home: -total, end: total }),
    ).get(name)
    if (focused && this.#operate(focused, key)) this.#edits++
    else if (step) return this.#moveFocus(focused && ring.at((ring.indexOf(focused) + step) % ring.length))
    else if (rows !== undefined) return this.scrollBy(rows)
    else this.pressHotkey(name)
    return undefined
  }

  /** The person's scrolling. `pointer` is where the wheel turned. */
  scrollBy(by: number, pointer?: Point): Wait {
    const { top, height: bodyRows, total: contentRows } = this.scroller
    const e = { ...this.#address, offset: this.#offsetOf(top + by), by, bodyRows, contentRows, origin: PERSON }
    return this.host.gestures.scroll({ ...e, ...(pointer && { pointer }) }, offset => {
      this.scroller.top = this.#offsetOf(offset)
      this.host.repaint()
    })
  }

  /** Lights what the pointer is on, and gives the Client there. */
  point({ column, row: shownRow }: Point): ClientHit | undefined {
    const row = shownRow + this.scroller.top
    if (shownRow < 0 || shownRow >= this.scroller.height) return undefined
    this.host.hover.move(this, this.#painting, column, row)
    for (const [element, area] of this.#painting.areas) {
      const client = holds(area, column, row) && this.#clientIn(element)
      if (client) return { client, x: column - area.left, y: row - area.top }
    }
    return undefined
  }

  /** Of one plugin's buttons the later takes the key. Between plugins neither does. */
  pressHotkey(hotkey: string): boolean {
    const buttons = this.#ring().filter(({ element }) => element.props?.hotkey === hotkey)
    const button = buttons.at(-1)
    if (!button || buttons.some(({ plugin }) => plugin !== button.plugin)) return false
    void this.drawing.press(button)
    return true
  }

  /** Says whether the site should take the keys, which pressing a button does not need. */
  click(column: number, shownRow: number): boolean {
    const row = shownRow + this.scroller.top
    const under = [...this.#painting.areas].flatMap(([element, area]) => (holds(area, column, row) ? element : []))
    const element = under.find(({ press }) => press)
    if (!element?.press) {
      const client = under.map(each => this.#clientIn(each)).find(each => each?.hearsKeys)
      this.#moveFocus(client)
      return true
    }
    const address = { plugin: element.press.plugin, key: String(element.props?.key) }
    if (element.type === 'Markdown') {
      const href = hrefAt(this.#painting.lines[row] ?? '', column)
      if (href) void this.drawing.press({ ...address, link: { href } })
      return !href
    }
    this.#moveFocus(address)
    if (element.type === 'Button') void this.drawing.press(address)
    return element.type !== 'Button'
  }

  #paintTree(columns: number, hasKeys: boolean): Painting {
    const { tree, refusal } = this.drawing
    const { theme } = this.host
    if (!tree || refusal) {
      return { lines: refusal ? wrap(theme.tint('error', clean(refusal)), columns) : [], areas: new Map() }
    }
    const focused = hasKeys ? this.#focused(this.#ring())?.element : undefined
    const stateOf = (element: Element): ControlState => ({
      isFocused: element === focused,
      field: this.#typingIn(element).field,
      choice: this.#choice,
    })
    return paintTree(tree, { columns, theme, stateOf, lit: this.#lit })
  }

  get #address(): Pick<UiFocusInput, 'component' | 'requestId'> {
    const { component, requestId } = this.drawing.site
    return { component: component as UiFocusInput['component'], requestId }
  }

  get #isFull(): boolean {
    return this.drawing.site.props.placement === 'full'
  }

  #clientIn(element: Element): Client | undefined {
    return element.client && this.drawing.clients?.of(element)
  }

  #moveFocus(to: Address | undefined, origin: UiFocusInput['origin'] = PERSON): Wait {
    if (!to) return undefined
    const { plugin } = to
    return this.host.gestures.focus({ ...this.#address, plugin, element: to.key, origin }, key => {
      const isDrawn = key === to.key || this.#ring().some(control => control.plugin === plugin && control.key === key)
      if (isDrawn) this.focus({ plugin, key })
      this.host.repaint()
      return isDrawn
    })
  }

  #onKeysMoved(hasKeys: boolean): void {
    const focused = this.#focused(this.#ring())
    this.#hadKeys = hasKeys
    if (!hasKeys && focused?.element.client) this.#focusedId = undefined
    if (hasKeys && this.#focusedId === undefined && focused?.element.props?.autoFocus) {
      this.#moveFocus(focused, { kind: 'plugin', name: focused.plugin })
    }
  }

  #offsetOf(target: ScrollTarget): number {
    const { top, height, total } = this.scroller
    let offset = typeof target === 'number' ? target : target === 'start' ? 0 : total
    if (typeof target === 'object') {
      const [, area] = [...this.#painting.areas].find(([{ props }]) => props?.key === target.key) ?? []
      if (!area) return top
      const [start, end] = [area.top, Math.min(area.top, area.top + area.height - height)]
      const blocks = { start, end, center: (start + end) >> 1, nearest: Math.min(start, Math.max(top, end)) }
      offset = blocks[target.block ?? 'nearest'] ?? blocks.nearest
    }
    return Math.max(0, Math.min(offset, total - height))
  }

  /** The controls that Tab walks. A Client that hears keys is one in a full pane, and elsewhere once it is clicked. */
  #ring(): Control[] {
    const elements = elementsOf(this.drawing.tree)
    const hidden = new Set(elements.filter(({ props }) => props?.display === 'none').flatMap(box => elementsOf(box)))
    return elements.flatMap(element => {
      const plugin = (element.press ?? element.client)?.plugin
      if (plugin === undefined || element.type === 'Markdown' || hidden.has(element)) return []
      const control = { plugin, key: element.props?.key as string, element }
      const isStop = this.#clientIn(element)?.hearsKeys && (this.#isFull || idOf(control) === this.#focusedId)
      return element.press || isStop ? control : []
    })
  }

  #focused(ring: Control[]): Control | undefined {
    const chosen = ring.find(control => idOf(control) === this.#focusedId)
    return chosen ?? ring.find(({ element }) => element.props?.autoFocus) ?? ring[0]
  }

  /** What the person typed, until the mod draws a value of its own. */
  #typingIn({ press, props = {} }: Element): Typing {
    const typing = this.#typing.get(idOf({ plugin: press?.plugin ?? '', key: String(props.key) }))
    if (typing?.known.includes(props.value)) return typing
    return { field: fieldOf(String(props.value ?? '')), known: [props.value] }
  }

  #operate(control: Control, key: Key): boolean {
    const { type } = control.element
    if (type === 'Client') {
      if (this.#isFull && key.name.endsWith('tab')) return false
      void this.#clientIn(control.element)?.take({ kind: 'key', event: keyEventOf(key) })
      return true
    }
    if (type === 'Input') return this.#type(control, key)
    if (type === 'Select') return this.#choose(control, key)
    if (key.name !== 'enter' && key.name !== ' ') return false
    void this.drawing.press(control)
    return true
  }

  #type(control: Control, key: Key): boolean {
    const { props = {} } = control.element
    const { field, known } = this.#typingIn(control.element)
    if (key.name === 'enter') {
      this.#typing.delete(idOf(control))
      void this.drawing.input({ ...control, text: field.text, kind: 'submit' })
      return true
    }
    const isVertical = key.name === 'up' || key.name === 'down'
    const edited = isVertical ? changeLine(field, key.name === 'up' ? -1 : 1) : edit(field, key)
    if (!edited) return false
    const text = Number(props.rows) > 1 ? edited.text : edited.text.replaceAll('\n', ' ')
    this.#typing.set(idOf(control), { field: { ...edited, text }, known: [...known.slice(-ECHOES), props.value, text] })
    if (text !== field.text) void this.drawing.input({ ...control, text, kind: 'change' })
    return true
  }

  #choose(control: Control, { name }: Key): boolean {
    const values = optionsOf(control.element).map(({ value }) => value)
    const reached = Math.max(0, values.indexOf(this.#choice ?? String(control.element.props?.value)))
    if (name === 'enter') void this.drawing.select({ ...control, value: values[reached] ?? '' })
    else if (name === 'up' || name === 'down') {
      this.#choice = values.at((reached + (name === 'up' ? -1 : 1)) % values.length)
    } else return false
    return true
  }
}

/** A link is painted as its label and then its address, so a click means the first address that ends after it. */
function hrefAt(line: string, column: number): string | undefined {
  const addresses = [...stripVTControlCharacters(line).matchAll(/\((\S+)\)|\w+:\/\/\S+/g)]
  const match = addresses.find(({ index, 0: text }) => index + text.length > column)
  return match?.[1] ?? match?.[0]
}
