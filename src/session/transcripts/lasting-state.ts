import type { SessionAppendInput, StateAddress, StateWrite } from 'claude-code'
import { Cause } from '../../kernel/cause.ts'
import { SyncPromise } from '../../kernel/loop/sync-promise.ts'
import { stateKey } from '../../nouns/state.ts'
import type { Session } from '../session.ts'

/** The name of the rows that hold a value. One with no `value` ends what an earlier one kept. */
export const KEPT = 'state:kept'

/** How long hooks on the values that come back may hold up the start. */
const RESTORE_MS = 2_000

/** Keeps the values written with `lasts: 'transcript'` as rows of one conversation. */
export class LastingState {
  /** By address: what a resume would bring back. */
  readonly #kept = new Map<string, StateWrite>()

  constructor(
    private readonly session: Session,
    saved: readonly StateWrite[] = [],
  ) {
    for (const write of saved) this.#remember(write)
  }

  /** Writes each value as the engine, so that its owner's hook can check it. A write made meanwhile wins. */
  async restore(): Promise<void> {
    if (this.#kept.size === 0) return
    const { kernel } = this.session
    const over = new SyncPromise<unknown>()
    const cancel = kernel.budgets.deadline(RESTORE_MS, () => over.resolve(undefined))
    const cause = Cause.unattended('session.start')
    const writes = [...this.#kept.values()].map(write =>
      kernel.raise('state.set', { ...write, lasts: 'transcript', ifVersion: 0 }, { cause }),
    )
    void Promise.allSettled(writes).then(over.resolve)
    await over
    cancel()
  }

  /** Adds a row for each value that has changed since the last time. */
  save(): void {
    const { state } = this.session
    for (const [address, write] of [...this.#kept])
      if (state.get(write) && !state.lasting.has(address)) this.#add(write, undefined)
    for (const [address, entry] of [...state.lasting]) {
      const kept = this.#kept.get(address)?.value
      if (kept !== entry.value && JSON.stringify(kept) !== JSON.stringify(entry.value)) this.#add(entry, entry.value)
      else this.#remember(entry)
    }
  }

  #remember({ plugin, key, id, value }: StateWrite): void {
    const write = { plugin, key, ...(id !== undefined && { id }), value }
    if (value === undefined) this.#kept.delete(stateKey(write))
    else this.#kept.set(stateKey(write), write)
  }

  /** The row is stored before hooks hear of it: they cannot change its data, and the session may be ending. */
  #add({ plugin, key, id }: StateAddress, value: unknown): void {
    const { kernel, world, agent } = this.session
    this.#remember({ plugin, key, id, value })
    const data = { key, ...(id !== undefined && { id }), ...(value !== undefined && { value }) }
    const e: SessionAppendInput = {
      message: { type: 'system', name: KEPT, content: [], data },
      ...{ door: 'notice', origin: { kind: 'plugin', name: plugin }, uuid: world.randomUUID() },
    }
    const stored = agent.main.conversation.note(e)
    const options = { cause: Cause.unattended('session.append'), core: () => stored }
    kernel.raise('session.append', e, options).listen(ignore, ignore)
  }
}

const ignore = (): void => {}
