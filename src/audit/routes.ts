// The call graph that the verdict walks: what each call reaches, and how much each function spends and waits.

import { METHODS, NOUNS } from '../api/methods.ts'
import { hears } from '../api/patterns.ts'
import { entry } from '../base/maps.ts'
import { AFTER_CLOSE } from '../kernel/cause.ts'
import type { Plugin } from '../plugin/plugin.ts'
import { fieldOf, shapesIn, textsOf } from './arguments.ts'
import { effectOf, type Owner } from './effects.ts'
import { NEXT_STEP } from './flow/engine.ts'
import type { Flow } from './flow/flow.ts'
import { mostOf } from './flow/heap.ts'
import { type Activation, type CallEdge, type CodeSite, DEFERRED, isKnown, type Step, type Use } from './flow/values.ts'
import type { Effect } from './report.ts'
import { waitingFor } from './syntax.ts'
import { allowedBy, type HookEntry, triggerOf } from './triggers.ts'

/** A hook that waits this long is given up on, and what it does afterwards is late. */
export const HOOK_BUDGET_MS = 10_000
/** Waits are rounded up to this, so that the sum over a recursion reaches its limit quickly. */
const GRAIN_MS = 250

/** The most that one run of a function may do. Each figure stops at the first value that changes a verdict. */
export interface Load {
  /** Above 0 if it reaches any effect. */
  readonly effects: number
  /** Above 0 if it sets a timer or sleeps. */
  readonly timers: number
  /** Requests, those from repeating timers aside. */
  readonly requests: number
  /** Those of them that its caller does not wait for. */
  readonly lateRequests: number
  /** How long it keeps its caller waiting on the clock, or on the person. */
  readonly ms: number
  /** Calls of a `turn.step` hook's `next`. */
  readonly steps: number
}

const NOTHING: Load = { effects: 0, timers: 0, requests: 0, lateRequests: 0, ms: 0, steps: 0 }
const OVER = AFTER_CLOSE.requests + 1
const CEILING: Load = { effects: 1, timers: 1, requests: OVER, lateRequests: OVER, ms: HOOK_BUDGET_MS, steps: 2 }
const FIGURES = Object.keys(NOTHING) as (keyof Load)[]

function each(figure: (name: keyof Load) => number): Load {
  const load = { ...NOTHING }
  for (const name of FIGURES) load[name] = Math.min(figure(name), CEILING[name])
  return load
}

const sum = (loads: Load[]): Load =>
  loads.reduce((a, b) => (b === NOTHING ? a : each(name => a[name] + b[name])), NOTHING)
const most = (loads: Load[]): Load =>
  loads.reduce((a, b) => (b === NOTHING ? a : each(name => Math.max(a[name], b[name]))), NOTHING)
// Never less than once: a loop whose bound was misread must not hide its body.
const repeated = (load: Load, times: number): Load => each(name => load[name] && load[name] * Math.max(times, 1))
const rounded = (ms: number): number => Math.ceil(Math.max(ms, 1) / GRAIN_MS) * GRAIN_MS

/** An edge of the flow, or the way from one of the mod's calls to one of its own hooks. */
export type Route =
  CallEdge | { readonly when: 'hook'; readonly to: Activation; readonly via: string; readonly label: string }

const MATCHED_BY: Readonly<Record<string, string>> = { 'command.run': 'command', 'tool.call': 'tool' }

export class Routes {
  readonly owner: Owner
  readonly hooks: readonly HookEntry[]
  /** Every call in the mod. */
  readonly sites: readonly CodeSite[]
  readonly #loads = new Map<Activation, Load>()
  readonly #sites = new Map<CodeSite, { effects: Effect[]; routes: Route[] }>()

  constructor(flow: Flow, { name, root }: Plugin) {
    this.hooks = flow.entries.filter(entry => entry.kind === 'hook')
    const answered = this.hooks.flatMap(hook =>
      hook.pattern === 'command.run' ? (allowedBy(hook, 'command') ?? []) : [],
    )
    this.sites = flow.activations.flatMap(({ steps }) => [...sitesIn(steps)])
    const uses = this.sites.flatMap(site => site.uses)
    const registered = uses.flatMap(({ method, args }) =>
      method === 'command.register' ? textsOf(...fieldOf(args[0], 'name')) : [],
    )
    const dollars = this.hooks
      .filter(({ pattern }) => hears(pattern, 'engine.create'))
      .flatMap(({ site }) => site.edges.flatMap(({ to }) => shapesIn(to.returned)))
    const nouns = dollars.flatMap(({ fields }) =>
      [...fields].flatMap(([noun, cell]) => (shapesIn(cell).length > 0 ? noun : [])),
    )
    this.owner = {
      name,
      root,
      nouns: new Set(nouns.filter(noun => !NOUNS.includes(noun))),
      commands: new Set([...registered, ...answered.filter(one => one !== 'compact')].filter(isKnown)),
    }

    this.#measureAll(flow.activations)
  }

  /** Measures each function, and again whenever one that it reaches has grown. */
  #measureAll(activations: readonly Activation[]): void {
    const callers = new Map<Activation, Activation[]>()
    for (const site of this.sites) {
      for (const { to } of this.at(site).routes) entry(callers, to, () => []).push(site.activation)
    }
    const due = new Set(activations.toReversed())
    for (const activation of due) {
      due.delete(activation)
      const [before, load] = [this.loadOf(activation), this.measure(activation.steps)]
      if (FIGURES.every(figure => load[figure] === before[figure])) continue
      this.#loads.set(activation, load)
      for (const caller of callers.get(activation) ?? []) due.add(caller)
    }
  }

  loadOf(activation: Activation): Load {
    return this.#loads.get(activation) ?? NOTHING
  }

  at(site: CodeSite): { readonly effects: readonly Effect[]; readonly routes: readonly Route[] } {
    return entry(this.#sites, site, () => ({
      effects: site.uses.flatMap(use => effectOf(use, this.owner) ?? []),
      routes: [...site.edges, ...site.uses.flatMap(use => this.#hooksHearing(use))],
    }))
  }

  /** Whether the function that makes a call waits for what the route leads to. */
  isAttached({ node, activation }: CodeSite, { when, to }: Route): boolean {
    if (when === 'after' || when === 'every') return false
    const waiting = waitingFor(node, activation.module, when === 'each')
    // Work that could go on spending must not rely on a wait that may be cut short.
    return waiting === 'firmly' || (waiting === 'loosely' && this.loadOf(to).requests < OVER)
  }

  measure(steps: readonly Step[]): Load {
    return sum(
      steps.map(step => {
        if (step.kind === 'site') return this.#measureSite(step)
        if (step.kind === 'either') return most(step.branches.map(branch => this.measure(branch)))
        if (step.kind === 'loop') return repeated(this.measure(step.body), step.times())
        return step.awaited.values.has(DEFERRED) ? { ...NOTHING, ms: HOOK_BUDGET_MS } : NOTHING
      }),
    )
  }

  #measureSite(site: CodeSite): Load {
    const { effects, routes } = this.at(site)
    if (routes.length + site.uses.length === 0) return NOTHING
    const requests = Number(effects.some(({ kind }) => kind === 'spend'))
    const own = site.uses.map(({ method, args }): Load => {
      const isTimer = method === 'clock.sleep' || method === 'clock.after'
      // A timer makes its setter wait when it is there to settle a promise.
      const holdsUp = method === 'clock.sleep' || (isTimer && isInExecutor(site))
      const ms = holdsUp ? rounded(mostOf(args[0])) : method === 'ui.ask' ? HOOK_BUDGET_MS : 0
      return {
        ...NOTHING,
        effects: effects.length,
        timers: Number(isTimer),
        requests,
        ms,
        steps: Number(method === NEXT_STEP),
      }
    })
    const reached = routes.map((route): Load => {
      const load = repeated(this.loadOf(route.to), route.when === 'each' ? route.times() : 1)
      if (route.when === 'every') return { ...NOTHING, effects: load.effects }
      return this.isAttached(site, route) ? load : { ...load, lateRequests: load.requests, ms: 0 }
    })
    // A call has one callee, but a `$` call passes through every hook that hears it.
    return sum([most(own), routes.some(({ when }) => when === 'hook') ? sum(reached) : most(reached)])
  }

  /** Hooks that are unattended anyway need no route. */
  #hooksHearing({ method, args }: Use): Route[] {
    const raised = method === 'ui.ask' ? 'tool.call' : method
    const events = [raised, ...(METHODS[raised]?.alsoRaises ?? [])]
    const key = MATCHED_BY[raised]
    const sent = method === 'ui.ask' ? ['AskUserQuestion'] : key ? textsOf(...fieldOf(args[0], key)) : []
    return this.hooks.flatMap(hook => {
      if (!events.some(event => hears(hook.pattern, event))) return []
      const allowed = key && allowedBy(hook, key)
      if (allowed && sent.every(name => isKnown(name) && !allowed.includes(name))) return []
      const { label, class: spendClass } = triggerOf(hook, this.owner)
      if (spendClass === 'unattended' && hook.pattern !== 'command.run') return []
      return hook.site.edges.map(({ to }) => ({ when: 'hook', to, via: `$.${method}`, label }))
    })
  }
}

export function isInExecutor({ node }: CodeSite): boolean {
  for (let outer = node.parent; outer; outer = outer.parent) if (outer.type === 'NewExpression') return true
  return false
}

function* sitesIn(steps: readonly Step[]): Generator<CodeSite> {
  for (const step of steps) {
    if (step.kind === 'site') yield step
    else if (step.kind === 'loop') yield* sitesIn(step.body)
    else if (step.kind === 'either') for (const branch of step.branches) yield* sitesIn(branch)
  }
}
