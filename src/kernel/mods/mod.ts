import type { PluginProvides } from 'claude-code'
import Queue from 'yocto-queue'
import { hasTrait } from '../../api/events.ts'
import type { Fields } from '../../api/methods.ts'
import type { Tier } from '../../api/patterns.ts'
import { IdTable } from '../../base/id-table.ts'
import { LIMITS } from '../../base/limits.ts'
import type { Plugin } from '../../plugin/plugin.ts'
import { decode, encode } from '../../realm/codec.ts'
import { unpack } from '../../realm/parcel.ts'
import type { GuestMessage, HostMessage, RequestMessage, TaskMessage, TimerKind } from '../../realm/protocol.ts'
import type { Realm } from '../../realm/realm.ts'
import { Cause } from '../cause.ts'
import { startAsk, startCall } from '../chain/call-path.ts'
import type { Frame } from '../chain/frame.ts'
import type { Hook } from '../chain/hooks.ts'
import { Pipe } from '../chain/pipe.ts'
import type { Kernel } from '../kernel.ts'
import type { Clock } from '../loop/clock.ts'
import { memoryGuard } from '../loop/memory.ts'
import type { Steppable } from '../loop/scheduler.ts'
import type { SyncPromise } from '../loop/sync-promise.ts'
import type { TimeBudget } from '../loop/time-budget.ts'
import { watchdog } from '../loop/watchdog.ts'
import type { Failure } from '../trace.ts'
import { RealmReply } from './realm-reply.ts'
import { RealmTask } from './realm-task.ts'
import { Timer } from './timers.ts'

/** Something that the kernel has asked a realm to do. */
export interface Task {
  readonly budget: TimeBudget
  receive(message: TaskMessage): void
  abandon(): void
}

export interface ModSlot {
  /** What `plugin.register` hooks left of its parts. Ask `isAdmitted`. */
  readonly narrowed?: Partial<PluginProvides> | undefined
  readonly name: string
  readonly tier: Exclude<Tier, 'core'>
  /** Its place within the tier, lowest outermost. */
  readonly rank: number
  /** Unset for a realm that is not a plugin's. In a chain, such a realm stands for the engine. */
  readonly plugin?: Plugin
  readonly options?: Fields
  /** In place of the usual time budgets of its hooks and their handlers. */
  readonly hookBudgetMs?: number
  /** Why it may make no call on `$`. */
  readonly callRefusal?: string
  /** What `runtime.now` reads in its realm, where that is not the kernel's clock. */
  readonly clock?: Clock
}

/** So that a burst of messages from one mod cannot hold up the others. */
const MESSAGES_PER_STEP = 32

/** The kernel holds the arguments of open calls, a few times over, where no realm's measure would find them. */
const OPEN_SIZE = LIMITS.memoryBytes / 4

const NO_MESSAGES: readonly GuestMessage[] = []

/** Task numbers never repeat, because a realm can outlive many kernels. */
let lastTaskId = 0

/** One load of a plugin: its realm, and all that the kernel holds on its behalf. */
export class Mod implements Steppable {
  readonly name: string
  readonly tier: ModSlot['tier']
  readonly isPlugin: boolean
  readonly isVirtual: boolean
  /** `next.origin` for its calls. */
  readonly origin: string
  /** `next.trace` is costly, so only the links beneath a mod that reads it are recorded. */
  readonly readsTrace: boolean
  readonly hooks: Hook[] = []
  readonly tasks = new IdTable<Task>()
  readonly requests = new Map<number, Pipe>()
  readonly timers = new Map<number, Timer>()
  /** The characters in the arguments of its open calls. */
  openSize = 0
  isLoaded = true
  whyStopped: string | undefined

  readonly #ownFrame: Frame = { mod: this, cause: Cause.unattended('load'), run: undefined, isTimer: false }
  readonly #inbox = new Queue<{ readonly message: HostMessage; readonly frame: Frame }>()
  readonly #clock: Clock | undefined
  #messages = NO_MESSAGES
  #messagesRead = 0
  #isAwake = false
  #logged = { second: 0, lines: 0 }

  constructor(
    readonly kernel: Kernel,
    readonly realm: Realm,
    readonly slot: ModSlot,
  ) {
    this.#clock = slot.clock ?? (kernel.isVirtual ? kernel.clock : undefined)
    this.name = slot.name
    this.tier = slot.tier
    this.isVirtual = kernel.isVirtual
    this.isPlugin = slot.plugin !== undefined
    this.origin = JSON.stringify({ plugin: slot.name, tier: slot.tier, pluginId: `${slot.name}@inline` })
    const { usage } = realm
    this.readsTrace = usage?.names.includes('trace') ?? false
    memoryGuard.blame(realm.context, this)
    if (usage?.hasLoop) watchdog.start()
  }

  get liveTimers(): Timer[] {
    return [...this.timers.values()].filter(timer => timer.isLive)
  }

  post(message: HostMessage, frame: Frame = this.#ownFrame): void {
    if (!this.isLoaded) return
    this.#inbox.enqueue({ message, frame })
    if (this.#isAwake) return
    this.#isAwake = true
    this.kernel.scheduler.wake(this)
  }

  /** Runs the `register` of a module of its realm. */
  register(entry: string, options: Fields, budgetMs = Infinity): SyncPromise<unknown> {
    const data = encode(options)
    return new RealmTask(this, id => ({ op: 'register', id, entry, data }), {
      cause: Cause.unattended('load'),
      budgetMs,
    }).done
  }

  /** Starts a timer that its realm knows by `handle`. */
  startTimer(handle: number, kind: TimerKind, ms: number, site?: string, frame: Frame = this.#ownFrame): void {
    const timer = new Timer(this, handle, kind, ms, site, frame)
    this.timers.set(handle, timer)
    timer.start()
  }

  openTask(task: Task): number {
    this.tasks.add(++lastTaskId, task)
    return lastTaskId
  }

  closeTask(id: number): void {
    this.tasks.take(id)
  }

  step(): boolean {
    if (this.#messagesRead === this.#messages.length) this.#deliver()
    for (let count = 0; count < MESSAGES_PER_STEP && this.#messagesRead < this.#messages.length; count++) {
      this.#read(this.#messages[this.#messagesRead++] as GuestMessage)
    }
    this.#isAwake = this.#messagesRead < this.#messages.length || this.#inbox.size > 0
    return this.#isAwake
  }

  /** Unloads it for misbehaving. */
  stop(reason: string, lostMs = 0): void {
    if (!this.isVirtual) this.kernel.budgets.forgive(lostMs)
    if (!this.isLoaded) return
    this.whyStopped = reason
    // One that is still loading is reported as a mod that did not load, and a realm of Clients by its Clients.
    if (!this.kernel.starting.has(this) && this.kernel.mods.includes(this))
      this.report({ where: 'stopped', kind: 'timeout', error: { name: '', message: reason, stack: '' } })
    this.kernel.unload(this, 'stopped')
  }

  /** Ends its timers and calls, and lets the dispatches that it was in go on. For `Kernel.unload`. */
  release(): void {
    this.isLoaded = false
    this.#inbox.clear()
    this.#messages = NO_MESSAGES
    this.#messagesRead = 0
    for (const timer of [...this.timers.values()]) timer.cancel()
    for (const task of this.tasks.values()) task.abandon()
    for (const pipe of [...this.requests.values()]) if (!pipe.isTakenOver) pipe.cancel()
    const { plugin } = this.slot
    const { spares } = this.kernel
    if (plugin && spares && !this.whyStopped && this.realm.reset()) spares.set(plugin, this.realm)
    else if (plugin) this.realm.close()
  }

  /** `site` stands in where the error has no place of its own. */
  report(failure: Omit<Failure, 'mod' | 'position'>, site?: string): void {
    if (!this.kernel.trace.hears('failure')) return
    const { stack, position = this.realm.locate(site) } = this.realm.locateStack(failure.error.stack)
    this.kernel.trace.emit('failure', { ...failure, mod: this.name, error: { ...failure.error, stack }, position })
  }

  #deliver(): void {
    const next = this.#inbox.dequeue()
    if (!next) return
    this.#messagesRead = 0
    this.#messages = NO_MESSAGES
    const messages = this.realm.deliver(next.message, next.frame, this.#clock?.now() ?? 0)
    if (messages) this.#messages = messages
    else this.stop('it broke the globals that its realm runs on')
  }

  #read(message: GuestMessage): void {
    const given = message.frame as Frame | undefined
    // In a realm that came from another kernel, work can still carry that kernel's frames.
    const frame = given?.mod === this ? given : this.#ownFrame
    switch (message.op) {
      case 'call':
      case 'ask':
        return this.#request(message, frame)
      case 'pull':
        return this.requests.get(message.id)?.pull()
      case 'cancel':
        return this.requests.get(message.id)?.cancel()
      case 'on':
      case 'catch':
        return this.#hook(message)
      case 'entered':
        return this.#entered(message.id)
      case 'reached':
        return this.kernel.trace.emit('ran', { mod: this.name, probe: message.probe })
      case 'arm':
        return this.startTimer(message.id, message.kind, message.ms, message.site, frame)
      case 'rearm':
        return this.timers.get(message.id)?.wait()
      case 'ticked':
        return this.timers.get(message.id)?.ticked()
      case 'clear':
        return this.timers.get(message.id)?.cancel()
      case 'fault':
        return this.report(
          { where: message.where, kind: 'throw', error: message.error, cause: frame.cause },
          frame.site,
        )
      case 'undrawable': {
        const { element, surface, site } = message
        return this.kernel.trace.emit('undrawable', {
          mod: this.name,
          element,
          surface,
          position: this.realm.locate(site),
        })
      }
      case 'console':
        if (this.#mayLog())
          this.kernel.trace.emit('console', { mod: this.name, level: message.level, text: message.text })
        return
      default:
        return this.#tell(message)
    }
  }

  #tell(message: TaskMessage): void {
    const task = this.tasks.get(message.task)
    if (task) task.receive(message)
    else if (message.op === 'next')
      this.post({ op: 'reject', id: message.id, data: 'next was called after its hook ended' })
  }

  #entered(id: number): void {
    const { trace } = this.kernel
    const hook = trace.hears('ran') && this.hooks.find(hook => hook.id === id)
    if (hook) trace.emit('ran', { mod: this.name, event: hook.pattern, position: this.realm.locate(hook.site) })
  }

  #mayLog(): boolean {
    if (!this.kernel.limitsLogs) return true
    const second = Math.floor(this.kernel.clock.now() / 1000)
    if (second !== this.#logged.second) this.#logged = { second, lines: 0 }
    if (++this.#logged.lines === LIMITS.linesPerSecond + 1) {
      const message = `it logged more than ${LIMITS.linesPerSecond} lines in a second, and the rest were dropped`
      this.report({ where: 'limit', kind: 'throw', error: { name: '', message, stack: '' } })
    }
    return this.#logged.lines <= LIMITS.linesPerSecond
  }

  #hook(message: Extract<GuestMessage, { op: 'on' | 'catch' }>): void {
    if (message.op === 'catch') {
      const hook = this.hooks.findLast(({ id }) => id === message.id)
      if (hook) hook.hasHandler = true
      return
    }
    const { id, pattern, namesPlugin, namesComponent, site } = message
    const matcher = message.matcher === '{}' ? undefined : (decode(message.matcher) as Fields)
    this.hooks.push({ mod: this, id, pattern, matcher, namesPlugin, namesComponent, site, hasHandler: false })
    this.kernel.hooks.forget()
  }

  #request({ op, id, name: method, data, isStreamed, site }: RequestMessage, frame: Frame): void {
    const isNotice = id === 0
    if (isNotice && hasTrait(method, 'logs') && !this.#mayLog()) return
    const reply = new RealmReply(this, isNotice ? -this.kernel.newId() : id)
    if (this.requests.size >= LIMITS.openCalls || this.openSize >= OPEN_SIZE) {
      const most = this.openSize >= OPEN_SIZE ? `${OPEN_SIZE} characters in its calls` : `${LIMITS.openCalls} calls`
      reply.fail(new Error(`${this.name}: $.${method}: a mod may have ${most} open at once`))
      return
    }
    const pipe = new Pipe(reply)
    const facts = { method, cause: frame.cause, frame, site, isStreamed }
    const start = op === 'call' ? startCall : startAsk
    pipe.source = start(this.kernel, facts, unpack(data) as Fields, pipe)
    if (!isNotice && !hasTrait(method, 'usesBudget') && frame.run?.isOpen) reply.hold(frame.run.budget)
    reply.follow(pipe, data)
    if (!this.isLoaded) pipe.cancel()
  }
}
