import type { Fields } from '../../api/methods.ts'
import { isExactName, isStreamingEvent } from '../../api/patterns.ts'
import { LIMITS } from '../../base/limits.ts'
import { decode, deepFreeze, encode } from '../codec.ts'
import { matches, regExpsIn } from '../matcher.ts'
import type { Parcel } from '../parcel.ts'
import type { Blame, HookMessage, Runtime } from '../protocol.ts'
import { siteOfHook } from './hook-sites.ts'
import { importModule } from './modules.ts'
import { Next, type Proceeding } from './next.ts'
import { newId, send } from './outbox.ts'
import { atFirstRead, expectAnswer, streamOf, type Watcher } from './requests.ts'
import { Task } from './tasks.ts'

type Callback = ($: unknown, e: unknown, next: Next) => unknown

interface Hook {
  readonly pattern: string
  readonly callback: Callback
  handler: Callback | undefined
  hasRun?: boolean
  /** The latest `e` that it was asked to draw. */
  drawn?: { readonly data: string; readonly e: Fields }
  /** The part of its matcher that the kernel does not try. */
  readonly patterns: Fields | undefined
}

/** For an event whose result holds functions: what a hook sees of it, and what crosses. */
export interface Adapter {
  open(result: unknown): unknown
  seal(result: unknown): unknown
}

const hooks = new Map<number, Hook>()
/** How many of `register` and the `session.start` hooks are running: a mod may add hooks only then. */
let openings = 0

/** A matcher in its two parts: the fields that the kernel tries, and those with a RegExp, which only the realm may. */
function splitMatcher(pattern: string, matcher: object): { plain: string; patterns: Fields | undefined } {
  const fields = Object.entries(matcher).filter(([key, value]) => key !== 'plugin' || value !== '*')
  const patterns = fields.filter(([, value]) => regExpsIn(value).length > 0)
  const stateful = regExpsIn(matcher).find(({ global, sticky }) => global || sticky)
  if (stateful) {
    const flag = stateful.global ? 'g' : 'y'
    throw new TypeError(`the matcher of on('${pattern}') holds ${stateful}: take out the ${flag} flag`)
  }
  const { component } = matcher as Fields
  if (pattern === 'ui.render' && component && matches({ component }, { component: 'PermissionRequest' })) {
    throw new TypeError(
      "no mod may draw a PermissionRequest, and this matcher takes it: draw above it with { component: 'Ask' }",
    )
  }
  const plain = Object.fromEntries(fields.filter(field => !patterns.includes(field)))
  return { plain: encode(plain), patterns: patterns[0] && Object.fromEntries(patterns) }
}

const NO_MATCHER = { plain: '{}', patterns: undefined }

export const on: Runtime['on'] = (pattern, ...rest) => {
  const callback = rest.at(-1) as Callback
  const matcher = (rest.length > 1 ? rest[0] : undefined) as Fields | null | undefined
  if (typeof pattern !== 'string') throw new TypeError('on() takes the name of an event first')
  if (typeof callback !== 'function') throw new TypeError(`on('${pattern}') takes a function last`)
  if (typeof (matcher ?? {}) !== 'object') throw new TypeError(`the matcher of on('${pattern}') must be an object`)
  if (hooks.size >= LIMITS.hooks) throw new RangeError(`a mod may have ${LIMITS.hooks} hooks`)

  const { plain, patterns } = matcher ? splitMatcher(pattern, matcher) : NO_MATCHER
  const hook: Hook = { pattern, callback, handler: undefined, patterns }
  const id = newId()
  send({
    op: 'on',
    id,
    pattern,
    matcher: plain,
    namesPlugin: matcher ? 'plugin' in matcher : false,
    namesComponent: matcher?.component !== undefined,
    site: siteOfHook(callback),
  })
  hooks.set(id, hook)
  return Object.freeze({
    catch(handler: unknown): void {
      if (typeof handler !== 'function') throw new TypeError(`on('${pattern}').catch takes a function`)
      hook.handler = handler as Callback
      send({ op: 'catch', id })
    },
  })
}

export function clearHooks(): void {
  hooks.clear()
  openings = 0
}

export function register(id: number, entry: string, options: string): void {
  const unmatched = new Set<string>()
  const modsOn: Runtime['on'] = (pattern, ...rest) => {
    if (openings === 0) throw new Error(`on('${pattern}') came too late: hook in register, or while session.start runs`)
    if (rest.length < 2) {
      if (unmatched.has(pattern)) throw new Error(`${pattern} is hooked twice without a matcher`)
      unmatched.add(pattern)
    }
    return on(pattern, ...rest)
  }
  new Task(id).perform(async () => {
    const { register } = await importModule(entry)
    if (typeof register !== 'function') throw new TypeError('its `register` export is not a function')
    openings++
    try {
      await register(modsOn, deepFreeze(decode(options)))
    } finally {
      openings--
    }
  })
}

class RunningHook extends Task implements Proceeding, Watcher {
  trail: string | undefined
  #rejections: unknown[] | undefined
  #hasProceeded = false

  constructor(
    readonly message: HookMessage,
    readonly e: unknown,
    readonly adapter: Adapter | undefined,
    readonly isGenerator: boolean,
  ) {
    super(message.id)
    if (message.event === 'session.start') openings++
  }

  proceed(e: unknown, tier: string | undefined): unknown {
    if (typeof e !== 'object' || e === null) throw new TypeError('next takes the event: write next(e)')
    const data = e === this.e ? undefined : encode(e, 'drop')
    if (this.isGenerator) return atFirstRead(() => streamOf(...this.#send(data, tier), { cancelsOnLeave: false }))
    const answered = this.#send(data, tier)[1]
    return this.adapter ? answered.then(this.adapter.open) : answered
  }

  #send(data: string | undefined, tier: string | undefined): [id: number, answered: Promise<unknown>] {
    this.#hasProceeded = true
    const id = newId()
    const answered = expectAnswer(id, this)
    send({ op: 'next', task: this.id, id, data, tier })
    return [id, answered]
  }

  traced(trail: string): void {
    this.trail = trail
  }

  rejected(error: unknown): void {
    this.#rejections = [...(this.#rejections ?? []), error]
  }

  protected override seal(result: unknown): Parcel {
    const sealed = this.adapter && result !== undefined ? this.adapter.seal(result) : result
    // A sealed tree is a copy already. But one that may only have been passed on is known by its text.
    const isOwnTree = this.message.event === 'ui.render' && sealed !== undefined && !this.#hasProceeded
    return isOwnTree ? { copy: sealed } : encode(sealed)
  }

  protected override blame(error: unknown): Blame {
    return this.#rejections?.includes(error) ? 'beneath' : 'throw'
  }

  protected override end(): void {
    super.end()
    if (this.message.event === 'session.start') openings--
  }
}

/** A site is drawn again and again with the same `e`, so that is decoded once. */
function siteFor(hook: Hook, data: string): Fields {
  if (hook.drawn?.data !== data) hook.drawn = { data, e: deepFreeze(decode(data)) as Fields }
  return Object.freeze(Object.assign({}, hook.drawn.e))
}

export function runHook(message: HookMessage, dollar: unknown, adapter: Adapter | undefined): void {
  const hook = hooks.get(message.hook)
  const e = hook && message.event === 'ui.render' ? siteFor(hook, message.data) : deepFreeze(decode(message.data))
  const callback = message.caught === undefined ? hook?.callback : hook?.handler
  if (!hook || !callback || (hook.patterns && !matches(hook.patterns, e))) {
    send({ op: 'unmatched', task: message.id })
    return
  }
  if (!hook.hasRun) send({ op: 'entered', id: message.hook })
  hook.hasRun = true
  const run = new RunningHook(message, e, adapter, isStreamingEvent(message.event) && isExactName(hook.pattern))
  run.perform(() => callback(dollar, e, new Next(run)), run.isGenerator)
}
