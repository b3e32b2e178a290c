import type { Scheduler } from '../../kernel/loop/scheduler.ts'
import { type Entry, entriesOf, type Lines } from './entries.ts'

/** How far one conversation has been played. */
export class Cursor {
  readonly #entries: AsyncGenerator<Entry>
  #next: Promise<IteratorResult<Entry, undefined>> | undefined
  /** How many entries have been played or passed over. */
  position = 0

  constructor(
    lines: Lines,
    private readonly scheduler: Scheduler,
    isSubagent = false,
  ) {
    this.#entries = entriesOf(lines, isSubagent)
  }

  async peek(): Promise<Entry | undefined> {
    this.#next ??= this.scheduler.track(this.#entries.next())
    return (await this.#next).value
  }

  /** Moves past the entry that `peek` gave. */
  advance(): void {
    this.#next = undefined
    this.position++
  }

  /** Moves past all that `isPassed` takes, and gives the next. */
  async skip(isPassed: (entry: Entry) => boolean): Promise<Entry | undefined> {
    for (;;) {
      const entry = await this.peek()
      if (!entry || !isPassed(entry)) return entry
      this.advance()
    }
  }
}
