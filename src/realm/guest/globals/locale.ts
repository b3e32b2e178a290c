import { define } from './properties.ts'

type Method = (...args: unknown[]) => unknown

const LOCALE = 'en-US'
const FORMATTERS =
  'Collator DateTimeFormat DisplayNames ListFormat NumberFormat PluralRules RelativeTimeFormat Segmenter'

/** Each owner, the names of its methods that take locales, and the place of that argument. */
const takingLocales = (): [object, string, number][] => [
  [Intl, FORMATTERS, 0],
  [Date.prototype, 'toLocaleString toLocaleDateString toLocaleTimeString', 0],
  [Number.prototype, 'toLocaleString', 0],
  [BigInt.prototype, 'toLocaleString', 0],
  [String.prototype, 'toLocaleLowerCase toLocaleUpperCase', 0],
  [String.prototype, 'localeCompare', 1],
]

/** Where a mod names no locale, it gets the same one on every machine. Node cannot change its own once it has started. */
export function fixLocale(): void {
  for (const [owner, names, at] of takingLocales()) {
    const filled = (args: unknown[]): unknown[] => {
      if (args[at] === undefined || (Array.isArray(args[at]) && args[at].length === 0) || args[at] === 'default')
        args[at] = LOCALE
      return args
    }
    for (const name of names.split(' ')) {
      const real = (owner as Record<string, Method>)[name] as Method
      const fixed = new Proxy(real, {
        apply: (_, self, args) => Reflect.apply(real, self, filled(args)),
        construct: (_, args, target) => Reflect.construct(real, filled(args), target),
      })
      if (owner === Intl) define(real.prototype, 'constructor', fixed)
      define(owner, name, fixed)
    }
  }
}
