import type { CallHost } from './host.ts'

type Pair = [name: string, value: string]
type Parts = Record<'href' | 'origin' | (typeof SETTABLE)[number], string>

const SETTABLE = ['protocol', 'username', 'password', 'host', 'hostname', 'port', 'pathname', 'search', 'hash'] as const

/** The objects live in the realm; Node's parser does the parsing. */
export function urlGlobals(callHost: CallHost) {
  const parseQuery = (query: string): Pair[] => JSON.parse(callHost('parseQuery', query))
  /** Makes `params` the view of a URL's query. */
  let attach: (params: URLSearchParams, query: string, onChange: (query: string) => void) => void

  class URLSearchParams {
    #pairs: Pair[]
    #onChange?: (query: string) => void

    static {
      attach = (params, query, onChange) => {
        params.#pairs = parseQuery(query)
        params.#onChange = onChange
      }
    }

    constructor(init: string | Record<string, string> | Iterable<string[]> = '') {
      if (typeof init !== 'object' || init === null) this.#pairs = parseQuery(`${init ?? ''}`)
      else {
        this.#pairs = Array.from(Symbol.iterator in init ? init : Object.entries(init), (pair): Pair => {
          if (pair.length !== 2) throw new TypeError('Each entry of URLSearchParams is a [name, value] pair')
          return [`${pair[0]}`, `${pair[1]}`]
        })
      }
    }

    #replace(pairs: Pair[]): void {
      this.#pairs = pairs
      this.#onChange?.(this.toString())
    }

    get size(): number {
      return this.#pairs.length
    }

    get(name: string): string | null {
      return this.getAll(name)[0] ?? null
    }

    getAll(name: string): string[] {
      return this.#pairs.filter(matching(name)).map(([, value]) => value)
    }

    has(name: string, value?: string): boolean {
      return this.#pairs.some(matching(name, value))
    }

    append(name: string, value: string): void {
      this.#pairs.push([`${name}`, `${value}`])
      this.#replace(this.#pairs)
    }

    delete(name: string, value?: string): void {
      const matches = matching(name, value)
      this.#replace(this.#pairs.filter(pair => !matches(pair)))
    }

    set(name: string, value: string): void {
      const first = this.#pairs.findIndex(matching(name))
      const others = this.#pairs.filter(pair => pair[0] !== `${name}`)
      this.#replace(others.toSpliced(first < 0 ? others.length : first, 0, [`${name}`, `${value}`]))
    }

    sort(): void {
      this.#replace(this.#pairs.toSorted(([a], [b]) => Number(a > b) - Number(a < b)))
    }

    forEach(visit: (value: string, name: string, params: this) => void, thisArg?: unknown): void {
      for (const [name, value] of this) visit.call(thisArg, value, name, this)
    }

    *entries(): Generator<Pair> {
      for (let index = 0; index < this.#pairs.length; index++) yield [...(this.#pairs[index] as Pair)]
    }

    *keys(): Generator<string> {
      for (const [name] of this) yield name
    }

    *values(): Generator<string> {
      for (const [, value] of this) yield value
    }

    [Symbol.iterator](): Generator<Pair> {
      return this.entries()
    }

    toString(): string {
      return callHost('formatQuery', JSON.stringify(this.#pairs))
    }
  }

  const parse = (input: unknown, base?: unknown) =>
    callHost('parseUrl', `${input}`, base === undefined ? base : `${base}`)

  function partsOf(input: unknown, base?: unknown): Parts {
    const parts = parse(input, base)
    if (parts === undefined) throw new TypeError(`Invalid URL: ${input}`)
    return JSON.parse(parts)
  }

  class URL {
    #parts: Parts
    #params?: URLSearchParams

    static {
      for (const part of SETTABLE) {
        Object.defineProperty(URL.prototype, part, {
          get(this: URL) {
            return this.#parts[part]
          },
          set(this: URL, value: string) {
            this.#change(part, `${value}`)
            if (part === 'search') this.#attachParams()
          },
        })
      }
    }

    static canParse(input: string, base?: string): boolean {
      return parse(input, base) !== undefined
    }

    static parse(input: string, base?: string): URL | null {
      return URL.canParse(input, base) ? new URL(input, base) : null
    }

    constructor(input: string, base?: string) {
      this.#parts = partsOf(input, base)
    }

    #change(part: string, value: string): void {
      this.#parts = JSON.parse(callHost('changeUrl', this.#parts.href, part, value))
    }

    #attachParams(): void {
      if (this.#params) attach(this.#params, this.#parts.search, query => this.#change('search', query))
    }

    get href(): string {
      return this.#parts.href
    }

    set href(input: string) {
      this.#parts = partsOf(input)
      this.#attachParams()
    }

    get origin(): string {
      return this.#parts.origin
    }

    get searchParams(): URLSearchParams {
      if (this.#params) return this.#params
      this.#params = new URLSearchParams()
      this.#attachParams()
      return this.#params
    }

    toString(): string {
      return this.href
    }

    toJSON(): string {
      return this.href
    }
  }

  return { URL, URLSearchParams }
}

const matching =
  (name: string, value?: string) =>
  (pair: Pair): boolean =>
    pair[0] === `${name}` && (value === undefined || pair[1] === `${value}`)
