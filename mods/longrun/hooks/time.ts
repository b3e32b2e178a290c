const DATE = /(\d{4})[-/](\d{1,2})[-/](\d{1,2})/
const DAY_FIRST = /(?<![\d/])(\d{1,2})\/(\d{1,2})\/(\d{4})/
const HOUR =
  /^[\sT,·(*`]+(?:[àa]s |at )?(\d{1,2})(?:[:h](\d{2})|h)(?::(\d{2}))?(?:\.\d+)? ?([ap]m\b|Z\b|[+-]\d{2}:?\d{2}\b)?/i

/** The first time in the text. Without an offset it is local, and without an hour it is midnight. */
export function parseTime(typed: string): number | null {
  const text = typed.replace(DAY_FIRST, '$3-$2-$1')
  const date = DATE.exec(text)
  if (!date) return null
  const [whole, year, month, day] = date
  const [, hour = 0, minute = 0, second = 0, suffix = ''] = HOUR.exec(text.slice(date.index + whole.length)) ?? []
  const isOf12 = /m/i.test(suffix)
  const hourOf24 = isOf12 ? (Number(hour) % 12) + (/p/i.test(suffix) ? 12 : 0) : hour
  const zone = isOf12 ? '' : suffix.replace(/(\d{2})(\d{2})/, '$1:$2')
  const two = (part: unknown) => String(part).padStart(2, '0')
  const time = Date.parse(`${year}-${two(month)}-${two(day)}T${[hourOf24, minute, second].map(two).join(':')}${zone}`)
  return Number.isNaN(time) ? null : time
}
