// The shape of each character, from fonts that are installed with tickover. A picture holds shapes and names no font.
import fs from 'node:fs'
import path from 'node:path'
import type { Font } from 'fontkit'
import { isFile, loadLazily } from '../plugin/files.ts'
import { braillePath, CELL } from './blocks.ts'
import type { Cell } from './cells.ts'

const MONO = 'dejavu-fonts-ttf/ttf/DejaVuSansMono.ttf'
const BOLD = 'dejavu-fonts-ttf/ttf/DejaVuSansMono-Bold.ttf'
/** More symbols and scripts, and then nearly all of Unicode, in coarser shapes. */
const FALLBACKS = ['dejavu-fonts-ttf/ttf/DejaVuSans.ttf', '@fontsource/unifontex/files/unifontex-latin-400-normal.woff']

/** In pixels. At this size a character of the first font is one cell wide. */
const FONT_SIZE = 14.95
export const BASELINE = 14
const SLANT = 0.2
/** Lines are drawn a little taller than text, so that they meet those of the next row. */
const BOX_DRAWING = { pattern: /^[\u2500-\u257f]/, stretch: 1.04 }
const EMOJI = { pattern: /\p{Emoji}/u, size: 16, drawnAt: 36 }

/** Twemoji's licence asks for this wherever its pictures go. */
export const EMOJI_CREDIT = 'Emoji: Twemoji, by Twitter, Inc. and other contributors, CC BY 4.0'

export interface Glyph {
  /** SVG, from the cell's top left corner. */
  readonly markup: string
  readonly isEmoji?: boolean
}

/** A narrow one, such as ✔ with no selector, is text, and takes the text's colour. */
function emojiOf({ text, width }: Cell): Glyph | undefined {
  if (width < 2 || !EMOJI.pattern.test(text)) return undefined
  const folder = path.dirname(loadLazily.resolve('@twemoji/svg/package.json'))
  const file = [text, text.replaceAll('\ufe0f', '')]
    .map(spelling => path.join(folder, `${[...spelling].map(each => each.codePointAt(0)?.toString(16)).join('-')}.svg`))
    .find(isFile)
  if (!file) return undefined
  const shapes = fs.readFileSync(file, 'utf8').replace(/^<svg[^>]*>|<\/svg>\s*$/g, '')
  const place = `translate(1 1) scale(${(EMOJI.size / EMOJI.drawnAt).toFixed(3)})`
  return { markup: `<g fill="#000" transform="${place}">${shapes}</g>`, isEmoji: true }
}

export class Glyphs {
  readonly #fonts = new Map<string, Font>()

  constructor(private readonly openFont: (file: string) => Font) {}

  of(cell: Cell): Glyph {
    return emojiOf(cell) ?? { markup: `<path d="${braillePath(cell.text) ?? this.#outline(cell)}"/>` }
  }

  #font(name: string): Font {
    const font = this.#fonts.get(name) ?? this.openFont(loadLazily.resolve(name))
    this.#fonts.set(name, font)
    return font
  }

  /** Centred in its cells, and made smaller if it is too wide for them. A character that no font has is a box. */
  #outline({ text, width, look }: Cell): string {
    const isLine = BOX_DRAWING.pattern.test(text)
    const shown = text.normalize().replace(/\p{Default_Ignorable_Code_Point}/gu, '')
    const hasAll = (name: string): boolean =>
      [...shown].every(each => this.#font(name).hasGlyphForCodePoint(each.codePointAt(0) as number))
    const font = this.#font([...(look.bold && !isLine ? [BOLD] : []), MONO, ...FALLBACKS].find(hasAll) ?? MONO)
    const { glyphs, positions, advanceWidth } = font.layout(shown)
    const room = width * CELL.width
    const scale = Math.min((width > 1 ? CELL.height - 2 : FONT_SIZE) / font.unitsPerEm, room / advanceWidth)
    const slant = look.italic && !isLine ? SLANT : 0
    const tall = isLine ? BOX_DRAWING.stretch : 1
    let pen = (room - advanceWidth * scale) / 2 - slant * 4
    return glyphs
      .map((glyph, at) => {
        const { xAdvance = 0, xOffset = 0, yOffset = 0 } = positions[at] ?? {}
        const [x, y] = [pen + xOffset * scale, BASELINE - yOffset * scale]
        pen += xAdvance * scale
        return glyph.path.transform(scale, 0, slant * scale, -scale * tall, x, y).toSVG()
      })
      .join('')
  }
}
