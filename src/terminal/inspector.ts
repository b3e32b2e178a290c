import path from 'node:path'
import type { Position } from '../base/errors.ts'
import { entry } from '../base/maps.ts'
import { formatDuration } from '../base/units.ts'
import { shorten } from '../chat/looks.ts'
import { SPEND_CLASSES } from '../kernel/cause.ts'
import type { Mod } from '../kernel/mods/mod.ts'
import type { TraceRecord } from '../kernel/trace.ts'
import { align, hang, oneLine } from '../paint/lines.ts'
import type { Theme } from '../paint/theme.ts'
import type { FailureLog } from '../session/failures.ts'
import type { Session } from '../session/session.ts'
import { FRAME, frame, Scroller } from './frame.ts'

interface RecentCall {
  readonly id: number
  readonly time: number
  readonly method: string
  readonly subject: string
  readonly cause: string
  outcome?: { readonly ms: number; readonly error: string | undefined }
}

interface Activity {
  readonly calls: RecentCall[]
  /** Requests by class, and those that were `refused`. */
  readonly spent: Map<string, number>
}

const CALLS_KEPT = 5
const ROWS_PER_SECTION = 20
const SUBJECT_CHARACTERS = 24
const VALUE_CHARACTERS = 300
/** A timer's periods have a section of their own, and the others would push everything else out. */
const UNLISTED = /^(clock\.|ui\.resolve$)/
const SUBJECTS = ['path', 'argv', 'url', 'key', 'name', 'id', 'text', 'prompt']

/** Whole seconds from one up, so that a countdown stays readable. */
const roughly = (ms: number): string => formatDuration(ms < 1_000 ? Math.ceil(ms) : ms - (ms % 1_000))

/** `/inspect`: what each mod is doing. It listens from the start, so that it has a past to show when it opens. */
export class Inspector {
  isOpen = false
  readonly scroller = new Scroller()
  readonly #activity = new Map<string, Activity>()

  constructor(
    private readonly session: Session,
    private readonly failures: FailureLog,
    private readonly theme: Theme,
  ) {
    session.kernel.trace.listen(record => this.#note(record), ['call', 'answered', 'spend'])
  }

  paint(width: number, maxRows: number): string[] {
    const { theme, session } = this
    const names = new Set([
      ...session.kernel.mods.map(mod => mod.name),
      ...this.failures.all().map(each => each.failure.mod),
    ])
    const lines = [...names].flatMap((name, index) => [...(index > 0 ? [''] : []), ...this.#describe(name)])
    const body = this.scroller.view(lines.length > 0 ? lines : ['No mod is loaded.'], maxRows - FRAME.rows)
    const footer = [this.scroller.hint, 'esc closes'].filter(Boolean).join(' · ')
    return frame(body, { width, theme, title: theme.bold('Inspector'), footer })
  }

  #note(record: TraceRecord<'call' | 'answered' | 'spend'>): void {
    const { calls, spent } = this.#activityOf(record.mod)
    // Only what is shown is searched: a redacted copy of every record would slow each large read.
    const { secrets } = this.session.kernel.trace
    if (record.type === 'spend') {
      const kind = record.isAllowed ? record.class : 'refused'
      spent.set(kind, (spent.get(kind) ?? 0) + 1)
    } else if (record.type === 'answered') {
      const call = calls.find(({ id }) => id === record.id)
      if (call) call.outcome = { ms: record.time - call.time, error: secrets.hide(record.error) }
    } else if (!UNLISTED.test(record.method)) {
      const { id, time, method, e, cause } = record
      const given = secrets.hide([e[SUBJECTS.find(name => e[name] !== undefined) ?? ''] ?? []].flat().join(' '))
      const named = e.path ? path.basename(given) : given
      const subject = named.length > SUBJECT_CHARACTERS ? `${named.slice(0, SUBJECT_CHARACTERS)}…` : named
      if (calls.push({ id, time, method, subject, cause: cause.root.label }) > CALLS_KEPT) calls.shift()
    }
  }

  #activityOf(mod: string): Activity {
    return entry(this.#activity, mod, () => ({ calls: [], spent: new Map() }))
  }

  #describe(name: string): string[] {
    const { theme } = this
    const mod = this.session.kernel.mods.find(each => each.name === name)
    const section = (title: string, rows: string[][]): string[] => {
      const lines = align(rows.slice(0, ROWS_PER_SECTION))
      if (rows.length > lines.length) lines.push(theme.dim(`… ${rows.length - lines.length} more`))
      return hang(theme.dim(`  ${title.padEnd(10)}`), rows.length > 0 ? lines : [theme.dim('none')])
    }
    return [
      theme.style(oneLine(name), { bold: true, color: 'claude' }) + (mod ? '' : theme.tint('error', ' not running')),
      ...section('timers', mod ? this.#timers(mod) : []),
      ...section('state', this.#state(name)),
      ...section('calls', this.#calls(name)),
      ...section('failures', this.#failures(name, mod)),
      ...section('spending', this.#spending(name)),
    ]
  }

  #timers(mod: Mod): string[][] {
    const now = this.session.kernel.clock.now()
    return [...mod.timers.values()]
      .filter(timer => timer.isLive)
      .map((timer, index) => [
        `${timer.repeats ? 'every' : 'after'} ${formatDuration(timer.ms)}`,
        `next in ${roughly(Math.max(timer.dueAt - now, 1))}`,
        `${timer.ticks} ${timer.ticks === 1 ? 'tick' : 'ticks'}`,
        index < ROWS_PER_SECTION ? this.#place(timer.position, mod) : '',
      ])
  }

  #state(name: string): string[][] {
    const { secrets } = this.session.kernel.trace
    return this.session.state
      .entries()
      .filter(({ plugin }) => plugin === name)
      .map(({ key, id, value }) => [
        oneLine(secrets.hide(id === undefined ? key : `${key}[${id}]`)),
        this.theme.dim(oneLine(String(JSON.stringify(secrets.hide(value, key))).slice(0, VALUE_CHARACTERS))),
      ])
  }

  #calls(name: string): string[][] {
    const { theme } = this
    return this.#activityOf(name).calls.map(({ time, method, subject, cause, outcome }) => [
      theme.dim(new Date(time).toTimeString().slice(0, 8)),
      oneLine(`${method} ${subject}`),
      theme.dim(oneLine(cause)),
      outcome?.error ? theme.tint('error', oneLine(outcome.error)) : theme.dim(outcome ? roughly(outcome.ms) : '…'),
    ])
  }

  #failures(name: string, mod: Mod | undefined): string[][] {
    return this.failures
      .all()
      .filter(({ failure }) => failure.mod === name)
      .map(({ failure: { position, error }, count }) => [
        `${count}×`,
        this.#place(position, mod),
        this.theme.tint('error', oneLine(error.message.slice(0, VALUE_CHARACTERS))),
      ])
  }

  #spending(name: string): string[][] {
    const { spent } = this.#activityOf(name)
    return spent.size > 0 ? [[...SPEND_CLASSES, 'refused'].map(kind => `${kind} ${spent.get(kind) ?? 0}`)] : []
  }

  #place(position: Position | undefined, mod: Mod | undefined): string {
    if (!position) return ''
    const file = shorten(position.file, mod?.slot.plugin?.root ?? this.session.cwd)
    return this.theme.tint('suggestion', oneLine(position.line ? `${file}:${position.line}` : file))
  }
}
