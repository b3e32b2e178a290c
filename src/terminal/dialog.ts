import { withCursor } from '../paint/controls.ts'
import { hangText, oneLine } from '../paint/lines.ts'
import type { Theme } from '../paint/theme.ts'
import { edit, type Field, fieldOf } from './editing.ts'
import { FRAME, frame, Scroller } from './frame.ts'
import type { Key } from './input.ts'

export interface DialogSpec {
  readonly title: string
  body(width: number): string[]
  readonly options: readonly string[]
  readonly selected?: number
  readonly multiSelect?: boolean
  /** Adds a last row for the person's own words. */
  readonly free?: { readonly placeholder: string; readonly text?: string }
  /** `chosen` holds indexes into `options`. */
  answer(chosen: number[], text: string): void
  dismiss(): void
}

/** A question that takes the prompt's place until it is answered. */
export class Dialog {
  readonly #checked = new Set<number>()
  readonly #body = new Scroller()
  readonly #list = new Scroller()
  #selected: number
  #field: Field
  #question: { readonly width: number; readonly lines: string[] } | undefined

  constructor(
    private readonly spec: DialogSpec,
    private readonly theme: Theme,
  ) {
    this.#selected = spec.selected ?? 0
    this.#field = fieldOf(spec.free?.text ?? '')
  }

  get #isTyping(): boolean {
    return this.#selected === this.spec.options.length
  }

  onKey(key: Key): void {
    const { options, free, multiSelect } = this.spec
    const rows = options.length + (free ? 1 : 0)
    const numbered = /^[1-9]$/.test(key.name) && !this.#isTyping ? Number(key.name) - 1 : rows
    if (key.name === 'escape' || key.name === 'ctrl+c') this.spec.dismiss()
    else if (key.name === 'enter') this.#answer()
    else if (key.name === 'up' || key.name === 'shift+tab') this.#selected = (this.#selected + rows - 1) % rows
    else if (key.name === 'down' || key.name === 'tab') this.#selected = (this.#selected + 1) % rows
    else if (key.name === 'pageup') this.#body.by(-this.#body.height)
    else if (key.name === 'pagedown') this.#body.by(this.#body.height)
    else if (numbered < rows) {
      this.#selected = numbered
      if (!this.#isTyping) multiSelect ? this.#toggle() : this.#answer()
    } else if (key.name === ' ' && multiSelect && !this.#isTyping) this.#toggle()
    else if (free && (this.#isTyping || key.text)) {
      this.#selected = options.length
      this.#field = edit(this.#field, key) ?? this.#field
    }
  }

  paint(width: number, maxRows: number): string[] {
    const { spec, theme } = this
    const inner = width - FRAME.columns
    const rows = [...spec.options.map((option, index) => this.#label(option, index)), ...this.#freeRow()].map(
      (label, index) => {
        const mark = `${index === this.#selected ? '❯' : ' '} ${spec.options.length > 0 ? `${index + 1}. ` : ''}`
        return hangText(index === this.#selected ? theme.tint('suggestion', mark) : theme.dim(mark), label, inner)
      },
    )
    const room = maxRows - FRAME.rows - 1
    if (this.#question?.width !== inner) this.#question = { width: inner, lines: spec.body(inner) }
    const question = this.#question.lines
    const listRows = Math.max(1, room - Math.min(question.length, room >> 1))
    this.#list.view(rows.flat(), listRows)
    this.#list.reveal({ top: rows.slice(0, this.#selected).flat().length, height: rows[this.#selected]?.length ?? 1 })
    const list = this.#list.view(rows.flat(), listRows)
    const body = this.#body.view(question, room - list.length)
    const more = theme.tint('warning', this.#body.hint && `${this.#body.hint} (page up, page down)`)
    const footer = `${spec.multiSelect ? 'space picks · ' : ''}enter answers · esc cancels`
    const title = theme.bold(oneLine(spec.title))
    return frame([...body, more, ...list], { width, theme, title, footer, color: 'permission' })
  }

  #label(option: string, index: number): string {
    return (this.spec.multiSelect ? `[${this.#checked.has(index) ? 'x' : ' '}] ` : '') + oneLine(option)
  }

  #freeRow(): string[] {
    const { free } = this.spec
    if (!free) return []
    const typed = this.#isTyping ? withCursor(this.#field, this.theme) : oneLine(this.#field.text)
    return [typed + (this.#field.text ? '' : this.theme.dim(free.placeholder))]
  }

  #toggle(): void {
    if (!this.#checked.delete(this.#selected)) this.#checked.add(this.#selected)
  }

  #answer(): void {
    const { multiSelect, options } = this.spec
    const text = this.#isTyping || multiSelect ? this.#field.text : ''
    const isUntouched = this.#checked.size === 0 && text === '' && !this.#isTyping
    const chosen = isUntouched ? [this.#selected] : [...this.#checked].sort()
    if (chosen.length > 0 || text !== '' || options.length === 0) this.spec.answer(chosen, text)
  }
}
