import type { Position } from '../../base/errors.ts'
import { entry } from '../../base/maps.ts'
import type { Clock } from '../../kernel/loop/clock.ts'
import type { Plugin } from '../../plugin/plugin.ts'
import type { MemoryStore } from '../../worlds/virtual/store.ts'
import type { SessionObserver } from '../observer.ts'
import type { Finding, FindingRule, Note } from '../report.ts'
import { RULES } from '../rules.ts'
import { Occurrences, type Wording } from './occurrences.ts'

/** A rule at work on one run. It observes each session as it opens, and finishes when time is up. */
export interface Detector {
  observe(observer: SessionObserver): void
  finish?(): void
}

interface Origin {
  readonly mod: string
  readonly position?: Position | undefined
}

/** How a store grew. */
export interface Trend {
  /** By this time, early in the run, one line had added this many bytes. */
  readonly at: number
  readonly gain: number
  readonly fullInMs: number
}

export interface DraftFinding extends Finding {
  /** It may be due to a made-up reply, or to a run too short to see the store trimmed. */
  readonly doubt?: 'reply' | Trend | undefined
}

/** The order in which readers hear of failures is not fixed, and a report's must be. */
const inKeyOrder = <T>(table: ReadonlyMap<string, T>): T[] =>
  [...table].sort(([a], [b]) => a.localeCompare(b, 'en', { numeric: true })).map(([, value]) => value)

/** What the readers have found. One rule broken on one line is one finding, however often it happens. */
export class Findings {
  readonly from: number
  readonly #findings = new Map<string, Omit<DraftFinding, 'message'> & { seen: Occurrences }>()
  readonly #notes = new Map<string, Omit<Note, 'message'> & { seen: Occurrences }>()

  constructor(
    readonly clock: Clock,
    readonly durationMs: number,
    readonly plugins: ReadonlyMap<string, Plugin>,
    readonly store: MemoryStore,
  ) {
    this.from = clock.now()
  }

  get elapsed(): number {
    return this.clock.now() - this.from
  }

  /** Whether a mod's code has a match anywhere. */
  mentions(mod: string, pattern: RegExp): boolean {
    return this.plugins.get(mod)?.program?.modules.some(({ code }) => pattern.test(code)) ?? false
  }

  find(
    rule: FindingRule,
    { mod, position }: Origin,
    wording: Wording,
    {
      at = this.elapsed,
      doubt,
      severity = RULES[rule].severity,
      fix = RULES[rule].fix,
      variant,
    }: Partial<DraftFinding> & { variant?: string } = {},
  ): void {
    const { file, line = 1 } = position ?? { file: this.plugins.get(mod)?.program?.entry ?? '' }
    const make = () => ({ rule, severity, mod, file, line, at, fix, doubt, seen: new Occurrences() })
    const finding = entry(this.#findings, `${rule} ${mod} ${file}:${line}`, make)
    finding.seen.add(wording, variant)
  }

  /** Notes with the same `topic` and place are one. */
  note(
    rule: Note['rule'],
    { mod, position }: Partial<Origin>,
    topic: string,
    wording: Wording = () => topic,
    variant?: string,
  ): void {
    const { file, line } = position ?? {}
    const make = () => ({ rule, mod, file, line, seen: new Occurrences() })
    entry(this.#notes, `${rule} ${mod} ${file}:${line} ${topic}`, make).seen.add(wording, variant)
  }

  findings(): DraftFinding[] {
    return inKeyOrder(this.#findings)
      .sort((a, b) => a.at - b.at)
      .map(({ seen, fix, ...finding }) => ({ ...finding, message: seen.message, fix }))
  }

  notes(): Note[] {
    return inKeyOrder(this.#notes).map(({ seen, ...note }) => ({ ...note, message: seen.message }))
  }
}
