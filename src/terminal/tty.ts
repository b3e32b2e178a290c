import { hearInput, type Input } from './input.ts'

const CSI = '\x1b['
/** The alternate screen, bracketed paste, and the mouse's buttons, drags and moves in the SGR encoding. */
const MODES_ON = [1049, 2004, 1002, 1003, 1006]
/** The cursor, and wrapping: a line that a terminal measures wider than we do must not push the others down. */
const MODES_OFF = [25, 7]

const setModes = (modes: number[], isOn: boolean): string =>
  modes.map(mode => `${CSI}?${mode}${isOn ? 'h' : 'l'}`).join('')

/** The whole window, taken over until `close` or the end of the process. */
export class Tty {
  #shown: readonly string[] = []
  readonly #stopHearing: () => void
  #isOpen = true

  constructor(
    onInput: (input: Input) => void,
    private readonly onResize: () => void,
  ) {
    process.once('exit', this.close)
    process.stdin.setRawMode(true)
    process.stdout.on('resize', this.refresh)
    process.stdout.write(setModes(MODES_ON, true) + setModes(MODES_OFF, false))
    this.#stopHearing = hearInput(process.stdin, onInput)
  }

  get columns(): number {
    return process.stdout.columns || 80
  }

  get rows(): number {
    return process.stdout.rows || 24
  }

  /** Writes the lines that differ from those on show. */
  draw(lines: readonly string[]): void {
    if (!this.#isOpen) return
    const changes = lines.map((line, row) =>
      line === this.#shown[row] ? '' : `${CSI}${row + 1}H${CSI}0m${CSI}2K${line}`,
    )
    this.#shown = lines
    const output = changes.join('')
    // Between these two marks a terminal holds back its painting, so that a frame appears at once.
    if (output) process.stdout.write(`${CSI}?2026h${output}${CSI}?2026l`)
  }

  /** Forgets what is on show, so that the next frame is written whole. */
  readonly refresh = (): void => {
    this.#shown = []
    this.onResize()
  }

  ring(): void {
    process.stdout.write('\x07')
  }

  copy(text: string): void {
    process.stdout.write(`\x1b]52;c;${Buffer.from(text).toString('base64')}\x07`)
  }

  readonly close = (): void => {
    if (!this.#isOpen) return
    this.#isOpen = false
    this.#stopHearing()
    process.off('exit', this.close)
    process.stdout.off('resize', this.refresh)
    // After a hang-up there is no terminal left to restore, and both streams report that as an error.
    for (const stream of [process.stdin, process.stdout]) stream.on('error', () => {})
    process.stdout.write(`${CSI}0m${setModes(MODES_OFF, true)}${setModes(MODES_ON.toReversed(), false)}`)
    process.stdin.setRawMode(false)
  }
}
