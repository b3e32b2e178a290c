import type { ClassicOwnFields, SessionState } from 'claude-code'
import type { Kernel } from '../kernel/kernel.ts'

type WaitingFor = NonNullable<SessionState['waitingFor']>
type Notification = ClassicOwnFields['Notification']

/** How long the person may leave a question, or an answer, before `classic.Notification` calls them back. */
const REMINDERS = {
  waiting: { afterMs: 6_000, notification_type: 'permission_prompt', message: 'tickover needs your answer' },
  idle: { afterMs: 60_000, notification_type: 'idle_prompt', message: 'tickover is waiting for your input' },
}

/** What the session is doing. It raises `session.state`, and nothing waits for those hooks. */
export class Activity {
  readonly #holds = new Set<SessionState>()
  /** What hooks heard last. */
  #told: SessionState = { status: 'idle' }
  #isTelling = false
  #hasMore = false
  #hasNewAnswer = false
  #cancelReminder: (() => void) | undefined

  /** `notify` is unset where nobody is there to call back. */
  constructor(
    private readonly kernel: Kernel,
    private readonly notify?: (notification: Notification) => void,
  ) {}

  get state(): SessionState {
    const holds = [...this.#holds]
    return holds.find(({ status }) => status === 'waiting') ?? holds[0] ?? { status: 'idle' }
  }

  /** The session is busy, or waits for the person, until the result is called. */
  hold(waitingFor?: WaitingFor): () => void {
    const state: SessionState = waitingFor ? { status: 'waiting', waitingFor } : { status: 'busy' }
    this.#holds.add(state)
    this.#update()
    return () => {
      if (this.#holds.delete(state)) this.#update()
    }
  }

  /** A turn has ended, so there is something for the person to come back to. */
  noteAnswer(): void {
    this.#hasNewAnswer = true
  }

  /** A mod that has just loaded takes the session to be idle. */
  retell(): void {
    if (this.state.status !== 'idle') this.#tell()
  }

  stop(): void {
    this.#hasNewAnswer = false
    this.#cancelReminder?.()
  }

  #update(): void {
    const { state } = this
    if (state.status === this.#told.status && state.waitingFor === this.#told.waitingFor) return
    this.#told = state
    this.#remindLater(state)
    this.#tell()
  }

  /** One at a time. Changes that come meanwhile fold into the latest. */
  #tell(): void {
    if (!this.kernel.isHooked('session.state')) return
    this.#hasMore = this.#isTelling
    if (this.#isTelling) return
    this.#isTelling = true
    const done = (): void => {
      this.#isTelling = false
      if (this.#hasMore) this.#tell()
    }
    this.kernel.raise('session.state', this.#told, { core: ({ status }) => ({ status }) }).listen(done, done)
  }

  #remindLater({ status }: SessionState): void {
    const { kernel, notify } = this
    const isDue = status === 'waiting' || (status === 'idle' && this.#hasNewAnswer)
    this.#cancelReminder?.()
    if (status === 'idle') this.#hasNewAnswer = false
    if (!isDue || !notify || !kernel.isHooked('classic.Notification')) return
    const { afterMs, ...notification } = REMINDERS[status]
    this.#cancelReminder = kernel.clock.after(afterMs, () => notify(notification))
  }
}
