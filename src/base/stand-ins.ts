// Stand-ins for two of Node's functions whose modules take a twentieth of a short run to load.

const { hrtime } = process
const [firstSecond] = hrtime()

/** As `performance.now()`. */
export function elapsedMs(): number {
  const time = hrtime()
  return (time[0] - firstSecond) * 1000 + time[1] / 1e6
}

const hex = (digits: number): string =>
  Math.floor(Math.random() * 16 ** digits)
    .toString(16)
    .padStart(digits, '0')

/** As `crypto.randomUUID()`, for ids that are no secret. */
export const randomUUID = (): string => `${hex(8)}-${hex(4)}-4${hex(3)}-8${hex(3)}-${hex(12)}`
