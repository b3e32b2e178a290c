import type { Fields } from '../../api/methods.ts'
import { TIERS } from '../../api/patterns.ts'
import { DEFAULT_TIMEOUT_MS, type DeclaredTest, type PluginTier } from '../protocol.ts'
import { isObject } from './equality.ts'
import { format } from './format.ts'

export interface TestOptions {
  readonly plugins?: readonly { name: string; tier?: PluginTier; register: unknown }[]
  readonly timeoutMs?: number
  readonly options?: Fields
}

type Body = (...args: unknown[]) => unknown

export interface Test extends DeclaredTest {
  readonly options: TestOptions
  readonly body: Body
}

type Defaults = Pick<Test, 'mode' | 'timeoutMs'>

export function checkTier(tier: unknown): PluginTier {
  const tiers: unknown[] = TIERS.filter(name => name !== 'core')
  if (!tiers.includes(tier)) throw new TypeError(`${format(tier)} is not a tier: write one of ${tiers.join(', ')}`)
  return tier as PluginTier
}

function partsOf(name: unknown, rest: unknown[]): [TestOptions, Body] {
  const [options, body] = rest.length > 1 ? rest : [{}, rest[0]]
  if (typeof name !== 'string' || !isObject(options) || typeof body !== 'function') {
    throw new TypeError('write test(name, body) or test(name, options, body)')
  }
  return [options, body as Body]
}

/** Fills `%s` and its kin from a row's values in order, `%#` with its place, and `$name` from its fields. */
function titleFor(template: string, values: unknown[], place: number): string {
  const plain = (value: unknown): string => (typeof value === 'string' ? value : format(value))
  const [fields] = values
  let used = 0
  return template.replace(/%([sdifjo#%])|\$(\w+)/g, (whole, code?: string, field?: string) => {
    if (field) return isObject(fields) && field in fields ? plain(fields[field]) : whole
    if (code === '%') return code
    if (code === '#') return String(place)
    return used < values.length ? (code === 'j' ? JSON.stringify : plain)(values[used++]) : whole
  })
}

/** What a file declares while it loads. */
export class Suite {
  readonly tests: Test[] = []
  /** Bodies of groups that turned out to be async. */
  readonly unfinished: unknown[] = []
  tier: PluginTier | undefined
  isClosed = false
  readonly #groups: string[] = []

  constructor(private readonly site: () => string | undefined) {}

  add(defaults: Defaults, name: string, ...rest: unknown[]): void {
    this.#refuseLate('test')
    const [options, body] = partsOf(name, rest)
    const { mode } = defaults
    const { timeoutMs = defaults.timeoutMs } = options
    if (typeof timeoutMs !== 'number' || !(timeoutMs > 0)) {
      throw new TypeError(`timeoutMs takes a number above 0, not ${format(timeoutMs)}`)
    }
    if (options.options !== undefined && !isObject(options.options)) {
      throw new TypeError(`options takes an object of the mod's option values, not ${format(options.options)}`)
    }
    const title = [...this.#groups, name].join(' > ')
    const stallMs = options.timeoutMs ?? DEFAULT_TIMEOUT_MS
    this.tests.push({ title, mode, timeoutMs, stallMs, site: this.site(), options, body })
  }

  addEach(defaults: Defaults, rows: readonly unknown[], name: string, ...rest: unknown[]): void {
    if (!Array.isArray(rows) || rows.length === 0) throw new TypeError('test.each takes a list of at least one row')
    const [options, body] = partsOf(name, rest)
    rows.forEach((row, place) => {
      const values: unknown[] = Array.isArray(row) ? row : [row]
      this.add(defaults, titleFor(name, values, place), options, (...kit: unknown[]) => body(...values, ...kit))
    })
  }

  group(name: string, body: () => unknown): void {
    this.#refuseLate('describe')
    if (typeof name !== 'string' || typeof body !== 'function') throw new TypeError('write describe(name, body)')
    this.#groups.push(name)
    try {
      this.unfinished.push(body())
    } finally {
      this.#groups.pop()
    }
  }

  setTier(tier: unknown): void {
    this.#refuseLate('tier')
    if (this.tier) throw new TypeError('tier() is called once, for the whole file')
    this.tier = checkTier(tier)
  }

  #refuseLate(name: string): void {
    if (this.isClosed) throw new TypeError(`${name}() is called while the file loads, not inside a test`)
  }
}
