import Queue from 'yocto-queue'
import { LIMITS } from '../api/limits.ts'
import type { Fields } from '../api/methods.ts'
import type { Tier } from '../api/patterns.ts'
import type { Plugin } from '../plugin/plugin.ts'
import { decode } from '../realm/codec.ts'
import type { Letter, Message, RequestLetter, TaskLetter } from '../realm/protocol.ts'
import type { Realm } from '../realm/realm.ts'
import type { Allowance } from './allowance.ts'
import { startAsk, startCall } from './calls.ts'
import { Cause } from './cause.ts'
import type { Clock } from './clock.ts'
import type { Frame } from './frame.ts'
import type { Hook } from './hooks.ts'
import type { Kernel } from './kernel.ts'
import { memoryGuard } from './memory.ts'
import { Pipe } from './pipe.ts'
import { Reply } from './reply.ts'
import type { Lane } from './scheduler.ts'
import { Timer } from './timers.ts'
import type { Failure } from './trace.ts'
import { watchdog } from './watchdog.ts'

/** Something that the kernel has asked a realm to do. */
export interface Task {
  readonly allowance: Allowance
  receive(letter: TaskLetter): void
  abandon(): void
}

export interface Seat {
  readonly name: string
  readonly tier: Exclude<Tier, 'core'>
  /** Its place within the tier, lowest outermost. */
  readonly rank: number
  /** Unset for a realm that is not a plugin's, such as a test file's. */
  readonly plugin?: Plugin
  readonly options?: Fields
  /** A test's hooks have no time budget. */
  readonly isTest?: boolean
  /** What `runtime.now` reads in its realm, where that is not the kernel's clock. */
  readonly clock?: Clock
}

/** So that a burst of letters from one mod cannot hold up the others. */
const LETTERS_PER_STEP = 32

/** The kernel holds the arguments of open calls, a few times over, where no realm's measure would find them. */
const OPEN_SIZE = LIMITS.memoryBytes / 4

const NO_LETTERS: readonly Letter[] = []

/** Task numbers never repeat, because a test file's realm outlives many kernels. */
let lastTaskId = 0

/** One load of a plugin: its realm, and all that the kernel holds on its behalf. */
export class Mod implements Lane {
  readonly name: string
  readonly tier: Seat['tier']
  readonly isTest: boolean
  /** `next.origin` for its calls. */
  readonly origin: string
  /** `next.trace` is dear, so it is only kept for code that names it. */
  readonly readsTrace: boolean
  readonly hooks: Hook[] = []
  readonly tasks = new Map<number, Task>()
  readonly requests = new Map<number, Pipe>()
  readonly timers = new Map<number, Timer>()
  /** The characters in the arguments of its open calls. */
  openSize = 0
  isLoaded = true
  whyStopped: string | undefined

  readonly #ownFrame: Frame = { mod: this, cause: Cause.unattended('load'), run: undefined, isTimer: false }
  readonly #inbox = new Queue<{ readonly message: Message; readonly frame: Frame }>()
  readonly #clock: Clock | undefined
  #letters = NO_LETTERS
  #lettersRead = 0
  #isAwake = false
  #logged = { second: 0, lines: 0 }

  constructor(
    readonly kernel: Kernel,
    readonly realm: Realm,
    readonly seat: Seat,
  ) {
    this.#clock = seat.clock ?? (kernel.isVirtual ? kernel.clock : undefined)
    this.name = seat.name
    this.tier = seat.tier
    this.isTest = seat.isTest ?? false
    this.origin = JSON.stringify({ plugin: seat.name, tier: seat.tier, pluginId: `${seat.name}@inline` })
    this.readsTrace = realm.mentions(/trace/)
    memoryGuard.blame(realm.context, this)
    if (realm.mentions(/\b(for|while)\s*\(|\bfor await\b/)) watchdog.start()
  }

  get liveTimers(): Timer[] {
    return [...this.timers.values()].filter(timer => timer.isLive)
  }

  post(message: Message, frame: Frame = this.#ownFrame): void {
    if (!this.isLoaded) return
    this.#inbox.enqueue({ message, frame })
    if (this.#isAwake) return
    this.#isAwake = true
    this.kernel.scheduler.wake(this)
  }

  openTask(task: Task): number {
    this.tasks.set(++lastTaskId, task)
    return lastTaskId
  }

  closeTask(id: number): void {
    this.tasks.delete(id)
  }

  step(): boolean {
    if (this.#lettersRead === this.#letters.length) this.#deliver()
    for (let count = 0; count < LETTERS_PER_STEP && this.#lettersRead < this.#letters.length; count++) {
      this.#read(this.#letters[this.#lettersRead++] as Letter)
    }
    this.#isAwake = this.#lettersRead < this.#letters.length || this.#inbox.size > 0
    return this.#isAwake
  }

  /** Unloads it for misbehaving. */
  stop(reason: string, lostMs = 0): void {
    if (!this.kernel.isVirtual) this.kernel.timekeeper.forgive(lostMs)
    if (!this.isLoaded) return
    this.whyStopped = reason
    // One that is still loading is reported as a mod that did not load.
    if (!this.kernel.starting.has(this))
      this.report({ where: 'stopped', kind: 'timeout', error: { name: '', message: reason, stack: '' } })
    this.kernel.unload(this, 'stopped')
  }

  /** Ends its timers and calls, and lets the dispatches that it was in go on. For `Kernel.unload`. */
  release(): void {
    this.isLoaded = false
    this.#inbox.clear()
    this.#letters = NO_LETTERS
    this.#lettersRead = 0
    for (const timer of [...this.timers.values()]) timer.cancel()
    for (const task of [...this.tasks.values()]) task.abandon()
    for (const pipe of [...this.requests.values()]) if (!pipe.isTakenOver) pipe.cancel()
    const { plugin } = this.seat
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
    const mail = this.#inbox.dequeue()
    if (!mail) return
    this.#lettersRead = 0
    this.#letters = NO_LETTERS
    const letters = this.realm.deliver(mail.message, mail.frame, this.#clock?.now() ?? 0)
    if (letters) this.#letters = letters
    else this.stop('it broke the globals that its realm runs on')
  }

  #read(letter: Letter): void {
    const given = letter.frame as Frame | undefined
    // In a realm that came from another kernel, work can still carry that kernel's frames.
    const frame = given?.mod === this ? given : this.#ownFrame
    switch (letter.op) {
      case 'call':
      case 'ask':
        return this.#request(letter, frame)
      case 'pull':
        return this.requests.get(letter.id)?.pull()
      case 'cancel':
        return this.requests.get(letter.id)?.cancel()
      case 'on':
      case 'catch':
        return this.#hook(letter)
      case 'arm': {
        const timer = new Timer(this, letter.id, letter.kind, letter.ms, letter.site, frame)
        this.timers.set(letter.id, timer)
        return timer.start()
      }
      case 'rearm':
        return this.timers.get(letter.id)?.wait()
      case 'ticked':
        return this.timers.get(letter.id)?.ticked()
      case 'clear':
        return this.timers.get(letter.id)?.cancel()
      case 'fault':
        return this.report({ where: letter.where, kind: 'throw', error: letter.error, cause: frame.cause }, frame.site)
      case 'console':
        if (this.#mayLog())
          this.kernel.trace.emit('console', { mod: this.name, level: letter.level, text: letter.text })
        return
      default:
        if (this.tasks.has(letter.task)) this.tasks.get(letter.task)?.receive(letter)
        else if (letter.op === 'next')
          this.post({ op: 'reject', id: letter.id, data: 'next was called after its hook ended' })
    }
  }

  #mayLog(): boolean {
    // Under a test's mock clock, a day passes in one second of this one.
    if (this.kernel.mods.at(-1)?.isTest) return true
    const second = Math.floor(this.kernel.clock.now() / 1000)
    if (second !== this.#logged.second) this.#logged = { second, lines: 0 }
    if (++this.#logged.lines === LIMITS.linesPerSecond + 1) {
      const message = `it logged more than ${LIMITS.linesPerSecond} lines in a second, and the rest were dropped`
      this.report({ where: 'limit', kind: 'throw', error: { name: '', message, stack: '' } })
    }
    return this.#logged.lines <= LIMITS.linesPerSecond
  }

  #hook(letter: Extract<Letter, { op: 'on' | 'catch' }>): void {
    if (letter.op === 'catch') {
      const hook = this.hooks.findLast(({ id }) => id === letter.id)
      if (hook) hook.hasHandler = true
      return
    }
    const { id, pattern, namesPlugin, site } = letter
    const matcher = letter.matcher === '{}' ? undefined : (decode(letter.matcher) as Fields)
    this.hooks.push({ mod: this, id, pattern, matcher, namesPlugin, site, hasHandler: false })
    this.kernel.hooks.forget()
  }

  #request({ op, id, name: method, data, isStreamed, site }: RequestLetter, frame: Frame): void {
    const isNotice = id === 0
    if (isNotice && (method === 'ui.log' || method === 'ui.toast') && !this.#mayLog()) return
    const reply = new Reply(this, isNotice ? -this.kernel.newId() : id)
    if (this.requests.size >= LIMITS.openCalls || this.openSize >= OPEN_SIZE) {
      const most = this.openSize >= OPEN_SIZE ? `${OPEN_SIZE} characters in its calls` : `${LIMITS.openCalls} calls`
      reply.fail(new Error(`${this.name}: $.${method}: a mod may have ${most} open at once`))
      return
    }
    const pipe = new Pipe(reply)
    const facts = { method, cause: frame.cause, frame, site, isStreamed }
    const start = op === 'call' ? startCall : startAsk
    pipe.source = start(this.kernel, facts, decode(data) as Fields, pipe)
    // A sleep is the hook's own time.
    if (!isNotice && method !== 'clock.sleep' && frame.run?.isOpen) reply.hold(frame.run.allowance)
    reply.follow(pipe, data.length)
    if (!this.isLoaded) pipe.cancel()
  }
}
