import fs from 'node:fs'
import type { Font } from 'fontkit'
import { InputError } from '../base/errors.ts'
import { Glyphs } from './glyphs.ts'
import { PALETTES } from './palettes.ts'
import { svgOf } from './svg.ts'

export interface PictureOptions {
  readonly format: 'svg' | 'png'
  readonly theme: keyof typeof PALETTES
  readonly columns: number
}

/** A PNG has twice the pixels each way, to stay sharp on a dense screen. An SVG's own density is 72. */
const DENSITY = 144
const MOST = { rows: 500, cells: 100_000 }

/** A picture of painted lines, which depends on nothing else. */
export async function pictureOf(
  lines: readonly string[],
  { format, theme, columns }: PictureOptions,
): Promise<string | Uint8Array> {
  if (lines.length > MOST.rows || lines.length * columns > MOST.cells) {
    const limit = `a picture holds ${MOST.rows} rows and ${MOST.cells} cells`
    throw new InputError(`the screen has ${lines.length} rows of ${columns} columns, and ${limit}. Cut it with --rows`)
  }
  const { create } = await import('fontkit')
  const glyphs = new Glyphs(file => create(fs.readFileSync(file)) as Font)
  const svg = svgOf(lines, { columns, palette: PALETTES[theme], glyphs, hasText: format === 'svg' })
  if (format === 'svg') return svg
  const { default: sharp } = await import('sharp')
  return sharp(Buffer.from(svg), { density: DENSITY, unlimited: true }).png().toBuffer()
}
