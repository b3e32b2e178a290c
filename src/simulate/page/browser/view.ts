/** The shortest stretch that can fill the width. */
const MIN_SPAN = 20

/** The stretch of the run that is on screen. */
export class TimeRange {
  from = 0
  span: number
  width = 1

  constructor(private readonly duration: number) {
    this.span = duration
  }

  /** A margin at each end keeps the first and the last dot whole. */
  static readonly MARGIN = 10

  get #msPerPixel(): number {
    return this.span / Math.max(this.width - 2 * TimeRange.MARGIN, 1)
  }

  xOf(time: number): number {
    return TimeRange.MARGIN + (time - this.from) / this.#msPerPixel
  }

  timeAt(x: number): number {
    return this.from + (x - TimeRange.MARGIN) * this.#msPerPixel
  }

  /** `anchor` stays where it is on screen. */
  zoom(factor: number, anchor: number): void {
    const span = Math.min(Math.max(this.span / factor, MIN_SPAN), this.duration)
    const from = anchor - ((anchor - this.from) * span) / this.span
    this.span = span
    this.moveTo(from)
  }

  pan(pixels: number): void {
    this.moveTo(this.from + pixels * this.#msPerPixel)
  }

  moveTo(from: number): void {
    this.from = Math.min(Math.max(from, 0), this.duration - this.span)
  }

  has(time: number): boolean {
    return time >= this.from && time <= this.from + this.span
  }
}
