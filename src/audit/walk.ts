// Follows one trigger to its effects, keeping the books that the kernel's `Cause` keeps at run time.
import { PER_TURN_WAIT_MS } from '../base/limits.ts'
import { AFTER_CLOSE, type SpendClass } from '../kernel/cause.ts'
import { isCallable, type Node, userOf } from '../plugin/ast.ts'
import type { Module } from '../plugin/graph.ts'
import type { EntryPoint } from './flow/flow.ts'
import { type Activation, type Cell, type CodeSite, DEFERRED, OPTION, type Step } from './flow/values.ts'
import { type Effect, isWorse } from './report.ts'
import { HOOK_BUDGET_MS, isInExecutor, type Route, type Routes } from './routes.ts'
import { commandsGuarding, functionName } from './syntax.ts'
import { commandTrigger, type Trigger, triggerOf } from './triggers.ts'

export interface Waypoint {
  readonly label: string
  readonly node: Node
  readonly module: Module
  /** Of a timer. */
  readonly period?: Cell
}

export interface Arrival {
  readonly effect: Effect
  readonly trail: readonly Waypoint[]
  readonly class: SpendClass
  readonly reason?: string
  readonly doubt?: string
}

interface State {
  readonly class: SpendClass
  /** The dispatch may be over. */
  readonly isLate: boolean
  /** Waits that have ended, one after another, since then. */
  readonly waits: number
  /** What `waits` becomes at the next `await`, if the timers set so far fire meanwhile. */
  readonly armed: number
  /** What the callers' later timers could make of `armed`, for work that they leave running. */
  readonly rivals: number
  readonly isOverLimit: boolean
  /** How long those waits may have been, beside `PER_TURN_WAIT_MS`. */
  readonly delay: number
  /** What `delay` becomes at the next `await`. */
  readonly armedDelay: number
  readonly reason?: string
  readonly doubt?: string
}

const TOO_MANY_WAITS = AFTER_CLOSE.waits + 1
/** Calls deeper than this are walked later, so that neither the stack nor a path grows with the mod. */
const DEEPEST = 40
const DELAY = { short: 0, unknown: 1, long: 2 } as const
const oneMore = (waits: number): number => Math.min(waits + 1, TOO_MANY_WAITS)
const resumed = (state: State): State =>
  state.isLate
    ? { ...state, waits: Math.max(state.waits, state.armed), delay: Math.max(state.delay, state.armedDelay) }
    : state

function awaiting(awaited: Cell, state: State): State {
  // Any timer that is running could be what settles such a promise.
  const isOpen = awaited.values.has(DEFERRED) && state.armed > 0
  return resumed(isOpen ? { ...state, armedDelay: Math.max(state.armedDelay, DELAY.unknown) } : state)
}

function merge(one: State, other: State): State {
  return {
    ...(isWorse(other.class, one.class) ? other : one),
    isLate: one.isLate || other.isLate,
    waits: Math.max(one.waits, other.waits),
    armed: Math.max(one.armed, other.armed),
    delay: Math.max(one.delay, other.delay),
    armedDelay: Math.max(one.armedDelay, other.armedDelay),
    isOverLimit: one.isOverLimit || other.isOverLimit,
  }
}

function judge(state: State): Pick<Arrival, 'class' | 'reason' | 'doubt'> {
  if (state.class === 'unattended' || !state.isLate) return state
  const tooLate = (reason: string) =>
    ({ class: 'unattended', reason: `${reason} after its dispatch has ended` }) as const
  if (state.waits >= TOO_MANY_WAITS) return tooLate('it may follow a second wait')
  if (state.isOverLimit) return tooLate(`it may be one of more than ${AFTER_CLOSE.requests} requests`)
  if (state.class !== 'perTurn' || state.delay === DELAY.short) return state
  const limit = `more than ${PER_TURN_WAIT_MS / 60_000} minutes`
  return state.delay === DELAY.long
    ? tooLate(`it may wait ${limit}`)
    : { class: 'unattended', doubt: `its wait is computed, and could be ${limit}` }
}

/** A recursion that is still being walked may wait any number of times, and so may a call that is put off. */
const unfinished = (state: State, timers: number): State =>
  timers > 0 ? resumed({ ...state, armed: TOO_MANY_WAITS }) : state

/** The trigger and the latest repeating timer, which decide what a path costs, and a mark for the rest. */
function abridged(trail: readonly Waypoint[], { node, module }: Activation): Waypoint[] {
  const timer = trail.findLast(({ label }) => label === 'every')
  return [...trail.slice(0, 1), ...(timer ? [timer] : []), { label: '…', node, module }]
}

type Exits = Map<Activation, Map<string, State | undefined>>

/** What each way into the mod leads to. Of the untraced ways to one effect, the first stands for all. */
export function arrivalsFrom(routes: Routes, entries: readonly EntryPoint[]): Arrival[] {
  const untraced: Exits = new Map()
  return entries.flatMap(entry => new Walk(routes, entry, entry.kind === 'untraced' ? untraced : new Map()).arrivals)
}

class Walk {
  readonly arrivals: Arrival[] = []
  #trail: Waypoint[] = []
  #depth = 0
  readonly #putOff: { activation: Activation; state: State; trail: Waypoint[] }[] = []
  /** While above 0, the walk only looks ahead and records nothing. */
  #scouting = 0
  #trigger: Trigger
  /** What the hook may have slept before it ended, which counts towards the limit. */
  #sleptMs = 0

  constructor(
    private readonly routes: Routes,
    private readonly entry: EntryPoint,
    private readonly exits: Exits,
  ) {
    this.#trigger = triggerOf(entry, routes.owner)
    const { site } = entry
    this.#trail.push({ label: this.#trigger.label, node: site.node, module: site.activation.module })
    const load = routes.measure([{ ...site, edges: [] }])
    this.#site({ ...site, edges: [] }, this.#opening(load), [])
    this.#catchUp()
    for (const { to } of site.edges) {
      this.#enter(to, this.#opening(routes.loadOf(to)))
      this.#catchUp()
    }
  }

  #catchUp(): void {
    const start = this.#trail
    for (let next = this.#putOff.pop(); next; next = this.#putOff.pop()) {
      this.#trail = next.trail
      this.#enter(next.activation, next.state)
    }
    this.#trail = start
  }

  #opening({ ms, requests, lateRequests }: { ms: number; requests: number; lateRequests: number }): State {
    const isLate = ms >= HOOK_BUDGET_MS
    this.#sleptMs = isLate ? 0 : ms
    const isOverLimit = (isLate ? requests : lateRequests) > AFTER_CLOSE.requests
    return {
      class: this.#trigger.class,
      doubt: this.#trigger.doubt,
      isLate,
      waits: 0,
      armed: 0,
      rivals: 0,
      isOverLimit,
      ...NO_DELAY,
    }
  }

  /** An option is judged by its default. */
  #delayOf(period: Cell | undefined): number {
    const values = [...(period?.values ?? [])].filter(value => value !== OPTION)
    if (values.some(ms => typeof ms === 'number' && ms + this.#sleptMs > PER_TURN_WAIT_MS)) return DELAY.long
    return values.length > 0 && values.every(ms => typeof ms === 'number') ? DELAY.short : DELAY.unknown
  }

  #enter(activation: Activation, state: State): State {
    const { effects, timers } = this.routes.loadOf(activation)
    if (effects + timers === 0) return state
    const exits = this.exits.get(activation) ?? new Map<string, State | undefined>()
    this.exits.set(activation, exits)
    const key = JSON.stringify([state, this.#scouting > 0, this.#trail[0]?.label])
    if (exits.has(key)) return exits.get(key) ?? unfinished(state, timers)
    if (this.#depth >= DEEPEST) {
      if (this.#scouting === 0) this.#putOff.push({ activation, state, trail: abridged(this.#trail, activation) })
      return unfinished(state, timers)
    }
    exits.set(key, undefined)

    const label = this.#trail.length > 1 || !isHandler(activation.node) ? functionName(activation.node) : undefined
    const isShown = label !== undefined && label !== 'register'
    if (isShown) this.#trail.push({ label, node: activation.node, module: activation.module })
    this.#depth++
    const exit = this.#steps(activation.steps, state, [])
    this.#depth--
    if (isShown) this.#trail.pop()
    exits.set(key, exit)
    return exit
  }

  /** `later` holds the steps that follow these in the same function, innermost first. */
  #steps(steps: readonly Step[], start: State, later: readonly (() => readonly Step[])[]): State {
    return steps.reduce((state, step, index): State => {
      if (step.kind === 'await') return awaiting(step.awaited, state)
      const following = [() => steps.slice(index + 1), ...later]
      if (step.kind === 'site') return this.#site(step, state, following)
      if (step.kind === 'either')
        return step.branches.map(branch => this.#steps(branch, state, following)).reduce(merge)
      return this.#repeat(step.times(), state, before => this.#steps(step.body, before, [() => [step], ...following]))
    }, start)
  }

  #repeat(times: number, start: State, once: (state: State) => State): State {
    let state = start
    for (let pass = 0; pass < Math.max(times, 1); pass++) {
      const after = merge(state, once(state))
      if (JSON.stringify(after) === JSON.stringify(state)) break
      state = after
    }
    return state
  }

  /** In a hook that hears every command, the code around a call may confine it to some. */
  #guarded(site: CodeSite, state: State, visit: (state: State) => State): State {
    const { entry } = this
    const { node, module } = site.activation
    const isUnmatched = entry.kind === 'hook' && entry.pattern === 'command.run' && state.doubt !== undefined
    const isInHook = isUnmatched && this.#trail.length <= 2 && entry.site.edges.some(({ to }) => to === site.activation)
    const names = isInHook && isCallable(node) ? commandsGuarding(site.node, node, module) : undefined
    const [first] = this.#trail
    if (!names || !first) return visit(state)
    const trigger = commandTrigger(names)
    this.#trail[0] = { ...first, label: trigger.label }
    const exit = visit({ ...state, class: trigger.class, doubt: undefined })
    this.#trail[0] = first
    return { ...exit, class: state.class, doubt: state.doubt }
  }

  #site(site: CodeSite, before: State, later: readonly (() => readonly Step[])[]): State {
    const { effects, routes } = this.routes.at(site)
    if (routes.length + site.uses.length === 0) return before
    return this.#guarded(site, before, state => {
      const here = { node: site.node, module: site.activation.module }
      for (const effect of this.#scouting > 0 ? [] : effects) {
        const trail = [...this.#trail, { ...here, label: effect.label }]
        const verdict = judge(state)
        this.arrivals.push({ effect, trail, class: verdict.class, reason: verdict.reason, doubt: verdict.doubt })
        if (/^\$\.(prompt\.submit|session\.send|agent\.)/.test(effect.label))
          this.#startTurn(verdict.class, here, effect.label)
      }
      const exits = routes.map(route => this.#follow(site, route, state, later))
      return this.#afterUses(site, exits.reduce(merge, state))
    })
  }

  #afterUses(site: CodeSite, state: State): State {
    const { uses, node, activation } = site
    const has = (method: string) => uses.some(use => use.method === method)
    const isDirect = userOf(node)?.type === 'AwaitExpression'
    if (has('clock.after') || (has('clock.sleep') && (state.isLate || !isDirect))) {
      const holdsUp = has('clock.sleep') || isInExecutor(site)
      const armedDelay = Math.max(state.armedDelay, ...(holdsUp ? uses.map(({ args }) => this.#delayOf(args[0])) : []))
      return { ...state, armed: Math.max(state.armed, oneMore(state.waits)), armedDelay }
    }
    if (!has('ui.ask') || !isDirect) return state
    // What follows only runs if the person answered, which makes it asked.
    const isOverLimit = state.isOverLimit || this.routes.loadOf(activation).requests > AFTER_CLOSE.requests
    return { ...state, class: 'asked', isLate: true, isOverLimit, reason: undefined, doubt: undefined }
  }

  /** How far the steps that follow can take the count of waits. Work left running shares that count. */
  #rivalsOf({ node, activation }: CodeSite, state: State, later: readonly (() => readonly Step[])[]): number {
    if (this.#scouting > 0 || this.routes.loadOf(activation).timers === 0) return state.rivals
    this.#scouting++
    // The `then` callbacks that are chained on the call come after it, not beside it.
    const isRival = (step: Step) => step.kind !== 'site' || step.node.start > node.start || step.node.end <= node.end
    const { armed } = this.#steps(later.flatMap(steps => steps()).filter(isRival), { ...state, armed: 0 }, [])
    this.#scouting--
    return Math.max(state.rivals, armed)
  }

  #follow(site: CodeSite, route: Route, state: State, later: readonly (() => readonly Step[])[]): State {
    const here = { node: site.node, module: site.activation.module }
    const fresh = { ...state, isLate: true, armed: 0, rivals: 0 }
    if (route.when === 'every' || route.when === 'after') {
      const waits = oneMore(state.waits)
      const delay = Math.max(state.delay, this.#delayOf(route.period))
      const entering: State =
        route.when === 'after'
          ? { ...fresh, waits, delay, armedDelay: DELAY.short }
          : { ...fresh, ...UNATTENDED, doubt: state.doubt }
      this.#via([{ ...here, label: route.when, period: route.period }], route.to, entering)
      return state
    }

    const isAttached = this.routes.isAttached(site, route)
    const rivals = this.routes.loadOf(route.to).requests > 0 ? this.#rivalsOf(site, state, later) : 0
    const entering = isAttached ? { ...state, rivals } : { ...fresh, armed: Math.max(state.armed, rivals), rivals }
    const waypoints = route.when === 'hook' ? [route.via, route.label].map(label => ({ ...here, label })) : []
    const once = (before: State): State => this.#via(waypoints, route.to, before)
    let exit = once(route.when === 'then' ? resumed(entering) : entering)
    if (route.when === 'each' && route.times() > 1) {
      // Async callbacks run side by side, and the others one after another.
      exit = isAsync(route.to)
        ? once({ ...entering, armed: Math.min(exit.armed, oneMore(entering.waits)) })
        : this.#repeat(route.times(), entering, once)
    }
    // The rivals' own timers are counted when the walk gets to them.
    const armed =
      exit.armed > entering.armed
        ? exit.armed
        : Math.max(state.armed, this.routes.loadOf(route.to).timers && exit.armed)
    const { waits, delay, armedDelay } = exit
    return isAttached ? { ...state, waits, delay, armed: exit.armed, armedDelay } : { ...state, armed, armedDelay }
  }

  #via(waypoints: readonly Waypoint[], to: Activation, state: State): State {
    this.#trail.push(...waypoints)
    const exit = this.#enter(to, state)
    this.#trail.length -= waypoints.length
    return exit
  }

  /** A turn that the person did not ask for runs the mod's per-turn hooks with nobody there. */
  #startTurn(spendClass: SpendClass, here: Omit<Waypoint, 'label'>, via: string): void {
    if (spendClass !== 'perTurn') return
    const reason = 'it runs in a turn that the mod started unasked'
    const state: State = { ...UNATTENDED, reason, isLate: false, armed: 0, rivals: 0, isOverLimit: false }
    for (const hook of this.routes.hooks) {
      const { label, class: hookClass } = triggerOf(hook, this.routes.owner)
      if (hookClass !== 'perTurn') continue
      const waypoints = [
        { ...here, label: via },
        { label, node: hook.site.node, module: hook.site.activation.module },
      ]
      for (const { to } of hook.site.edges) this.#via(waypoints, to, state)
    }
  }
}

const NO_DELAY = { delay: DELAY.short, armedDelay: DELAY.short }
const UNATTENDED = { class: 'unattended', waits: 0, reason: undefined, ...NO_DELAY } as const

const isAsync = ({ node }: Activation): boolean => isCallable(node) && node.async

/** A handler written in place is named by its prop, which the trigger shows already. */
const isHandler = (node: Node): boolean =>
  /^on[A-Z]/.test(functionName(node) ?? '') && userOf(node)?.type === 'Property'
