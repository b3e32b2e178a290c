// A guard that is not first cannot hear the commands of the mods before it. It sees only that the session is busy.

/** A queued prompt makes the session busy too, and is heard within this time. */
const PROMPT_HEARD_MS = 250

/** A time in which the session is busy with nothing that the guard hears. */
export interface Silence {
  /** From when it can be taken for a command. */
  readonly trustedAt: number
  /** What it turned out to be. Unset while it lasts. */
  outcome?: { readonly commandOf?: string | undefined; readonly isPersonsPrompt?: boolean }
}

export class Silences {
  current: Silence | undefined
  #isBusy = false
  /** Prompts, commands and turns. At first, the session's start. */
  readonly #heard = new Set<unknown>(['start'])

  setBusy(isBusy: boolean): void {
    this.#isBusy = isBusy
    if (isBusy) this.#open()
    else this.explain({})
  }

  began(work: unknown, outcome: NonNullable<Silence['outcome']> = {}): void {
    this.#heard.add(work)
    this.explain(outcome)
  }

  /** A command may follow with no idle time between. */
  ended(work: unknown): void {
    this.#heard.delete(work)
    this.#open()
  }

  explain(outcome: NonNullable<Silence['outcome']>): void {
    if (this.current) this.current.outcome = outcome
    this.current = undefined
    this.#open()
  }

  #open(): void {
    if (this.#isBusy && this.#heard.size === 0) this.current ??= { trustedAt: Date.now() + PROMPT_HEARD_MS }
  }
}
