// What a file in trials/ is written with.
import type { ModAudit } from '../audit/report.ts'
import { SECOND } from '../base/units.ts'
import type { Plugin } from '../plugin/plugin.ts'
import type { FindingRule, Report } from '../simulate/report.ts'
import type { Scenario, ScenarioEvent } from '../simulate/scenario/schema.ts'
import type { Clue } from '../simulate/steering/clues.ts'
import type { ScriptedCall } from '../virtual/schema.ts'

export interface Trial {
  /** It follows "Seen with". */
  readonly name: string
  readonly scenario: Scenario
  /** Other rules mean nothing under what this trial does, and what it finds of them is left out. */
  readonly onlyRules?: readonly FindingRule[]
  /** Sound mods break these rules under what this trial does, so what it alone finds of them is a note. */
  readonly notedRules?: readonly FindingRule[]
  /** What it alone finds of these rules is a warning at most. */
  readonly warnedRules?: readonly FindingRule[]
  /** Its pauses are not shortened for a busy mod. */
  readonly isWhole?: boolean
}

/** The mod on trial, and what two short samples showed of it. */
export interface Subject {
  readonly plugin: Plugin
  readonly audit: ModAudit
  /** With their slashes. */
  readonly commands: readonly string[]
  /** A few of them with the arguments that they wait for, none of which turns the mod off or empties it. */
  readonly commandLines: readonly string[]
  /** A call of each tool that it registers or names. */
  readonly toolCalls: readonly ScriptedCall[]
  readonly clues: readonly Clue[]
  /** The keys of its buttons. */
  readonly controls: readonly string[]
  /** Two minutes in which each command is run and a prompt is sent. */
  readonly sample: Report
  /** A longer trial has its pauses shortened. */
  readonly affordableMs: number
}

/** Trials that are run before the last is awaited run at once. A set may choose later ones by the reports of earlier ones. */
export type TrialSet = (subject: Subject, run: (trial: Trial) => Promise<Report>) => Promise<void>

export type Action = Omit<ScenarioEvent, 'at'>

export const PROMPT: Action = { prompt: 'Hello' }

/** Off the round numbers, so that a reload or a clear does not land on a tick. */
const SKEW = 700

/** A second apart. */
export const inTurn = (from: number, actions: readonly Action[]): ScenarioEvent[] =>
  actions.map((action, index) => ({ at: from + index * SECOND + SKEW, ...action }))

/** Ticks and calls, which is what a trial's time goes on. */
export const workOf = ({ mods }: Report): number =>
  Object.values(mods)
    .flatMap(({ ticks, calls }) => [ticks, ...Object.values(calls)])
    .reduce((sum, count) => sum + count, 0)
