import { EVENT_NAMES, RAISED_IN_TESTS } from '../../api/guest-data.ts'
import type { Fields } from '../../api/methods.ts'
import { isExactName, isStreamingEvent } from '../../api/patterns.ts'
import { entry } from '../../base/maps.ts'
import { promiseOf } from '../../realm/guest/promise-of.ts'
import type { Runtime } from '../../realm/protocol.ts'
import { ENDED, type PluginTier, type TestPlugins } from '../protocol.ts'
import { checkTier, type TestOptions } from './declare.ts'
import { isObject } from './equality.ts'
import { kitUi } from './ui.ts'

const RAISED_BY_NOUN = new Map<string, string[]>()
for (const event of RAISED_IN_TESTS) entry(RAISED_BY_NOUN, event.slice(0, event.indexOf('.')), () => []).push(event)

function checkShape(pattern: string, rest: readonly unknown[], unmatched: ReadonlySet<string>): string | undefined {
  if (rest.length < 2 && unmatched.has(pattern)) {
    return `on('${pattern}') is registered twice: give one a matcher (a mock hooks its events too)`
  }
  if (isStreamingEvent(pattern) && Object(rest.at(-1))[Symbol.toStringTag] !== 'AsyncGeneratorFunction') {
    return `on('${pattern}') takes an async generator: write async function* ($, e, next) { ... }`
  }
  // A noun that we do not know may be one that a plugin adds.
  if (!isExactName(pattern) || EVENT_NAMES.includes(pattern)) return undefined
  const noun = pattern.slice(0, pattern.indexOf('.') + 1)
  return noun && EVENT_NAMES.some(event => event.startsWith(noun)) ? `"${pattern}" is not an event` : undefined
}

/** The `$` and `on` of one test. */
export class Engine {
  hasEnded = false
  readonly #testPlugins: Omit<TestPlugins, 'refusal'>
  /** The events that are hooked without a matcher. */
  readonly #unmatched = new Set<string>()
  #fault: string | undefined
  #loading: Promise<unknown> | undefined

  constructor(
    private readonly runtime: Runtime,
    tier: PluginTier,
    { plugins = [], options }: TestOptions,
  ) {
    const inline = plugins.map(({ name, tier = 'user', register }) => {
      if (typeof name !== 'string' || typeof register !== 'function') {
        throw new TypeError('write an inline plugin as { name, register(on) { ... } }')
      }
      return { name, tier: checkTier(tier), source: String(register) }
    })
    this.#testPlugins = { tier, options, inline }
    runtime.on('tool.call', runtime.own(this.#gate))
  }

  readonly on = (pattern: string, ...rest: unknown[]): object => {
    if (this.#loading) throw new Error(`on('${pattern}') came too late: hook before the test's first call on $`)
    if (this.hasEnded) throw new Error(ENDED)
    const registration = this.runtime.on(pattern, ...rest)
    this.#fault ??= checkShape(pattern, rest, this.#unmatched)
    if (rest.length < 2) this.#unmatched.add(pattern)
    return registration
  }

  /** A noun is built when it is first read, since a test uses few. */
  buildDollar(): Fields {
    const dollar: Fields = {}
    for (const noun of RAISED_BY_NOUN.keys()) {
      let built: Fields | undefined
      const get = (): Fields => {
        built ??= this.#buildNoun(noun)
        return built
      }
      Object.defineProperty(dollar, noun, { get, enumerable: true })
    }
    return dollar
  }

  #buildNoun(noun: string): Fields {
    const methods: Fields = noun === 'ui' ? kitUi({ ask: this.#askLoaded }) : {}
    for (const event of RAISED_BY_NOUN.get(noun) ?? []) {
      methods[event.slice(noun.length + 1)] ??= isStreamingEvent(event)
        ? (e: unknown) => this.#stream(event, e)
        : (e: unknown) => promiseOf(() => this.runtime.ask('kit.raise', this.#request(event, e)))
    }
    return methods
  }

  /** Unlike a plugin's stream, it starts when it is first read and has no `result`. */
  async *#stream(event: string, e: unknown): AsyncGenerator<unknown, unknown> {
    return yield* this.runtime.askStream('kit.raise', this.#request(event, e))
  }

  readonly #askLoaded = async (service: string, args?: unknown): Promise<unknown> => {
    await this.#load()
    return await this.runtime.ask(service, args)
  }

  #request(event: string, e: unknown = event.startsWith('classic.') ? {} : undefined): object {
    if (!isObject(e)) throw new TypeError(`in a test, $.${event} takes the whole input of its event`)
    // The runner holds the event until the plugins are in, and rejects it if they do not load.
    void this.#load()
    return { event, e }
  }

  #load(): Promise<unknown> {
    if (this.hasEnded) throw new Error(ENDED)
    if (!this.#loading) {
      const refusal = this.#fault && `the test's hooks did not load: ${this.#fault}`
      this.#loading = this.runtime.ask('kit.load', { ...this.#testPlugins, refusal } satisfies TestPlugins)
      this.#loading.catch(() => {})
    }
    return this.#loading
  }

  /** As the test's outermost hook, it stands where a session checks a tool call: beneath every plugin. */
  readonly #gate = async (_: unknown, e: Fields, next: (e: Fields) => Promise<unknown>): Promise<unknown> => {
    let answer: Promise<unknown> | undefined
    const beneath = this.runtime.expose((passed: Fields) => {
      answer = next(passed)
      return answer
    })
    try {
      return await this.runtime.ask('kit.gate', { e, beneath })
    } catch (error) {
      // Where the rejection is that of `next`, it goes on as such, and is no failure of this hook.
      await answer
      throw error
    } finally {
      this.runtime.release(beneath)
    }
  }
}
