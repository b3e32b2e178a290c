import { define } from './properties.ts'

export interface Virtual {
  /** Milliseconds since the epoch. */
  now(): number
  readonly seed: number
}

/** A counter through MurmurHash3's 32-bit finalizer: evenly spread, and the same on every machine. */
export function seededRandom(seed: number): () => number {
  let counter = seed | 0
  return () => {
    counter = (counter + 0x9e3779b9) | 0
    let bits = Math.imul(counter ^ (counter >>> 16), 0x85ebca6b)
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35)
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32
  }
}

/** Makes every built-in that reads the wall clock read `now` instead. */
export function followClock(now: () => number): void {
  followInDate(now)
  followInIntl(now)
  // The polyfill asks `Date.now`, and reading `Temporal` outright would load it.
  const native = Object.getOwnPropertyDescriptor(globalThis, 'Temporal')?.value
  if (native) followInTemporal(native, now)
}

function followInDate(now: () => number): void {
  define(Date, 'now', now)
  const VirtualDate = new Proxy(Date, {
    apply: RealDate => new RealDate(now()).toString(),
    construct: (RealDate, args, target) => Reflect.construct(RealDate, args.length > 0 ? args : [now()], target),
  })
  define(Date.prototype, 'constructor', VirtualDate)
  define(globalThis, 'Date', VirtualDate)
}

function followInIntl(now: () => number): void {
  const { prototype } = Intl.DateTimeFormat
  const { formatToParts } = prototype
  const boundFormat = Object.getOwnPropertyDescriptor(prototype, 'format')?.get
  Object.defineProperty(prototype, 'format', {
    get() {
      const format = boundFormat?.call(this)
      return (date: unknown = now()) => format(date)
    },
  })
  prototype.formatToParts = function (date = now()) {
    return formatToParts.call(this, date)
  }
}

interface NativeTemporal {
  Now: { timeZoneId(): string }
  Instant: {
    fromEpochMilliseconds(ms: number): {
      toZonedDateTimeISO(zone: string): Record<'toPlainDateTime' | 'toPlainDate' | 'toPlainTime', () => unknown>
    }
  }
}

function followInTemporal({ Now, Instant }: NativeTemporal, now: () => number): void {
  const instant = () => Instant.fromEpochMilliseconds(now())
  const zonedDateTimeISO = (zone = Now.timeZoneId()) => instant().toZonedDateTimeISO(zone)
  Object.assign(Now, {
    instant,
    zonedDateTimeISO,
    plainDateTimeISO: (zone?: string) => zonedDateTimeISO(zone).toPlainDateTime(),
    plainDateISO: (zone?: string) => zonedDateTimeISO(zone).toPlainDate(),
    plainTimeISO: (zone?: string) => zonedDateTimeISO(zone).toPlainTime(),
  })
}
