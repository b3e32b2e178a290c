import type { Manifest } from '../plugin/manifest.ts'

const HIDDEN = '[hidden]'
/** Anything shorter also occurs by chance, so it is hidden only where it stands as a word. */
const LONG = 8
/** The start of a secret that was cut off with `…` is hidden from this length on. */
const SHORTEST_START = 4
const MAX_DEPTH = 500

/** The name of a variable, a header or a field that holds a credential. */
const CREDENTIAL_NAME =
  /(token|secret|passw(or)?d|passphrase|credentials?|authorization|cookie|(api|access|private|secret)[-_]?key)$/i
const CREDENTIAL_VARIABLE = /_(KEY|PAT|PASS|AUTH|HEADERS|DSN|WEBHOOK(_URL)?)$|SECRET/i

/** Credentials that show by their form. The first group is what comes before one. */
const FORMS = [
  /()\b(?:sk-ant-|sk-proj-|gh[pousr]_|github_pat_|glpat-|xox[abprs]-)[\w-]{8,}/g,
  /(\bBearer |\bauthorization: {0,2}(?:Basic|token) )[\w.~+/=-]{8,}/gi,
  /(:\/\/[^\s/:@]{0,200}:)[^\s/@]{1,500}(?=@)/g,
  /((?:[?&](?:key|sig|signature)|token|secret|password|api[-_]?key)=|api-key: {0,2})[\w.~%+/-]{8,}/gi,
]

const isCredential = (name: unknown, value: unknown): boolean =>
  typeof name === 'string' && typeof value === 'string' && value !== '' && CREDENTIAL_NAME.test(name)

/** How a text is commonly written into JSON, an address or a header. */
const spellingsOf = (text: string): string[] => [
  text,
  text.trim(),
  JSON.stringify(text).slice(1, -1),
  encodeURIComponent(text.toWellFormed()),
  new URLSearchParams({ _: text }).toString().slice(2),
  ...[...text.split(/\r?\n/), Buffer.from(text).toString('base64')].filter(part => part.length >= LONG),
]

function patternOf(secret: string): string {
  const escaped = secret.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')
  return `(?<![a-zA-Z\\d])${escaped}(?![a-zA-Z\\d])`
}

function withoutStartOf(secret: string, text: string, mark: string): string {
  for (let length = Math.min(secret.length - 1, text.length); length >= SHORTEST_START; length--) {
    if (text.endsWith(secret.slice(0, length))) return text.slice(0, -length) + mark
  }
  return text
}

/** What must not reach a log, a trace or a report, since those get pasted into bug reports and kept by CI. */
export class Secrets {
  readonly #given = new Set<string>()
  /** Made on first use: most runs show nothing. Longest first, since one secret may hold another. */
  #spellings: string[] | undefined

  static of(all: readonly Secrets[]): Secrets {
    const joined = new Secrets()
    for (const secrets of all) joined.add([...secrets.#given])
    return joined
  }

  /** A text, a number or a list of them. */
  add(value: unknown): void {
    for (const item of [value].flat()) {
      if (typeof item === 'string' || typeof item === 'number') this.#given.add(String(item))
    }
    this.#spellings = undefined
  }

  addOptions({ userConfig = {} }: Manifest, options: Readonly<Record<string, unknown>>): void {
    for (const [key, spec] of Object.entries(userConfig)) if (spec.sensitive) this.add(options[key] ?? spec.default)
  }

  addVariables(env: Readonly<Record<string, unknown>>): void {
    for (const name of Object.keys(env)) {
      if (!CREDENTIAL_NAME.test(name) && !CREDENTIAL_VARIABLE.test(name)) continue
      // `USE_TOKEN=true` is a switch.
      if (!/^(true|false|yes|no|on|off|.{0,3})$/i.test(String(env[name] ?? ''))) this.add(env[name])
    }
  }

  /** A copy of a text or of plain data, with `[hidden]` in place of each secret. `name` is what it is kept under. */
  hide<T>(value: T, name = ''): T {
    if (isCredential(name, value)) return HIDDEN as T
    return this.#hideIn(value, new Map(), 0) as T
  }

  #hideIn(value: unknown, copies: Map<object, unknown>, depth: number): unknown {
    if (typeof value === 'string') return this.mask(value)
    if (typeof value === 'number') return this.#given.has(String(value)) ? HIDDEN : value
    if (typeof value !== 'object' || value === null) return value
    if (copies.has(value)) return copies.get(value)
    if (depth > MAX_DEPTH) return HIDDEN
    // What a value that holds itself finds there.
    copies.set(value, HIDDEN)
    const copy = this.#copy(value, part => this.#hideIn(part, copies, depth + 1))
    copies.set(value, copy)
    return copy
  }

  #copy(value: object, hide: (part: unknown) => unknown): unknown {
    const hideField = ([key, part]: [unknown, unknown]): [unknown, unknown] => [
      hide(key),
      isCredential(key, part) ? HIDDEN : hide(part),
    ]
    if (Array.isArray(value)) return value.map(hide)
    if (value instanceof Set) return new Set([...value].map(hide))
    if (value instanceof Map) return new Map([...value].map(hideField))
    if (value instanceof Error) return Object.assign(new Error(this.mask(value.message)), { name: value.name })
    const isPlain = Object.prototype.toString.call(value) === '[object Object]'
    return isPlain ? Object.fromEntries(Object.entries(value).map(hideField)) : value
  }

  /** A text with `mark` in place of each secret. */
  mask(text: string, mark = HIDDEN): string {
    this.#spellings ??= [...new Set([...this.#given].flatMap(spellingsOf))]
      .filter(spelling => spelling.trim() !== '')
      .sort((one, other) => other.length - one.length)
    let rest = text
    for (const secret of this.#spellings) {
      if (rest.includes(secret))
        rest = rest.replaceAll(secret.length < LONG ? new RegExp(patternOf(secret), 'g') : secret, mark)
      if (secret.length >= LONG && rest.includes('…'))
        rest = rest.replace(/([^…]*)(…|$)/g, (all, head, cut) => (cut ? withoutStartOf(secret, head, mark) + cut : all))
    }
    return FORMS.reduce((shown, form) => shown.replace(form, `$1${mark}`), rest)
  }
}
