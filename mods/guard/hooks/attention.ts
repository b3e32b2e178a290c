// Estimates why a mod is making a call. No engine tells a hook that, so it goes by what has just happened.
import type { SpendClass } from '../types/index.d.ts'
import { type Silence, Silences } from './unheard.ts'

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
  readonly period?: number | undefined
  /** Where a command that the guard cannot hear may be the real cause. */
  readonly silence?: Silence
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
/** The session is busy with nothing that the guard hears, so it must be a command of a mod further out. */
export const UNHEARD_COMMAND = lasting('asked')
const ASKED = lasting('asked')
const PER_TURN = lasting('perTurn')

/** The cause, now that more is known of its silence. */
export function inHindsight(mod: string, cause: Cause): Cause {
  if (!cause.silence) return cause
  const { outcome } = cause.silence
  if (!outcome || outcome.commandOf === mod) return UNHEARD_COMMAND
  return outcome.isPersonsPrompt ? PER_TURN : cause
}

export class Attention {
  readonly silences = new Silences()
  /** Mods that have commands and may be further out than the guard. */
  readonly #unheard = new Set<string>()
  readonly #inside = new Set<string>()
  readonly #mods = new Map<string, ModCauses>()
  /** The running turns, by agent id: whether the person is behind each. */
  readonly #turns = new Map<string | undefined, boolean>()
  #openTurnEvents = 0
  #afterTurn: Cause | undefined

  causeOf(mod: string): Cause {
    return this.#orUnheard(mod, this.#heardCauseOf(mod))
  }

  #orUnheard(mod: string, cause: Cause): Cause {
    const silence = this.#unheard.has(mod) && cause.class !== 'asked' && this.silences.current
    return silence ? { ...cause, silence } : cause
  }

  #heardCauseOf(mod: string): Cause {
    const { openActs, act, timer, tick, periods } = this.#of(mod)
    const holds = (cause: Cause | undefined): cause is Cause =>
      cause !== undefined && Date.now() <= cause.until && (cause.late?.get(mod) ?? 0) < MOST_LATE_REQUESTS
    // Where in doubt between the person and a tick, the person wins: a broken command is worse than one request.
    if (openActs > 0) return ASKED
    if (holds(timer)) return timer
    if (this.#openTurnEvents > 0) return holds(act) ? act : PER_TURN
    if (holds(tick) && (tick.period === undefined || periods.get(tick.period))) return tick
    if (holds(act)) return act
    if ([...this.#turns.values()].includes(true)) return PER_TURN
    if (holds(this.#afterTurn)) return this.#afterTurn
    return holds(tick) ? tick : UNATTENDED
  }

  /** As `causeOf`, for a call that spends. */
  spend(mod: string): Cause {
    const cause = this.#heardCauseOf(mod)
    const causes = this.#of(mod)
    cause.late?.set(mod, (cause.late.get(mod) ?? 0) + 1)
    // A tick explains one request, so that the next can be a turn's.
    if (cause === causes.tick) causes.tick = undefined
    if (cause.period !== undefined && causes.periods.has(cause.period)) causes.periods.set(cause.period, true)
    return this.#orUnheard(mod, cause)
  }

  /** A slow call has been answered, and the work that made it goes on. */
  answered(mod: string, estimate: Cause): void {
    const cause = inHindsight(mod, estimate)
    const causes = this.#of(mod)
    if (cause.class === 'unattended') {
      if (cause.until !== Infinity)
        causes.tick = { class: cause.class, period: cause.period, until: Date.now() + TICK_MS }
    } else if (cause.late) {
      // Or a timer that polls would keep a command of long ago alive.
      if ((causes.tick?.until ?? 0) - TICK_MS < cause.until - GRACE_MS) cause.until = Date.now() + GRACE_MS
    } else if (this.causeOf(mod).class === 'unattended') causes.act = ended(cause.class)
  }

  /** A one-shot timer or a sleep, set for `cause`, has run its course. The person's asking lasts for one. */
  fired(mod: string, estimate: Cause, ms: number): void {
    const cause = inHindsight(mod, estimate)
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
    periods.set(ms, ms >= RARE_PERIOD_MS || inHindsight(mod, this.causeOf(mod)).class !== 'unattended')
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
      this.#acted(mod)
    }
  }

  #acted(mod: string): void {
    const causes = this.#of(mod)
    causes.act = ended('asked')
    // The prompt that a command has queued comes now, and is not the work of an earlier tick.
    causes.tick = undefined
  }

  /** The conversation shows that the person has run a command. */
  commandRan(owner: string | undefined): void {
    this.silences.explain({ commandOf: owner })
    if (owner && this.#unheard.has(owner)) this.#acted(owner)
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
    this.silences.began(agentId ?? 'turn')
    if (isAttended || agentId !== undefined) return
    // What follows is this turn's doing, however soon it comes after the person's.
    this.#afterTurn = undefined
    for (const causes of this.#mods.values()) causes.act = causes.timer = undefined
  }

  isAttended(agentId: string | undefined): boolean {
    return this.#turns.get(agentId) ?? false
  }

  turnEnded(agentId: string | undefined): void {
    this.#turns.delete(agentId)
    this.silences.ended(agentId ?? 'turn')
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

  #of(mod: string): ModCauses {
    const causes = this.#mods.get(mod) ?? { openActs: 0, periods: new Map() }
    this.#mods.set(mod, causes)
    return causes
  }
}
