import { DAY, HOUR, MINUTE, SECOND } from '../../../base/units.ts'
import type { PageData } from '../data.ts'
import type { TimeRange } from './view.ts'

const STEPS = [
  ...[5, 10, 20, 50, 100, 200, 500],
  ...[1, 2, 5, 10, 15, 30].flatMap(count => [count * SECOND, count * MINUTE]),
  ...[1, 2, 3, 6, 12].map(count => count * HOUR),
  ...[1, 2, 7, 14, 30, 90].map(count => count * DAY),
].sort((a, b) => a - b)

const PIXELS_PER_LABEL = 90

/** Tells times as the simulated clock showed them, whatever the reader's own zone. */
export class Axis {
  readonly #formats: Record<'day' | 'minute' | 'second' | 'ms' | 'whole', Intl.DateTimeFormat>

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
    for (let time = Math.ceil(view.from / step) * step; time <= view.from + view.span; time += step) {
      const text = format.format(this.data.from + time)
      labels.push({ time, text: text === '00:00' ? day.format(this.data.from + time) : text })
    }
    return labels
  }
}
