// Puts one mod through every set of trials.
import type { ModAudit } from '../audit/report.ts'
import { DAY, MINUTE, SECOND } from '../base/units.ts'
import type { Plugin } from '../plugin/plugin.ts'
import type { ModReport, Report } from '../simulate/report.ts'
import { cluesOf } from '../simulate/steering/clues.ts'
import { withRequiredOptions } from '../simulate/steering/settings.ts'
import { usualInputs } from '../simulate/steering/steps.ts'
import type { Pool } from './confined/pool.ts'
import { shortened } from './shorten.ts'
import { inTurn, PROMPT, type Subject, type Trial, workOf } from './trial.ts'
import { TRIAL_SETS } from './trials/index.ts'

export interface TrialResult {
  /** As it was run, which may be shorter than it was written. */
  readonly trial: Trial
  readonly report: Report
}

export interface TrialResults {
  /** In the order in which the trials are written, whichever ended first. */
  readonly results: readonly TrialResult[]
  /** Why some are missing. */
  readonly error?: unknown
}

const MOST_COMMANDS = 20
const SAMPLE_MS = 2 * MINUTE
/** Ticks and calls that a trial aims at, fewer if the mod only draws, and those after which it ends wherever it is. */
const WORK = { drawing: 600, usual: 3000, most: 100_000 }
const LEAST_PAUSE_MS = 15 * SECOND
const SLOWEST_AWAITED_MS = 30 * MINUTE

export const MOST_WORK = WORK.most

const workPerMs = (report: Report, mod: string): number =>
  report.mods[mod]?.ticks ? workOf(report) / report.durationMs : 0

/** Long enough for two ticks of each timer that has an effect, however fast the others are. */
function leastPauseOf({ paths }: ModAudit): number {
  const periods = paths.map(({ periodMs = 0 }) => periodMs).filter(period => period <= SLOWEST_AWAITED_MS)
  return LEAST_PAUSE_MS + 2 * Math.max(0, ...periods)
}

export async function runTrials(plugin: Plugin, audit: ModAudit, pool: Pool): Promise<TrialResults> {
  const mod = plugin.name
  const samples: (TrialResult | undefined)[] = []
  const bySet = TRIAL_SETS.map((): typeof samples => [])
  const results = () => [...bySet.flat(), ...samples].filter(result => result !== undefined)

  async function runInto(list: typeof samples, written: Trial, mostWork = WORK.most): Promise<Report> {
    const trial = { ...written, scenario: withRequiredOptions(written.scenario, plugin) }
    const place = list.push(undefined) - 1
    const { report } = await pool.run({ ...trial.scenario, mostWork })
    list[place] = { trial, report }
    return report
  }

  try {
    const start = await runInto(samples, { name: 'the start', scenario: { for: 10 * SECOND } }, WORK.usual)
    // Every other trial would only wait for it to be stopped again.
    const runsAway = ({ findings }: Report) => findings.some(({ rule }) => rule === 'runaway')
    if (runsAway(start)) return { results: results() }
    const commands = (start.mods[mod]?.commands ?? []).slice(0, MOST_COMMANDS).map(name => `/${name}`)
    const events = inTurn(0, [...commands.map(command => ({ command })), PROMPT])
    const use = { name: 'each command and a prompt', scenario: { for: SAMPLE_MS, events } }
    const sample = await runInto(samples, use, 2 * WORK.usual)
    if (runsAway(sample)) return { results: results() }

    const rate = workPerMs(sample, mod)
    const work = audit.paths.length > 0 ? WORK.usual : WORK.drawing
    const affordableMs = Math.max(MINUTE, Math.min(work / rate, 366 * DAY))
    const leastPauseMs = Math.max(SECOND, Math.min(leastPauseOf(audit), WORK.most / 10 / rate))
    const clues = cluesOf(plugin)
    const subject: Subject = {
      plugin,
      audit,
      commands,
      ...usualInputs(sample.mods[mod] as ModReport, clues),
      clues,
      controls: sample.mods[mod]?.controls ?? [],
      sample,
      affordableMs,
    }
    const fitted = (trial: Trial): Trial =>
      trial.isWhole ? trial : { ...trial, scenario: shortened(trial.scenario, affordableMs, leastPauseMs) }
    const ends = await Promise.allSettled(
      TRIAL_SETS.map((set, index) => set(subject, trial => runInto(bySet[index] ?? [], fitted(trial)))),
    )
    return { results: results(), error: ends.find(end => end.status === 'rejected')?.reason }
  } catch (error) {
    return { results: results(), error }
  }
}
