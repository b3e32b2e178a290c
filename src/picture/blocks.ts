// Characters that must fill their cell exactly, or bars and pictures made of them show seams. No font is asked for them.

/** In pixels. */
export const CELL = { width: 9, height: 18 }

/** Left, top, width and height, in eighths of a cell. */
type Area = readonly [number, number, number, number]

const QUADRANTS: Record<string, Area> = { a: [0, 0, 4, 4], b: [4, 0, 4, 4], c: [0, 4, 4, 4], d: [4, 4, 4, 4] }

const BLOCKS = new Map<string, Area[]>([
  ['▀', [[0, 0, 8, 4]]],
  ['▐', [[4, 0, 4, 8]]],
  ['▔', [[0, 0, 8, 1]]],
  ['▕', [[7, 0, 1, 8]]],
  ...[...'▁▂▃▄▅▆▇█'].map((text, at): [string, Area[]] => [text, [[0, 7 - at, 8, at + 1]]]),
  ...[...'▏▎▍▌▋▊▉'].map((text, at): [string, Area[]] => [text, [[0, 0, at + 1, 8]]]),
  ...Object.entries({
    '▖': 'c',
    '▗': 'd',
    '▘': 'a',
    '▙': 'acd',
    '▚': 'ad',
    '▛': 'abc',
    '▜': 'abd',
    '▝': 'b',
    '▞': 'bc',
    '▟': 'bcd',
  }).map(([text, parts]): [string, Area[]] => [text, [...parts].map(part => QUADRANTS[part] as Area)]),
])

/** How much of the cell each shade covers. */
export const SHADES = new Map([
  ['░', 0.25],
  ['▒', 0.5],
  ['▓', 0.75],
])

export const rectangle = (x: number, y: number, width: number, height: number): string =>
  `M${x} ${y}h${width}v${height}h${-width}z`

/** The outline of a block element whose cell is at that point. */
export function blockPath(text: string, x: number, y: number): string | undefined {
  const [across, down] = [CELL.width / 8, CELL.height / 8]
  return BLOCKS.get(text)
    ?.map(([left, top, width, height]) => rectangle(x + left * across, y + top * down, width * across, height * down))
    .join('')
}

/** The column and the row of each bit of a Braille pattern. */
const DOTS = [
  [0, 0],
  [0, 1],
  [0, 2],
  [1, 0],
  [1, 1],
  [1, 2],
  [0, 3],
  [1, 3],
] as const

/** Dots are evenly spaced from cell to cell, since mods plot with them. */
export function braillePath(text: string): string | undefined {
  if (!/^[\u2800-\u28ff]$/.test(text)) return undefined
  const step = CELL.width / 2
  return DOTS.filter((_, bit) => text.charCodeAt(0) & (1 << bit))
    .map(
      ([column, row]) =>
        `M${(column + 0.5) * step - 1.3} ${(row + 0.5) * step}a1.3 1.3 0 1 0 2.6 0a1.3 1.3 0 1 0-2.6 0`,
    )
    .join('')
}
