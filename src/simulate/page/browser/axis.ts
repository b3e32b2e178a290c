import { DAY, HOUR, MINUTE, SECOND } from '../../../base/units.ts'
import type { PageData } from '../data.ts'
import type { TimeRange } from './view.ts'

const STEPS = [
  ...[5, 10, 20, 50, 100, 200, 500],
  ...[1, 2, 5, 10, 15, 30].flatMap(count => [count * SECOND, count * MINUTE]),
  ...[1, 2, 3, 6, 12].map(count => count * HOUR),
  ...[1, 2, 7, 14, 30, 90].map(count => count * DAY),
].sort((a, b) => a - b)

const PIXELS_PER_LABEL = 70

/** 5 January 1970, so that weeks begin on a Monday. */
const MONDAY = 4 * DAY

/** Tells times as the simulated clock showed them, whatever the reader's own zone. */
export class Axis {
  readonly #formats: Record<'day' | 'minute' | 'second' | 'ms' | 'whole' | 'zone', Intl.DateTimeFormat>

  constructor(private readonly data: PageData) {
    const format = (options: Intl.DateTimeFormatOptions) =>
      new Intl.DateTimeFormat('en-GB', { timeZone: data.tz, ...options })
    const day = { weekday: 'short', day: 'numeric', month: 'short' } as const
    const minute = { hour: '2-digit', minute: '2-digit' } as const
    const second = { ...minute, second: '2-digit' } as const
    this.#formats = {
      day: format(day),
      minute: format(minute),
      second: format(second),
      ms: format({ ...second, fractionalSecondDigits: 3 }),
      whole: format({ ...day, ...second }),
      zone: format({ timeZoneName: 'longOffset' }),
    }
  }

  tell(time: number): string {
    return this.#formats.whole.format(this.data.from + time)
  }

  labels(view: TimeRange): { time: number; text: string }[] {
    const step = STEPS.find(ms => (ms / view.span) * view.width >= PIXELS_PER_LABEL) ?? view.span
    const { day, minute, second, ms } = this.#formats
    const format = step >= DAY ? day : step >= MINUTE ? minute : step >= SECOND ? second : ms
    const labels = []
    const end = view.from + view.span
    for (let time = this.#after(Math.ceil(view.from) - 1, step); time <= end; time = this.#after(time, step)) {
      const isMidnight = this.#past(time, DAY) === 0
      labels.push({ time, text: (isMidnight ? day : format).format(this.data.from + time) })
    }
    return labels
  }

  /** How far the simulated clock is ahead of UTC. */
  #offsetAt(time: number): number {
    const name = this.#formats.zone.format(this.data.from + time)
    const [, sign, hours = 0, minutes = 0] = /GMT(\D)(\d+):(\d+)/.exec(name) ?? []
    return (sign === '+' ? 1 : -1) * (Number(hours) * HOUR + Number(minutes) * MINUTE)
  }

  /** How long ago that clock showed a multiple of `step`. */
  #past(time: number, step: number): number {
    const shown = this.data.from + time + this.#offsetAt(time) - MONDAY
    return ((shown % step) + step) % step
  }

  /** When it next shows one. The clocks may change on the way. */
  #after(time: number, step: number): number {
    const next = time + step - this.#past(time, step)
    const corrected = next - this.#offsetAt(next) + this.#offsetAt(time)
    return step > HOUR && corrected > time && this.#past(corrected, step) === 0 ? corrected : next
  }
}
