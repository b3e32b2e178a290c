// Estimates why a mod is making a call. No engine tells a hook that, so it goes by what has just happened.
import type { SpendClass } from '../types/index.d.ts'

/** Work may go on for this long after what caused it, or after its last call was answered. */
const GRACE_MS = 1000
/** A tick that spends does so at once. */
const TICK_MS = 250
/** A call so soon after so rare a tick is no coincidence. */
const RARE_PERIOD_MS = 5000
const MOST_LATE_REQUESTS = 10
const MOST_PER_TURN_WAIT_MS = 5 * 60_000
const MOST_PERIODS = 50

/** A reason for a mod's code to be running. */
export interface Cause {
  readonly class: SpendClass
  /** Until when it explains a call. */
  until: number
  /** By mod: the requests made since its command or turn ended. Unset while that lasts. */
  readonly late?: Map<string, number>
  readonly hasWaited?: boolean
  /** Of the repeating timer whose tick it is. */
  readonly period?: number
}

interface ModCauses {
  openActs: number
  /** Its command or press that has just ended. */
  act?: Cause
  /** Its one-shot timer that has just fired. */
  timer?: Cause
  tick?: Cause
  /** By period: whether that timer's ticks are likely to spend. */
  readonly periods: Map<number, boolean>
}

const lasting = (spendClass: SpendClass): Cause => ({ class: spendClass, until: Infinity })
const ended = (spendClass: SpendClass): Cause => ({ class: spendClass, until: Date.now() + GRACE_MS, late: new Map() })

export const UNATTENDED = lasting('unattended')
/** The session is busy and no turn runs, so some command does, which the guard is too far in to hear. */
export const UNHEARD_COMMAND = lasting('asked')
const ASKED = lasting('asked')
const PER_TURN = lasting('perTurn')

export class Attention {
  /** Mods that have commands and may be further out than the guard. */
  readonly #unheard = new Set<string>()
  readonly #inside = new Set<string>()
  readonly #mods = new Map<string, ModCauses>()
  /** The running turns, by agent id: whether the person is behind each. */
  readonly #turns = new Map<string | undefined, boolean>()
  #openTurnEvents = 0
  #afterTurn: Cause | undefined
  #afterCommand: Cause | undefined
  #isBusy = false
  #hasStarted = false

  causeOf(mod: string): Cause {
    const { openActs, act, timer, tick, periods } = this.#of(mod)
    const holds = (cause: Cause | undefined): cause is Cause =>
      cause !== undefined && Date.now() <= cause.until && (cause.late?.get(mod) ?? 0) < MOST_LATE_REQUESTS
    const isUnheard = this.#unheard.has(mod)
    // Where in doubt between the person and a tick, the person wins: a broken command is worse than one request.
    if (openActs > 0) return ASKED
    if (holds(timer)) return timer
    if (this.#openTurnEvents > 0) return holds(act) ? act : PER_TURN
    if (holds(tick) && (tick.period === undefined || periods.get(tick.period))) return tick
    if (isUnheard && this.#isCommandRunning) return UNHEARD_COMMAND
    if (holds(act)) return act
    if ([...this.#turns.values()].includes(true)) return PER_TURN
    if (holds(this.#afterTurn)) return this.#afterTurn
    if (isUnheard && holds(this.#afterCommand)) return this.#afterCommand
    return holds(tick) ? tick : UNATTENDED
  }

  /** As `causeOf`, for a call that spends. */
  spend(mod: string): Cause {
    const cause = this.causeOf(mod)
    const causes = this.#of(mod)
    cause.late?.set(mod, (cause.late.get(mod) ?? 0) + 1)
    // A tick explains one request, so that the next can be a turn's.
    if (cause === causes.tick) causes.tick = undefined
    if (cause.period !== undefined && causes.periods.has(cause.period)) causes.periods.set(cause.period, true)
    return cause
  }

  /** A slow call has been answered, and the work that made it goes on. */
  answered(mod: string, cause: Cause): void {
    const causes = this.#of(mod)
    if (cause.class === 'unattended') {
      if (cause !== UNATTENDED) causes.tick = { ...cause, until: Date.now() + TICK_MS }
    } else if (cause.late) {
      // Or a timer that polls would keep a command of long ago alive.
      if ((causes.tick?.until ?? 0) - TICK_MS < cause.until - GRACE_MS) cause.until = Date.now() + GRACE_MS
    } else if (this.causeOf(mod).class === 'unattended') causes.act = ended(cause.class)
  }

  /** A one-shot timer or a sleep, set for `cause`, has run its course. The person's asking lasts for one. */
  fired(mod: string, cause: Cause, ms: number): void {
    const causes = this.#of(mod)
    const isTooLate = cause.hasWaited || (cause.class === 'perTurn' && ms > MOST_PER_TURN_WAIT_MS)
    if (cause.class !== 'unattended' && !isTooLate) {
      causes.timer = { ...ended(cause.class), ...(cause.late && { late: cause.late }), hasWaited: true }
    } else {
      if (causes.timer === cause) causes.timer = undefined
      causes.tick = { class: 'unattended', until: Date.now() + TICK_MS }
    }
  }

  /** A repeating timer begins a period. A fast one that was there from the start most likely only draws. */
  periodBegan(mod: string, ms: number): void {
    const { periods } = this.#of(mod)
    if (periods.has(ms) || periods.size >= MOST_PERIODS) return
    periods.set(ms, ms >= RARE_PERIOD_MS || this.causeOf(mod).class !== 'unattended')
  }

  ticked(mod: string, period: number): void {
    this.#of(mod).tick = { class: 'unattended', until: Date.now() + TICK_MS, period }
  }

  /** The person runs the mod's command, or uses its control. */
  async act<T>(mod: string, work: () => Promise<T>): Promise<T> {
    const causes = this.#of(mod)
    causes.openActs++
    try {
      return await work()
    } finally {
      causes.openActs--
      causes.act = ended('asked')
    }
  }

  /** The person has answered the mod's question. */
  answeredQuestion(mod: string): void {
    this.#of(mod).timer = ended('asked')
  }

  /** One of the short events of the person's prompt or turn, in which mods do their work for that turn. */
  async turnEvent<T>(work: () => Promise<T>): Promise<T> {
    this.#openTurnEvents++
    try {
      return await work()
    } finally {
      this.#openTurnEvents--
      this.#afterTurn = ended('perTurn')
    }
  }

  turnBegan(agentId: string | undefined, isAttended: boolean): void {
    this.#turns.set(agentId, isAttended)
    if (isAttended || agentId !== undefined) return
    // What follows is this turn's doing, however soon it comes after the person's.
    this.#afterTurn = this.#afterCommand = undefined
    for (const causes of this.#mods.values()) causes.act = causes.timer = undefined
  }

  isAttended(agentId: string | undefined): boolean {
    return this.#turns.get(agentId) ?? false
  }

  turnEnded(agentId: string | undefined): void {
    this.#turns.delete(agentId)
    // The session stays busy a little longer, and that is no command.
    if (!this.#afterTurn && this.#turns.size === 0) this.#isBusy = false
  }

  setBusy(isBusy: boolean): void {
    if (this.#isCommandRunning && !isBusy && (this.#afterTurn?.until ?? 0) < Date.now()) {
      this.#afterCommand = ended('asked')
    }
    this.#isBusy = isBusy
  }

  started(): void {
    this.#hasStarted = true
  }

  hasCommand(mod: string): void {
    if (!this.#inside.has(mod)) this.#unheard.add(mod)
  }

  isInside(mod: string): void {
    this.#inside.add(mod)
    this.#unheard.delete(mod)
  }

  get unheardMods(): string[] {
    return [...this.#unheard]
  }

  get #isCommandRunning(): boolean {
    return this.#hasStarted && this.#isBusy && !this.#turns.has(undefined)
  }

  #of(mod: string): ModCauses {
    const causes = this.#mods.get(mod) ?? { openActs: 0, periods: new Map() }
    this.#mods.set(mod, causes)
    return causes
  }
}
