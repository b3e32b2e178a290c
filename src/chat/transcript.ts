import { noteLook } from './looks.ts'
import { ChatRow, type Content, type RowHost } from './row.ts'

const MOST_ROWS = 1_000

export class TranscriptRow extends ChatRow {
  /** A blank line sets it off from the row above. */
  isSpaced = true
  isNote = false
}

/** What has been said, newest last. */
export class Transcript {
  rows: TranscriptRow[] = []
  #inView = new Set<TranscriptRow>()
  #lastNote: { readonly row: TranscriptRow; readonly text: string; count: number } | undefined

  /** The last `followed` rows are in view. With none, the front end says which are. */
  constructor(
    private readonly host: RowHost,
    private readonly followed: number,
  ) {}

  /** Notes that follow one another stand close. */
  add(content: Content, { isNote = false } = {}): TranscriptRow {
    const row = this.#insert(content, this.rows.length)
    return Object.assign(row, { isNote, isSpaced: !(isNote && this.rows.at(-2)?.isNote) })
  }

  /** Adds what belongs to a row, such as a command's output, right under it. */
  attach(content: Content, to = this.rows.at(-1)): TranscriptRow {
    const index = to ? this.rows.lastIndexOf(to) : -1
    return Object.assign(this.#insert(content, index < 0 ? this.rows.length : index + 1), { isSpaced: false })
  }

  /** A line that repeats is counted, so that a tick's log does not bury the transcript. */
  note(text: string): void {
    const last = this.#lastNote
    if (last?.text === text && last.row === this.rows.at(-1)) {
      last.count++
      last.row.update(() => noteLook(`${text} (${last.count} times)`))
    } else this.#lastNote = { row: this.add(() => noteLook(text), { isNote: true }), text, count: 1 }
  }

  clear(): void {
    this.rows = []
    this.setInView([])
  }

  /** From now on, its hooks draw it. */
  bringIntoView(row: TranscriptRow): void {
    if (this.#inView.has(row)) return
    this.#inView.add(row)
    row.show()
  }

  /** No hook draws the others until they are back. */
  setInView(rows: readonly TranscriptRow[]): void {
    const kept = new Set(rows)
    for (const row of this.#inView) if (!kept.has(row)) this.#takeOutOfView(row)
    for (const row of rows) this.bringIntoView(row)
  }

  showAgain(): void {
    for (const row of this.#inView) row.show()
  }

  #takeOutOfView(row: TranscriptRow): void {
    this.#inView.delete(row)
    row.hide()
  }

  #insert(content: Content, index: number): TranscriptRow {
    const row = new TranscriptRow(this.host, content)
    this.rows.splice(index, 0, row)
    if (this.rows.length > MOST_ROWS) this.#takeOutOfView(this.rows.shift() as TranscriptRow)
    if (this.followed === 0) return row
    this.bringIntoView(row)
    const [oldest] = this.#inView
    if (oldest && this.#inView.size > this.followed) this.#scrollOff(oldest)
    return row
  }

  /** Its hooks still see its last props, however fast the rows came. */
  #scrollOff(row: TranscriptRow): void {
    const hide = (): void => void (this.#inView.has(row) || row.hide())
    this.#inView.delete(row)
    if (row.drawing) row.drawing.settled().listen(hide, hide)
    else hide()
  }
}
