import { Scroller } from './frame.ts'

/** Paints itself at any width, so that a resize lays the past out again. */
export type TranscriptRow = (width: number) => string[]

export interface TranscriptEntry {
  row: TranscriptRow
  /** A blank line sets it off from the entry above. */
  readonly isSpaced: boolean
  readonly isNote?: boolean
  painted?: { readonly width: number; readonly lines: string[] }
}

const MOST_ENTRIES = 1_000

/** What has been said, newest last. The view follows the end until the person scrolls back. */
export class Transcript {
  readonly #scroller = new Scroller()
  #entries: TranscriptEntry[] = []
  #isFollowing = true

  get last(): TranscriptEntry | undefined {
    return this.#entries.at(-1)
  }

  /** Notes that follow one another stand close. */
  add(row: TranscriptRow, { isNote = false } = {}): TranscriptEntry {
    const entry = { row, isNote, isSpaced: !(isNote && this.last?.isNote) }
    this.#entries.splice(0, this.#entries.push(entry) - MOST_ENTRIES)
    return entry
  }

  /** Adds what belongs to an entry, such as a command's output, right under it. */
  attach(row: TranscriptRow, to = this.last): void {
    const index = to ? this.#entries.lastIndexOf(to) : -1
    this.#entries.splice(index < 0 ? this.#entries.length : index + 1, 0, { row, isSpaced: false })
  }

  replace(entry: TranscriptEntry, row: TranscriptRow): void {
    entry.row = row
    entry.painted = undefined
  }

  /** Has every entry paint itself again. */
  invalidate(): void {
    for (const entry of this.#entries) entry.painted = undefined
  }

  clear(): void {
    this.#entries = []
    this.follow()
  }

  follow(): void {
    this.#isFollowing = true
  }

  scroll(rows: number): void {
    const scroller = this.#scroller
    scroller.by(rows)
    this.#isFollowing = scroller.top + scroller.height >= scroller.total
  }

  get pageRows(): number {
    return Math.max(1, this.#scroller.height - 2)
  }

  /** How many lines are out of sight below. */
  get unread(): number {
    const { top, height, total } = this.#scroller
    return total - top - height
  }

  paint(width: number, height: number): string[] {
    const lines = this.#entries.flatMap((entry, index) => {
      if (entry.painted?.width !== width) entry.painted = { width, lines: entry.row(width) }
      const isSpaced = index > 0 && entry.isSpaced
      return isSpaced && entry.painted.lines.length > 0 ? ['', ...entry.painted.lines] : entry.painted.lines
    })
    if (this.#isFollowing) this.#scroller.top = lines.length
    return this.#scroller.view(lines, height)
  }
}
