/** Times, or other numbers, as runs of three numbers: the gap since the run before, the step within it, and how many. */
export type Runs = readonly number[]

/** The times at which one thing happened. A steady timer costs three numbers, however long it runs. */
export class Series {
  /** How often it happened, whether or not each time is kept. */
  count = 0
  readonly runs: number[] = []
  #last = 0

  /** With a `grain`, one time is kept for each stretch of that length, so the series has a fixed greatest size. */
  constructor(private readonly grain: number) {}

  add(exact: number): void {
    const { runs, grain } = this
    const time = grain > 0 ? Math.floor(exact / grain) * grain : exact
    const gap = time - this.#last
    if (this.count++ > 0 && grain > 0 && gap === 0) return
    this.#last = time
    const length = runs.at(-1) ?? 0
    if (length === 1 || gap === runs.at(-2)) {
      runs[runs.length - 2] = gap
      runs[runs.length - 1] = length + 1
    } else {
      runs.push(gap, 0, 1)
    }
  }
}

export function timesOf(runs: Runs): Float64Array {
  let total = 0
  for (let index = 2; index < runs.length; index += 3) total += runs[index] ?? 0
  const times = new Float64Array(total)
  let time = 0
  let filled = 0
  for (let index = 0; index < runs.length; index += 3) {
    const [gap = 0, step = 0, length = 0] = runs.slice(index, index + 3)
    for (let count = 0; count < length; count++) {
      time += count === 0 ? gap : step
      times[filled++] = time
    }
  }
  return times
}

/** The index of the first time that is not before `time`. */
export function firstFrom(times: Float64Array, time: number): number {
  let [low, high] = [0, times.length]
  while (low < high) {
    const middle = (low + high) >>> 1
    if ((times[middle] as number) < time) low = middle + 1
    else high = middle
  }
  return low
}
