import { clean, graphemes, oneLine } from './lines.ts'
import type { Theme } from './theme.ts'

/** What the person has done to a control, which the tree does not know. */
export interface ControlState {
  readonly isFocused?: boolean
  /** The text of an `Input`, and the index in it before which the cursor stands. */
  readonly field?: { readonly text: string; readonly cursor: number }
  /** The value of a `Select` that the arrows have reached. */
  readonly choice?: string
}

export interface ButtonProps {
  readonly label: string
  readonly hotkey?: string
  readonly plain?: true
  readonly dimColor?: boolean
  readonly variant?: 'primary' | 'secondary'
}

export interface InputProps {
  readonly label?: string
  readonly placeholder?: string
  readonly value?: string
  readonly submitLabel?: string
}

export interface SelectProps {
  readonly label?: string
  readonly value?: string
  readonly options: readonly { readonly value: string; readonly label?: string }[]
}

const OPTIONS_SHOWN = 7

/** `paint` styles a piece of the button, and `opening` and `closing` go around its label. */
export function buttonParts(props: ButtonProps, { isFocused }: ControlState, theme: Theme) {
  const color = props.variant === 'primary' ? 'suggestion' : undefined
  const paint = (text: string) => theme.style(text, { color, dimColor: props.dimColor, inverse: isFocused })
  const hotkey = props.hotkey === undefined ? '' : `${props.hotkey}: `
  return { paint, opening: props.plain ? hotkey : '[ ', closing: props.plain ? '' : ' ]' }
}

/** Text with a block cursor on the character at `cursor`. */
export function withCursor({ text, cursor }: { text: string; cursor: number }, theme: Theme): string {
  const rest = text.slice(cursor)
  const under = rest.startsWith('\n') ? '' : (graphemes.segment(rest).containing(0)?.segment ?? '')
  // Unlike a space, a no-break space is not dropped at the end of a wrapped line.
  const block = theme.inverse(clean(under).replace(/^ ?$/, '\u00a0'))
  return clean(text.slice(0, cursor)) + block + clean(rest.slice(under.length))
}

const labelOf = ({ label }: { label?: string }): string => (label ? `${oneLine(label)} ` : '')

export function paintInput(props: InputProps, { isFocused, field }: ControlState, theme: Theme): string {
  const text = field?.text ?? props.value ?? ''
  const placeholder = text ? '' : theme.dim(oneLine(props.placeholder ?? ''))
  if (!isFocused) return `${labelOf(props)}${theme.dim('›')} ${clean(text)}${placeholder}`
  const typed = withCursor({ text, cursor: field?.cursor ?? text.length }, theme)
  const hint = theme.dim(`⏎ ${oneLine(props.submitLabel ?? 'submit')}`)
  return `${labelOf(props)}${theme.tint('suggestion', '›')} ${typed}${placeholder}  ${hint}`
}

export function paintSelect(props: SelectProps, { isFocused, choice }: ControlState, theme: Theme): string {
  const { options } = props
  const names = options.map(({ label, value }) => oneLine(label ?? value))
  const indexOf = (value: string | undefined) => options.findIndex(option => option.value === value)
  const summary = `${names[indexOf(props.value)] ?? '…'} ▾`
  if (!isFocused) return labelOf(props) + summary

  const reached = Math.max(0, indexOf(choice ?? props.value))
  const first = Math.max(0, Math.min(reached - (OPTIONS_SHOWN >> 1), names.length - OPTIONS_SHOWN))
  const list = names.map((name, index) => (index === reached ? theme.tint('suggestion', `❯ ${name}`) : `  ${name}`))
  return [labelOf(props) + theme.inverse(summary), ...list.slice(first, first + OPTIONS_SHOWN)].join('\n')
}
