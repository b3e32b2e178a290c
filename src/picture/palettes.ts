import { hexOf } from '../paint/theme.ts'
import type { Color, Look } from './cells.ts'

export interface Palette {
  readonly background: string
  readonly text: string
  /** The terminal's own colours: eight, then their bright forms. */
  readonly named: readonly string[]
}

export const PALETTES = {
  dark: {
    background: '#16181d',
    text: '#d8dce3',
    named: [
      ...['#16181d', '#f07178', '#8fd19e', '#e6c07b', '#7fb4f5', '#c9a0f0', '#6fcfd6', '#d8dce3'],
      ...['#6b7280', '#ff9298', '#aee8ba', '#f5d79e', '#a3cbff', '#ddbfff', '#98e5ea', '#ffffff'],
    ],
  },
  light: {
    background: '#fbfbfa',
    text: '#24272e',
    named: [
      ...['#24272e', '#c5303b', '#217a3c', '#946200', '#1f63c6', '#8546c9', '#0f7b85', '#b4b9c2'],
      ...['#8b919c', '#de4a54', '#2f9a50', '#b57b0a', '#3b80e4', '#a064e0', '#1a98a3', '#ffffff'],
    ],
  },
} satisfies Record<string, Palette>

const DIM = 0.6

/** Past the sixteen come a cube of 6 by 6 by 6 colours, and 24 greys. */
function hexFor(color: Color, { named }: Palette): string {
  if (typeof color === 'string') return color
  if (color >= 232) return hexOf(Array(3).fill(8 + 10 * (Math.min(color, 255) - 232)))
  const steps = [36, 6, 1].map(size => Math.floor((color - 16) / size) % 6)
  return named[color] ?? hexOf(steps.map(step => step && 55 + 40 * step))
}

/** `share` of `color`, over `beneath`. It is solid, so that strokes that overlap do not darken. */
export function blend(color: string, beneath: string, share: number): string {
  const under = Buffer.from(beneath.slice(1), 'hex')
  const over = [...Buffer.from(color.slice(1), 'hex')]
  return hexOf(over.map((channel, at) => Math.round(channel * share + (under[at] ?? 0) * (1 - share))))
}

export function colorsOf(look: Look, palette: Palette): { ink: string; paper: string } {
  const color = hexFor(look.color ?? palette.text, palette)
  const background = hexFor(look.background ?? palette.background, palette)
  const [ink, paper] = look.inverse ? [background, color] : [color, background]
  return { ink: look.dim ? blend(ink, paper, DIM) : ink, paper }
}
