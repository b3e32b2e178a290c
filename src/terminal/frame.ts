import { pad, slice, truncate, widthOf } from '../paint/lines.ts'
import type { Theme } from '../paint/theme.ts'

/** What a frame takes from the room inside it: a border and a space at each side, a border above and below. */
export const FRAME = { columns: 4, rows: 2 }

export interface FrameOptions {
  readonly width: number
  readonly theme: Theme
  readonly title?: string
  /** Set in the lower border. */
  readonly footer?: string
  /** Without one the border is dim. */
  readonly color?: string
}

export function frame(lines: readonly string[], { width, theme, title, footer, color }: FrameOptions): string[] {
  const line = (text: string) => (color ? theme.tint(color, text) : theme.dim(text))
  const inner = Math.max(0, width - FRAME.columns)
  const label = (text: string | undefined) => (text ? ` ${truncate(text, inner - 2)} ` : '')
  const rest = (text: string) => '─'.repeat(Math.max(0, inner - widthOf(text)))
  const [above, below] = [label(title), label(footer && theme.dim(footer))]
  return [
    line('╭─') + above + line(`${rest(above)}─╮`),
    ...lines.map(text => `${line('│')} ${pad(text, inner)} ${line('│')}`),
    line(`╰─${rest(below)}`) + below + line('─╯'),
  ]
}

export const withBackground = (
  lines: readonly string[],
  width: number,
  backgroundColor: string | undefined,
  theme: Theme,
): readonly string[] =>
  backgroundColor ? lines.map(line => theme.style(pad(line, width), { backgroundColor })) : lines

/** Exactly `height` lines. */
export const fill = (lines: readonly string[], height: number): string[] =>
  Array.from({ length: Math.max(0, height) }, (_, row) => lines[row] ?? '')

/** `lines`, with `cover` over their top right corner. */
export function overlay(lines: readonly string[], cover: readonly string[], width: number): string[] {
  return lines.map((line, row) => {
    const over = cover[row]
    if (over === undefined) return line
    const room = Math.max(0, width - widthOf(over))
    return pad(slice(line, 0, room), room) + over
  })
}

/** A view of some of the lines of something taller. */
export class Scroller {
  top = 0
  height = 0
  total = 0

  view(lines: readonly string[], height: number): string[] {
    this.total = lines.length
    this.height = Math.max(0, Math.min(height, lines.length))
    this.by(0)
    return lines.slice(this.top, this.top + this.height)
  }

  by(rows: number): void {
    this.top = Math.max(0, Math.min(this.top + rows, this.total - this.height))
  }

  reveal({ top, height }: { top: number; height: number }): void {
    this.top = Math.min(top, Math.max(this.top, top + height - this.height))
  }

  /** How much is out of sight, if anything is. */
  get hint(): string {
    const below = this.total - this.top - this.height
    return [this.top > 0 && `↑ ${this.top}`, below > 0 && `↓ ${below} more`].filter(Boolean).join(' ')
  }
}
