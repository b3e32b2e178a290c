import type { CoreEventName, EventOf, ResultOf } from 'claude-code'
import type { Fields } from '../api/methods.ts'
import { TIERS } from '../api/patterns.ts'
import type { Plugin } from '../plugin/plugin.ts'
import { encode } from '../realm/codec.ts'
import { followFrames } from '../realm/frames.ts'
import type { NounTable } from '../realm/protocol.ts'
import type { Realm, RealmOptions } from '../realm/realm.ts'
import type { Cause } from './cause.ts'
import { type Call, type Handler, HooksError } from './chain/call.ts'
import { bottomOf } from './chain/call-path.ts'
import { type Dispatch, descend } from './chain/chain.ts'
import type { Frame } from './chain/frame.ts'
import { HookTable } from './chain/hooks.ts'
import { Packet } from './chain/packet.ts'
import { RaisedEvent, type RaiseOptions } from './chain/raise.ts'
import { NO_NOUNS } from './chain/refusal.ts'
import { type Interceptor, Routes } from './chain/routes.ts'
import { NOWHERE, type Sink } from './chain/sink.ts'
import { NO_COMMAND_HOOKS } from './command-hooks.ts'
import type { AnyMethod, HandlerOf, Handlers, Methods } from './events.ts'
import type { Clock } from './loop/clock.ts'
import type { Scheduler } from './loop/scheduler.ts'
import { type MaybeAsync, SyncPromise } from './loop/sync-promise.ts'
import { BudgetMonitor, type TimeBudget } from './loop/time-budget.ts'
import { addedHandler, assemble, type LoadRequest, load } from './mods/loading.ts'
import { Mod, type ModSlot } from './mods/mod.ts'
import { RealmTask } from './mods/realm-task.ts'
import { Trace, type UnloadReason } from './trace.ts'

export interface KernelOptions extends Omit<RealmOptions, 'name' | 'root'> {
  readonly scheduler: Scheduler
  readonly clock: Clock
  /** Where a plugin's realm is kept, once reset, for the next kernel that loads the plugin. */
  readonly spares?: Map<Plugin, Realm>
  /** Nouns and methods that no mod may call. */
  readonly denied?: readonly string[]
  /** Why an event with nothing at the bottom fails. */
  readonly unanswered?: (event: string) => Error
  /** Whether a mod's lines a second are limited, as they are by default. */
  readonly limitsLogs?: boolean
  /** Hears of a hook that can hear nothing, before its mod is unloaded. If it throws, so does `assemble`. */
  readonly onDeadHook?: (mod: Mod, message: string) => void
}

const byPlace = ({ slot: a }: Mod, { slot: b }: Mod): number =>
  TIERS.indexOf(a.tier) - TIERS.indexOf(b.tier) || Math.sign(a.rank - b.rank)

/** The mods and the chain that runs through them. What lies at the bottom is for others to `serve`. */
export class Kernel {
  readonly scheduler: Scheduler
  readonly clock: Clock
  readonly trace: Trace
  readonly realmOptions: Omit<RealmOptions, 'name' | 'root'>
  readonly isVirtual: boolean
  readonly spares: KernelOptions['spares']
  readonly denied: readonly string[]
  readonly unanswered: (event: string) => Error
  readonly limitsLogs: boolean
  readonly onDeadHook: KernelOptions['onDeadHook']
  readonly budgets: BudgetMonitor
  readonly hooks = new HookTable(() => this.mods)
  readonly routes = new Routes()
  /** Mods whose `register` is still running. */
  readonly starting = new Set<Mod>()
  /** Outermost first. */
  mods: readonly Mod[] = []
  nouns: NounTable = NO_NOUNS
  commandHooks = NO_COMMAND_HOOKS

  readonly #services = new Map<string, Handler>()
  #lastId = 0

  constructor(options: KernelOptions) {
    const { scheduler, clock, spares, denied = [], unanswered, limitsLogs, onDeadHook, ...realmOptions } = options
    this.scheduler = scheduler
    this.clock = clock
    this.trace = new Trace(clock)
    this.realmOptions = realmOptions
    this.isVirtual = realmOptions.virtual !== undefined
    this.spares = spares
    this.denied = denied
    this.limitsLogs = limitsLogs ?? true
    this.onDeadHook = onDeadHook
    // Suites compare this message whole, so it gets no prefix.
    this.unanswered = unanswered ?? (event => new HooksError(`no implementation for ${event}`))
    this.budgets = new BudgetMonitor(clock, () => this.#openBudgets())
    followFrames(tellOfUnhandled)
  }

  /** Admits a plugin, runs its `register` and puts it in the chain. Call `assemble` once a set of plugins is in. */
  load(request: LoadRequest): SyncPromise<Mod> {
    return load(this, request)
  }

  assemble(): MaybeAsync<void> {
    return assemble(this)
  }

  /** Runs a realm that is in no chain. */
  attach(realm: Realm, name: string): Mod {
    return new Mod(this, realm, { name, tier: 'user', rank: 0 })
  }

  /** Puts a realm that is not a plugin's in the chain. It hooks through its extensions. */
  addRealm(realm: Realm, slot: ModSlot): Mod {
    const mod = new Mod(this, realm, slot)
    latestMods.set(realm, mod)
    this.add(mod, false)
    return mod
  }

  add(mod: Mod, isReload: boolean): void {
    this.starting.delete(mod)
    this.#setMods([...this.mods, mod].sort(byPlace))
    this.trace.emit('load', { mod: mod.name, isReload })
  }

  unload(mod: Mod, reason: UnloadReason): void {
    if (!mod.isLoaded) return
    const wasIn = this.mods.includes(mod)
    this.starting.delete(mod)
    this.#setMods(this.mods.filter(other => other !== mod))
    // First, so that readers can still see its timers.
    if (wasIn) this.trace.emit('unload', { mod: mod.name, reason })
    mod.release()
  }

  dispose(): void {
    for (const mod of [...this.mods, ...this.starting]) this.unload(mod, 'ended')
    this.budgets.stop()
  }

  /** Sends one of the engine's events down the chain. */
  raise<N extends CoreEventName>(
    event: N,
    e: EventOf[N],
    options?: RaiseOptions<HandlerOf<N>>,
  ): SyncPromise<ResultOf[N]> {
    return this.raiseUnchecked(event, e, options)
  }

  /**
   * Where no type can be known: a name that comes from outside, a mod's own nouns, or a tree as data. An `e` that is
   * raised again and again may come as a `Packet`, to be encoded once.
   */
  raiseUnchecked<Result = Fields>(event: string, e: object, options: RaiseOptions = {}): SyncPromise<Result> {
    const packet = e instanceof Packet ? (e as Packet<Fields>) : Packet.of(e as Fields)
    return new RaisedEvent<Result>(this, event, packet, options).done
  }

  /** Sends an event down the given hooks as a part of a mod's call, with which it ends. */
  raiseWithin(
    call: Call,
    event: string,
    e: object,
    options: RaiseOptions & Pick<Dispatch, 'hooks'>,
  ): SyncPromise<unknown> {
    const { hooks, only, check, core } = options
    const bottom = bottomOf(this, event, call.facts, core)
    const dispatch = { event, hooks, cause: call.cause, caller: call.facts.frame, only, check, bottom }
    const done = new SyncPromise<unknown>()
    const sink: Sink = { ...NOWHERE, answer: result => done.resolve(result.value), fail: done.reject }
    const link = descend(dispatch, 0, 0, Packet.of(e as Fields), sink)
    call.onCancel(() => link.cancel())
    return done
  }

  isHooked(event: string): boolean {
    if (this.hooks.hearing(event).length > 0) return true
    return event.startsWith('classic.') && this.commandHooks.hears(event.slice('classic.'.length))
  }

  /** Calls a function that a realm exposed. What it throws comes back as a `GuestError`. */
  invoke(
    mod: Mod,
    handle: number,
    args: readonly unknown[],
    cause: Cause,
    skipsOwnHooks = false,
  ): SyncPromise<unknown> {
    const data = encode(args, 'drop')
    return new RealmTask(mod, id => ({ op: 'invoke', id, handle, data }), { cause, skipsOwnHooks }).done
  }

  /** Says what each event does at the bottom of the chain. */
  serve(handlers: Handlers): void {
    this.routes.add('handler', handlers as Record<string, Handler>)
  }

  /** Says what happens to a mod's call before and after the chain. */
  define(methods: Methods): void {
    this.routes.add('method', methods as Record<string, AnyMethod>)
  }

  /** For what cuts across owners, such as a simulated outage. It runs before the method's own `prepare`. */
  intercept(interceptors: Record<string, Interceptor>): void {
    this.routes.add('interceptor', interceptors)
  }

  /** Answers `runtime.ask(service)`. A service that nobody provides answers `undefined`. */
  provide(service: string, handler: Handler): void {
    this.#services.set(service, handler)
  }

  handlerOf(event: string): Handler | undefined {
    return this.routes.handlerOf(event) ?? addedHandler(this, event)
  }

  serviceOf(name: string): Handler | undefined {
    return this.#services.get(name)
  }

  newId(): number {
    return ++this.#lastId
  }

  #openBudgets(): TimeBudget[] {
    const open: TimeBudget[] = []
    for (const mods of [this.mods, this.starting])
      for (const { tasks } of mods) for (const { budget } of tasks.values()) open.push(budget)
    return open
  }

  #setMods(mods: readonly Mod[]): void {
    this.mods = mods
    this.hooks.forget()
  }
}

/** A realm that was added can move from kernel to kernel, and its unfinished work moves with it. */
const latestMods = new WeakMap<Realm, Mod>()

/** Only the mod's realm may look at what was thrown, since looking can run the mod's code. */
function tellOfUnhandled(frame: object, reason: unknown): void {
  const { mod } = frame as Frame
  ;(latestMods.get(mod.realm) ?? mod).post({ op: 'unhandled', reason }, frame as Frame)
}
