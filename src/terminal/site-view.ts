import { stripVTControlCharacters } from 'node:util'
import type { Element } from '../api/elements.ts'
import type { ControlState, SelectProps } from '../paint/controls.ts'
import { clean, wrap } from '../paint/lines.ts'
import type { Theme } from '../paint/theme.ts'
import { type Area, type Painting, paintTree } from '../paint/tree.ts'
import type { ScrollTarget } from '../ui/events.ts'
import type { Control, Drawing } from '../ui/screen.ts'
import { elementsOf } from '../ui/tree.ts'
import { changeLine, edit, type Field, fieldOf } from './editing.ts'
import { Scroller } from './frame.ts'
import type { Key } from './input.ts'

type Address = Pick<Control, 'plugin' | 'key'>

interface Typing {
  readonly field: Field
  /** The values that are no news: the one that was drawn, and those that the mod may echo late. */
  readonly known: readonly unknown[]
}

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

  constructor(
    readonly drawing: Drawing,
    private readonly theme: Theme,
  ) {}

  paint(columns: number, rows: number, hasKeys: boolean): string[] {
    const inputs = [this.drawing.tree, columns, hasKeys, this.#edits]
    if (inputs.some((input, index) => input !== this.#paintedFrom[index])) {
      this.#paintedFrom = inputs
      this.#painting = this.#paintTree(columns, hasKeys)
    }
    const { lines, areas } = this.#painting
    this.scroller.view(lines, rows)
    const target = this.#scrollTarget
    if (typeof target === 'string') this.scroller.by(target === 'start' ? -lines.length : lines.length)
    else for (const [{ props }, area] of areas) if (target && props?.key === target.key) this.scroller.reveal(area)
    if (this.drawing.tree) this.#scrollTarget = undefined
    return this.scroller.view(lines, rows)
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

  onKey(key: Key): void {
    const ring = this.#ring()
    const focused = this.#focused(ring)
    const step = (by: number) => {
      const next = focused && ring.at((ring.indexOf(focused) + by) % ring.length)
      if (next) this.focus(next)
    }
    if (focused && this.#operate(focused, key)) this.#edits++
    else if (key.name === 'tab' || key.name === 'right') step(1)
    else if (key.name === 'shift+tab' || key.name === 'left') step(-1)
    else if (key.name === 'up' || key.name === 'down') this.scroller.by(key.name === 'up' ? -1 : 1)
    else if (key.name === 'pageup') this.scroller.by(-this.scroller.height)
    else if (key.name === 'pagedown') this.scroller.by(this.scroller.height)
    else if (key.name === 'home' || key.name === 'end') this.scrollTo(key.name === 'home' ? 'start' : 'end')
    else this.pressHotkey(key.name)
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
    const holds = ({ left, top, width, height }: Area) =>
      column >= left && column < left + width && row >= top && row < top + height
    const [element, area] = [...this.#painting.areas].find(([{ press }, area]) => press && holds(area)) ?? []
    if (!element?.press || !area) return true
    const address = { plugin: element.press.plugin, key: String(element.props?.key) }
    if (element.type === 'Markdown') {
      const href = hrefAt(this.#painting.lines[row] ?? '', column)
      if (href) void this.drawing.press({ ...address, link: { href } })
      return !href
    }
    this.focus(address)
    if (element.type === 'Button') void this.drawing.press(address)
    return element.type !== 'Button'
  }

  #paintTree(columns: number, hasKeys: boolean): Painting {
    const { tree, refusal } = this.drawing
    const { theme } = this
    if (!tree || refusal) {
      return { lines: refusal ? wrap(theme.tint('error', clean(refusal)), columns) : [], areas: new Map() }
    }
    const focused = hasKeys ? this.#focused(this.#ring())?.element : undefined
    const stateOf = (element: Element): ControlState => ({
      isFocused: element === focused,
      field: this.#typingIn(element).field,
      choice: this.#choice,
    })
    return paintTree(tree, { columns, theme, stateOf })
  }

  /** The controls that Tab walks. */
  #ring(): Control[] {
    const undisplayed = elementsOf(this.drawing.tree).filter(({ props }) => props?.display === 'none')
    const hidden = new Set(undisplayed.flatMap(box => elementsOf(box)))
    return this.drawing.controls().filter(({ element }) => element.type !== 'Markdown' && !hidden.has(element))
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
