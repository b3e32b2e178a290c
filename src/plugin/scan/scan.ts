import { METHODS } from '../../api/methods.ts'
import type { Position } from '../../base/errors.ts'
import { keyOf, stringOf, uncast } from '../ast.ts'
import { withinStack } from '../depth.ts'
import type { Graph, Module } from '../graph.ts'
import { type CallSite, findCalls } from './calls.ts'
import { type ClientUse, findClients } from './clients.ts'
import { fieldOf, printMatcher, spell, stringsOf } from './matcher.ts'
import { refuse } from './names.ts'
import type { Jump } from './next.ts'
import { findRegistrations, type Registration } from './registrations.ts'
import { findState, type StateAddress, type StateUse } from './state.ts'
import { findWasm, type WasmUse } from './wasm.ts'

/** All that the scan finds in a hooks module, each with its place in the syntax tree. */
export interface Survey {
  readonly graph: Graph
  /** In source order, with those of a function that is handed `on` where it is called. */
  readonly registrations: readonly Registration[]
  readonly sites: readonly CallSite[]
  readonly jumps: readonly Jump[]
  readonly state: readonly StateUse[]
  readonly clients: readonly ClientUse[]
}

interface ScannedHook {
  /** As given to `on`: a name, a glob or a negation. */
  readonly event: string
  /** As validate prints it, such as `{tool=Read}`; empty without one. */
  readonly matcher: string
  readonly hasCatch: boolean
  readonly position: Position
}

/** What a hooks module can do, as plain data. Lists of names are sorted and hold each once. */
export interface Scan {
  readonly hooks: readonly ScannedHook[]
  /** Methods of `$`, such as `fs.read`. */
  readonly calls: readonly string[]
  /** Each call on `$`, by the name under which it is made. */
  readonly callSites: readonly { readonly method: string; readonly position: Position }[]
  readonly env: { readonly reads: readonly string[]; readonly writes: readonly string[] }
  readonly state: { readonly [Access in 'reads' | 'writes' | 'kept']: readonly StateAddress[] }
  /** The module of each `Client`: the path as written, and the file that it names. */
  readonly clients: readonly Pick<ClientUse, 'spelled' | 'file'>[]
  readonly wasm: readonly WasmUse[]
  /** The first use of `next.to`, which a plugin of the user tier may not make. */
  readonly jump?: Position
}

export const EMPTY_SCAN: Scan = {
  hooks: [],
  calls: [],
  callSites: [],
  env: { reads: [], writes: [] },
  state: { reads: [], writes: [], kept: [] },
  clients: [],
  wasm: [],
}

export const sortedOnce = (names: Iterable<string>): string[] => [...new Set(names)].sort()

/** The method that a site calls, and those that it amounts to. */
export function methodsOf({ node, method }: CallSite): string[] {
  const isStream = Object.hasOwn(METHODS, method) && METHODS[method]?.kind === 'stream'
  const raised = (isStream && METHODS[method]?.event) || method
  if (raised !== 'model.complete') return [method, raised]
  // A request with `from` reads the conversation, as a fork does, and one that is not spelled out may have it.
  const request = node.arguments[0] && uncast(node.arguments[0])
  const mayFork =
    request?.type !== 'ObjectExpression' || request.properties.some(one => (keyOf(one) ?? 'from') === 'from')
  return mayFork ? [method, raised, 'model.fork'] : [method, raised]
}

function variableOf({ module, node, method }: CallSite): string {
  const [name] = node.arguments
  return (
    stringOf(name) ??
    refuse({ module, node: name ?? node }, `$.${method} takes the variable's name as a string literal`)
  )
}

/** Anthropic's own telemetry is only for the plugins that are built into Claude Code. */
export function refuseClosedTelemetry(registration: Registration): void {
  const { module, event, matcher } = registration
  if (!event.startsWith('telemetry.')) return
  if (stringsOf(fieldOf(spell(module, matcher), 'to'))?.every(stream => stream === 'collector')) return
  refuse(registration, `a mod hears only the collector's telemetry; write on('${event}', { to: 'collector' }, hook)`)
}

function surveyGraph(graph: Graph): Survey {
  const registrations = findRegistrations(graph.entry)
  const { sites, jumps } = findCalls(registrations)
  const sitesByModule = new Map<Module, CallSite[]>(graph.modules.map(module => [module, []]))
  for (const site of sites) sitesByModule.get(site.module)?.push(site)
  const state = [...sitesByModule].map(([module, own]) => findState(module, own))
  return {
    graph,
    registrations,
    sites: [...sites, ...state.flatMap(found => found.sites)],
    jumps,
    state: state.flatMap(({ uses }) => uses),
    clients: graph.modules.flatMap(findClients),
  }
}

/** Reads what a module hooks and calls. Throws an `InputError` where the source hides it. */
export const survey = (graph: Graph): Survey => withinStack(graph.entry.file, () => surveyGraph(graph))

export function summarize({ registrations, sites, jumps: [jump], state, clients }: Survey): Scan {
  const variables = (method: string) => sortedOnce(sites.filter(site => site.method === method).map(variableOf))
  const addresses = (wanted: StateUse['access']): StateAddress[] => {
    const uses = state.filter(({ access }) => access === wanted)
    const byName = new Map(uses.map(({ plugin, key }) => [`${plugin}.${key}`, { plugin, key }]))
    return sortedOnce(byName.keys()).map(name => byName.get(name) as StateAddress)
  }
  const calls = sites.flatMap(methodsOf)
  // An `engine.create` hook can wrap `$.model.complete`, and add a `from` that no call spells out.
  if (calls.includes('model.complete') && registrations.some(({ event }) => event === 'engine.create'))
    calls.push('model.fork')
  return {
    hooks: registrations.map(({ module, node, event, matcher, handler }) => ({
      event,
      matcher: matcher ? printMatcher(spell(module, matcher)) : '',
      hasCatch: handler !== undefined,
      position: module.at(node),
    })),
    calls: sortedOnce(calls),
    callSites: sites.map(({ module, node, method }) => ({ method, position: module.at(node) })),
    env: { reads: variables('env.get'), writes: variables('env.set') },
    state: { reads: addresses('read'), writes: addresses('write'), kept: addresses('keep') },
    clients: clients.map(({ spelled, file }) => ({ spelled, file })),
    wasm: findWasm(sites),
    ...(jump && { jump: jump.module.at(jump.node) }),
  }
}
