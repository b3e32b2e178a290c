import { NOTHING } from '../chat/looks.ts'
import type { Transcript, TranscriptRow } from '../chat/transcript.ts'
import type { PaintLines, RowPainter } from './row-painter.ts'
import type { Point } from './selection.ts'

/** One line of one row. A row's first line is the blank one above it, if it has one. */
interface Place {
  readonly row: TranscriptRow
  readonly line: number
}

/**
 * The window on the transcript. It follows the end until the person scrolls back. Only the rows in it are drawn and
 * painted, so a frame costs the same however long the transcript is.
 */
export class TranscriptView {
  /** Where the person has scrolled to. */
  #top: Place | undefined
  #shown: Place[] = []
  #width = 0
  #height = 0

  constructor(
    private readonly transcript: Transcript,
    private readonly painter: RowPainter,
  ) {}

  addPainted(paint: PaintLines): void {
    const row = this.transcript.add(() => NOTHING)
    this.painter.custom.set(row, paint)
  }

  follow(): void {
    this.#top = undefined
  }

  toStart(): void {
    const [row] = this.transcript.rows
    this.#top = row && { row, line: 0 }
  }

  scroll(lines: number): void {
    const from = this.#placeOf(this.#top) ?? this.#placeOf(this.#shown[0])
    if (from) this.#top = this.#walk(from, lines < 0 ? -1 : 1, Math.abs(lines) + 1).at(-1)
  }

  get pageRows(): number {
    return Math.max(1, this.#height - 2)
  }

  /** How many lines are out of sight below. A row that was never in view counts as one. */
  get unread(): number {
    const last = this.#shown.at(-1)
    if (!this.#top || !last) return 0
    const { rows } = this.transcript
    const heights = rows.slice(rows.indexOf(last.row)).map(row => {
      const height = this.painter.heightOf(row) ?? 1
      return height + Number(height > 0 && this.#isSpaced(row))
    })
    return heights.reduce((sum, height) => sum + height, -1 - last.line)
  }

  point({ row, column }: Point): void {
    const place = this.#shown[row]
    if (place) this.painter.point(place.row, { row: place.line - Number(this.#isSpaced(place.row)), column })
  }

  click({ row, column }: Point): void {
    const place = this.#shown[row]
    if (place) this.painter.click(place.row, { row: place.line - Number(this.#isSpaced(place.row)), column })
  }

  paint(width: number, height: number): string[] {
    const { transcript } = this
    this.#width = width
    this.#height = height
    const top = this.#placeOf(this.#top)
    const last = transcript.rows.at(-1)
    const below = top ? this.#walk(top, 1, height + 1) : []
    if (below.length <= height) this.follow()
    if (this.#top) this.#shown = below.slice(0, height)
    else this.#shown = last ? this.#walk({ row: last, line: Infinity }, -1, height).reverse() : []
    // A row that a mod hides has no line, and must stay in view so that the mod can show it again.
    const from = this.#shown.length < height ? 0 : this.#indexOf(this.#shown[0])
    const to = this.#top ? this.#indexOf(below.at(-1)) + 1 : undefined
    transcript.setInView(height > 0 ? transcript.rows.slice(from, to) : [])
    return this.#shown.map(({ row, line }) => this.#linesOf(row)[line] ?? '')
  }

  #indexOf(place: Place | undefined): number {
    return place ? this.transcript.rows.lastIndexOf(place.row) : -1
  }

  /** Unset once its row has left the transcript. */
  #placeOf(place: Place | undefined): Place | undefined {
    return this.#indexOf(place) < 0 ? undefined : place
  }

  /** Up to `count` lines, from this one on, downwards (1) or upwards (-1). */
  #walk(from: Place, step: 1 | -1, count: number): Place[] {
    const { rows } = this.transcript
    const places: Place[] = []
    for (let index = this.#indexOf(from); places.length < count && rows[index]; index += step) {
      const row = rows[index] as TranscriptRow
      const { length } = this.#linesOf(row)
      let line = Math.min(length - 1, row === from.row ? from.line : step > 0 ? 0 : length)
      for (; line >= 0 && line < length && places.length < count; line += step) places.push({ row, line })
    }
    return places
  }

  #isSpaced(row: TranscriptRow): boolean {
    return row.isSpaced && row !== this.transcript.rows[0]
  }

  #linesOf(row: TranscriptRow): readonly string[] {
    this.transcript.bringIntoView(row)
    // A row that waits for its hooks holds a line, or the search for lines would raise every row above it.
    const lines = row.tree ? this.painter.paint(row, this.#width) : ['']
    return lines.length > 0 && this.#isSpaced(row) ? ['', ...lines] : lines
  }
}
