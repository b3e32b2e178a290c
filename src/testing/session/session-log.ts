import { type Fields, METHODS, NOUNS, nounOf } from '../../api/methods.ts'
import { InputError } from '../../base/errors.ts'
import { entry } from '../../base/maps.ts'
import { formatCount } from '../../base/units.ts'
import type { SpendClass } from '../../kernel/cause.ts'
import { suggestion } from '../../plugin/nearest.ts'
import type { Session } from '../../session/session.ts'
import { problemIn } from '../journal.ts'
import type { SessionUpdate } from '../protocol.ts'

/** A year of ticks would otherwise fill the memory. */
const KEPT_CALLS = 200_000

interface RecordedCall {
  readonly mod: string
  readonly method: string
  readonly e: Fields
  readonly at: number
}

/** What the mods of a session did, for the test to read. */
export class SessionLog {
  #added: SessionUpdate['added'] = { toasts: [], logs: [], failures: [] }
  /** By method, each with its place in the order of all calls. */
  readonly #calls = new Map<string, [number, RecordedCall][]>()
  readonly #overflowed = new Set<string>()
  readonly #spend: Record<SpendClass, number> = { asked: 0, perTurn: 0, unattended: 0 }

  constructor(private readonly session: Session) {
    const { trace } = session.kernel
    trace.listen(({ id, mod, method, e, time }) => this.#keep(id, { mod, method, e, at: time }), ['call'])
    trace.listen(failure => void this.#added.failures.push(problemIn(failure).message), ['failure'])
    trace.listen(spend => void (spend.isAllowed && this.#spend[spend.class]++), ['spend'])
    session.screen.listen(event => {
      if (event.kind === 'toast') this.#added.toasts.push(event.text)
      if (event.kind === 'log') this.#added.logs.push(event.text)
    })
  }

  calls(method: string | undefined): RecordedCall[] {
    // A misspelt name would pass every check that there was no such call. A noun that a mod adds is not known here.
    const isKnown = method === undefined || Object.hasOwn(METHODS, method) || this.#calls.has(method)
    if (!isKnown && (NOUNS.includes(nounOf(method)) || !/^\w+\.\w+$/.test(method))) {
      throw new InputError(`"${method}" is no method of $${suggestion(method, Object.keys(METHODS))}`)
    }
    const methods = method === undefined ? [...this.#calls.keys()] : [method]
    const lost = methods.find(name => this.#overflowed.has(name))
    if (lost)
      throw new InputError(`${lost} was called more than ${formatCount(KEPT_CALLS)} times, which is all that is kept`)
    const placed = methods.flatMap(name => this.#calls.get(name) ?? [])
    return placed.sort(([a], [b]) => a - b).map(([, call]) => call)
  }

  /** How things stand for the mod under test, and what has happened since this was last asked. */
  take(name: string): SessionUpdate {
    const { kernel, screen } = this.session
    const added = this.#added
    this.#added = { toasts: [], logs: [], failures: [] }
    const timers = kernel.mods.find(mod => mod.name === name)?.liveTimers ?? []
    const facts = {
      now: kernel.clock.now(),
      status: screen.statuses.get(name),
      draft: screen.draft.text,
      question: screen.question?.question,
      panes: screen.panes.list.map(pane => pane.id),
      timers: timers.map(({ kind, ms }) => ({ kind, ms })),
      spend: this.#spend,
    }
    return { added, facts }
  }

  #keep(id: number, call: RecordedCall): void {
    const kept = entry(this.#calls, call.method, () => [])
    if (kept.length < KEPT_CALLS) kept.push([id, call])
    else this.#overflowed.add(call.method)
  }
}
