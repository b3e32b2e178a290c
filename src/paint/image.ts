import { readFileSync, statSync } from 'node:fs'
import { PNG } from 'pngjs'
import { hexOf, type Theme } from './theme.ts'

interface Source {
  readonly png?: string
  readonly rgba?: string
  readonly file?: string
  readonly format?: 'png' | 'rgb' | 'rgba'
  readonly width?: number
  readonly height?: number
}

export interface ImageProps {
  readonly source: Source
  readonly columns: number
  readonly rows: number
  readonly alt: string
}

interface Pixels {
  readonly width: number
  readonly height: number
  /** Three or four bytes for each. */
  readonly data: Uint8Array
}

const MOST_PIXELS = 4096 * 4096
/** Of the pixels under half a cell, this many are averaged across, and as many down. */
const SAMPLES = 4
const painted = new WeakMap<ImageProps, string[] | undefined>()
let readsFiles = false

/** Only for a person's own terminal. Elsewhere a mod could put any picture on the disk into a report. */
export function allowImageFiles(): void {
  readsFiles = true
}

function bytesOf({ png, rgba, file }: Source): Buffer | undefined {
  const inline = png ?? rgba
  if (inline !== undefined) return Buffer.from(inline, 'base64')
  if (!readsFiles || file === undefined) return undefined
  const facts = statSync(file)
  return facts.isFile() && facts.size > 0 && facts.size <= MOST_PIXELS * 4 ? readFileSync(file) : undefined
}

function pixelsOf(source: Source): Pixels | undefined {
  const { width = 0, height = 0, format, png } = source
  try {
    const data = bytesOf(source)
    if (!data) return undefined
    if (png === undefined && format !== 'png') {
      return data.length === width * height * (format === 'rgb' ? 3 : 4) ? { width, height, data } : undefined
    }
    // The header is read first, since a small file can claim a huge picture.
    return data.readUInt32BE(16) * data.readUInt32BE(20) <= MOST_PIXELS ? PNG.sync.read(data) : undefined
  } catch {
    return undefined
  }
}

/** The colour of one of `across` by `down` equal parts. Nothing where it is mostly transparent. */
function colorAt({ width, height, data }: Pixels, x: number, y: number, across: number, down: number) {
  const channels = data.length / (width * height)
  const sums = [0, 0, 0]
  let opacity = 0
  for (let sample = 0; sample < SAMPLES ** 2; sample++) {
    const column = Math.floor(((x + ((sample % SAMPLES) + 0.5) / SAMPLES) * width) / across)
    const row = Math.floor(((y + (Math.floor(sample / SAMPLES) + 0.5) / SAMPLES) * height) / down)
    const at = (row * width + column) * channels
    const alpha = channels === 4 ? (data[at + 3] as number) / 255 : 1
    opacity += alpha
    for (const [channel, sum] of sums.entries()) sums[channel] = sum + (data[at + channel] as number) * alpha
  }
  if (opacity < SAMPLES ** 2 / 2) return undefined
  return hexOf(sums.map(sum => Math.round(sum / opacity)))
}

function halfBlocks(pixels: Pixels, { columns, rows }: ImageProps, theme: Theme): string[] {
  return Array.from({ length: rows }, (_, row) => {
    let line = ''
    for (let column = 0; column < columns; column++) {
      const [upper, lower] = [0, 1].map(half => colorAt(pixels, column, row * 2 + half, columns, rows * 2))
      if (upper) line += theme.style('▀', { color: upper, backgroundColor: lower })
      else line += lower ? theme.style('▄', { color: lower }) : ' '
    }
    return line
  })
}

/** Two pixels to a cell. Nothing where there is no colour, or the picture cannot be read. */
export function paintImage(props: ImageProps, theme: Theme): string[] | undefined {
  if (!theme.hasColor) return undefined
  if (!painted.has(props)) {
    const pixels = pixelsOf(props.source)
    painted.set(props, pixels && halfBlocks(pixels, props, theme))
  }
  return painted.get(props)
}
