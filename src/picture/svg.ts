import { blockPath, CELL, rectangle, SHADES } from './blocks.ts'
import { type Cell, cellsOf } from './cells.ts'
import { BASELINE, EMOJI_CREDIT, type Glyph, type Glyphs } from './glyphs.ts'
import { blend, colorsOf, type Palette } from './palettes.ts'

export interface SvgOptions {
  readonly columns: number
  readonly palette: Palette
  readonly glyphs: Glyphs
  /** Lays the words over their shapes, unseen, to be searched, copied and read aloud. */
  readonly hasText: boolean
}

const MARGIN = 18

/** Shapes by their colour. */
class Layer {
  readonly #shapes = new Map<string, string>()

  add(color: string, shape: string): void {
    this.#shapes.set(color, (this.#shapes.get(color) ?? '') + shape)
  }

  markup(wrap: (color: string, shapes: string) => string): string[] {
    return [...this.#shapes].map(([color, shapes]) => wrap(color, shapes))
  }
}

/** XML has no way to write a control character, or one that is not a character. */
const escaped = (text: string): string =>
  text.replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, '\ufffd').replace(/[<>&]/g, each => `&#${each.charCodeAt(0)};`)

function textOf(cells: readonly Cell[], row: number): string[] {
  const shown = cells.slice(0, cells.findLastIndex(({ text }) => text !== ' ') + 1)
  const last = shown.at(-1)
  if (!last) return []
  const place = `y="${row * CELL.height + BASELINE}" textLength="${(last.column + last.width) * CELL.width}"`
  return [`<text ${place}>${escaped(shown.map(({ text }) => text).join(''))}</text>`]
}

/** Each character is put in its own cell, so columns line up whatever its shape. */
export function svgOf(lines: readonly string[], { columns, palette, glyphs, hasText }: SvgOptions): string {
  const rows = lines.map(line => cellsOf(line).filter(({ column, width }) => column + width <= columns))
  const [papers, blocks, letters] = [new Layer(), new Layer(), new Layer()]
  const defined = new Map<string, Glyph & { readonly id: string }>()
  const idOf = (cell: Cell): string => {
    const key = `${cell.text} ${Boolean(cell.look.bold)} ${Boolean(cell.look.italic)}`
    const glyph = defined.get(key) ?? { ...glyphs.of(cell), id: `g${defined.size}` }
    defined.set(key, glyph)
    return glyph.id
  }

  for (const [row, cells] of rows.entries()) {
    for (const cell of cells) {
      const { text, look } = cell
      const [x, y, width] = [cell.column * CELL.width, row * CELL.height, cell.width * CELL.width]
      const { ink, paper } = colorsOf(look, palette)
      const shade = SHADES.get(text)
      const filled = shade ? blend(ink, paper, shade) : paper
      const block = blockPath(text, x, y)
      if (filled !== palette.background) papers.add(filled, rectangle(x, y, width, CELL.height))
      if (block) blocks.add(ink, block)
      else if (!shade && text.trim() !== '') letters.add(ink, `<use href="#${idOf(cell)}" x="${x}" y="${y}"/>`)
      if (look.underline) blocks.add(ink, rectangle(x, y + BASELINE + 2, width, 1))
      if (look.strikethrough) blocks.add(ink, rectangle(x, y + CELL.height / 2, width, 1))
    }
  }

  const [width, height] = [columns * CELL.width + 2 * MARGIN, rows.length * CELL.height + 2 * MARGIN]
  const solid = (color: string, path: string): string =>
    `<path fill="${color}" shape-rendering="crispEdges" d="${path}"/>`
  const unseen = `<g fill-opacity="0" font-family="monospace" font-size="15" xml:space="preserve">`
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}">`,
    ...([...defined.values()].some(({ isEmoji }) => isEmoji) ? [`<metadata>${EMOJI_CREDIT}</metadata>`] : []),
    '<defs>',
    ...[...defined.values()].map(({ id, markup }) => `<g id="${id}">${markup}</g>`),
    '</defs>',
    `<rect x=".5" y=".5" width="${width - 1}" height="${height - 1}" rx="10" fill="${palette.background}" stroke="${blend(palette.text, palette.background, 0.15)}"/>`,
    `<g transform="translate(${MARGIN} ${MARGIN})">`,
    ...papers.markup(solid),
    ...blocks.markup(solid),
    ...letters.markup((color, uses) => `<g fill="${color}">${uses}</g>`),
    ...(hasText ? [unseen, ...rows.flatMap(textOf), '</g>'] : []),
    '</g>',
    '</svg>\n',
  ].join('\n')
}
