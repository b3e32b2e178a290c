import { ENGINE_EVENTS, EVENT_NAMES } from '../../api/events.ts'
import { type Fields, NOUNS, nounOf } from '../../api/methods.ts'
import { isExactName, isStreamingEvent } from '../../api/patterns.ts'
import type { Runtime } from '../../realm/protocol.ts'
import type { Cast, Passage, PluginTier } from '../protocol.ts'
import { checkTier, type TestOptions } from './declare.ts'
import { isObject } from './equality.ts'

interface Hook {
  readonly pattern: string
  readonly rest: unknown[]
  handler?: unknown
}

interface Next {
  (e: Fields): Promise<unknown>
  readonly origin: { readonly plugin: string }
}

/** The engine raises these only on its way to something else, so a test has no call for them. */
const INDIRECT = /^(engine|plugin)\.|^ui\.(resolve|fault|key|message|pointer)$|^classic\.PreToolUse$/
const RAISED = Object.keys(ENGINE_EVENTS).filter(event => !INDIRECT.test(event))
const KNOWN_NOUNS = new Set([...NOUNS, ...EVENT_NAMES.map(nounOf)])

function faultIn({ pattern, rest }: Hook, earlier: readonly Hook[]): string | undefined {
  if (rest.length < 2 && earlier.some(hook => hook.pattern === pattern && hook.rest.length < 2)) {
    return `on('${pattern}') is registered twice: give one a matcher (a mock hooks its events too)`
  }
  if (isStreamingEvent(pattern) && Object(rest.at(-1))[Symbol.toStringTag] !== 'AsyncGeneratorFunction') {
    return `on('${pattern}') takes an async generator: write async function* ($, e, next) { ... }`
  }
  // A noun that we do not know may be one that a plugin adds.
  const isMisspelt = isExactName(pattern) && KNOWN_NOUNS.has(nounOf(pattern)) && !EVENT_NAMES.includes(pattern)
  return isMisspelt ? `"${pattern}" is not an event` : undefined
}

/** The `$` and `on` of one test. */
export class Engine {
  hasEnded = false
  readonly #hooks: Hook[] = []
  readonly #cast: Omit<Cast, 'patterns'>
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
    this.#cast = { tier, options, inline }
  }

  readonly on = (pattern: string, ...rest: unknown[]): object => {
    if (this.#loading) throw new Error(`on('${pattern}') came too late: hook before the test's first call on $`)
    if (typeof pattern !== 'string' || typeof rest.at(-1) !== 'function') {
      throw new TypeError('write on(event, hook) or on(event, matcher, hook)')
    }
    const hook: Hook = { pattern, rest }
    this.#hooks.push(hook)
    return { catch: (handler: unknown) => void Object.assign(hook, { handler }) }
  }

  buildDollar(): Fields {
    const dollar: Record<string, Fields> = {}
    for (const event of RAISED) {
      const [noun = '', method = ''] = event.split('.')
      dollar[noun] ??= {}
      dollar[noun][method] = isStreamingEvent(event)
        ? (e: unknown) => this.runtime.askStream('kit.raise', this.#request(event, e))
        : async (e: unknown) => await this.runtime.ask('kit.raise', this.#request(event, e))
    }
    return dollar
  }

  #request(event: string, e: unknown): object {
    if (!isObject(e)) throw new TypeError(`in a test, $.${event} takes the whole input of its event`)
    // The runner holds the event until the plugins are in, and rejects it if they do not load.
    void this.#load()
    return { event, e }
  }

  #load(): Promise<unknown> {
    if (this.hasEnded) throw new Error('this test has ended: await its calls on $')
    if (!this.#loading) {
      this.#loading = this.#seatHooks().then(refusal => this.runtime.ask('kit.load', { refusal }))
      this.#loading.catch(() => {})
    }
    return this.#loading
  }

  /** Gives the reason why the test's hooks or plugins cannot load, if there is one. */
  async #seatHooks(): Promise<string | undefined> {
    const { runtime } = this
    const hooks = this.#hooks
    try {
      const isGated = await runtime.ask('kit.cast', { ...this.#cast, patterns: hooks.map(hook => hook.pattern) })
      if (isGated) runtime.on('tool.call', this.#gate)
      for (const [index, hook] of hooks.entries()) {
        const fault = faultIn(hook, hooks.slice(0, index))
        if (fault) return `the test's hooks did not load: ${fault}`
        const registration = runtime.on(hook.pattern, ...hook.rest)
        if (hook.handler) registration.catch(hook.handler)
      }
      return undefined
    } catch (error) {
      return (error as Error).message
    }
  }

  /** As the test's outermost hook, it stands where a session checks a tool call: beneath every plugin. */
  readonly #gate = async (_: unknown, e: Fields, next: Next): Promise<unknown> => {
    const passage = (await this.runtime.ask('kit.gate', { e, caller: next.origin.plugin })) as Passage
    return 'result' in passage ? passage.result : next(passage.e)
  }
}
