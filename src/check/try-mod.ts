// The part of a check that runs the mod.
import { type AuditNote, isWorse, type ModAudit } from '../audit/report.ts'
import type { Plugin } from '../plugin/plugin.ts'
import { mergeCoverage } from '../simulate/coverage.ts'
import type { Coverage } from '../simulate/report.ts'
import type { Scenario } from '../simulate/scenario/schema.ts'
import { writtenScenario } from '../simulate/scenario/write.ts'
import type { Outcome } from './confined/child.ts'
import { Pool } from './confined/pool.ts'
import { serializePlugin } from './confined/serialize.ts'
import { mergeFindings, type Sighting, spendSeen } from './merge.ts'
import type { CheckFinding, ModCheck } from './report.ts'
import { MOST_WORK, runTrials, type TrialResult } from './run-trials.ts'
import { shrink } from './shrink.ts'

/** One trial in full, for the page. */
export interface Recording extends Outcome {
  readonly name: string
}

export interface Tried {
  readonly mod: ModCheck
  readonly findings: readonly CheckFinding[]
  readonly notes: readonly AuditNote[]
  readonly recording?: Recording | undefined
  /** Why some trials did not end. With no trial at all, an `InputError` says why the mod did not load. */
  readonly error?: unknown
}

/** Calls that the search for the smallest scenarios may make: for one finding, and for all of a mod's. */
const SHRINKING = { each: 20_000, all: 80_000 }

async function smallest({ trial, finding, severity }: Sighting, pool: Pool, budget: number): Promise<CheckFinding> {
  const run = async (scenario: Scenario) => (await pool.run({ ...scenario, mostWork: MOST_WORK })).report
  const first = { scenario: trial.scenario, finding }
  // A crash must not lose what was found before it.
  const example = await shrink(first, run, budget).catch(error => (pool.hasCrashed ? first : Promise.reject(error)))
  return { ...example.finding, severity, run: trial.name, scenario: writtenScenario(example.scenario) }
}

/** The trial that shows the most findings, or else the one in which the most happens. */
async function record(
  results: readonly TrialResult[],
  sightings: readonly Sighting[],
  pool: Pool,
): Promise<Recording | undefined> {
  const shown = ({ report }: TrialResult): number =>
    sightings.filter(({ finding }) =>
      report.findings.some(one => one.rule === finding.rule && one.line === finding.line),
    ).length
  const length = ({ trial }: TrialResult): number => trial.scenario.events?.length ?? 0
  const { trial } = results.toSorted((a, b) => shown(b) - shown(a) || length(b) - length(a))[0] ?? {}
  if (!trial || pool.hasCrashed) return undefined
  return {
    name: trial.name,
    ...(await pool.run({ ...trial.scenario, mostWork: MOST_WORK, columns: Number.POSITIVE_INFINITY })),
  }
}

function coverageOf(mod: string, results: readonly TrialResult[]): Coverage | undefined {
  const all = results.flatMap(({ report }): Coverage | [] => report.mods[mod] ?? [])
  // Merging the first with itself leaves the rest of its report behind.
  return all[0] && all.reduce(mergeCoverage, all[0])
}

/** Its processes are starting when this returns, so the caller's own work hides their start. */
export async function tryMod(plugin: Plugin, audit: ModAudit, { records = false } = {}): Promise<Tried> {
  const serialized = serializePlugin(plugin)
  if (!serialized) return { mod: audit, findings: [], notes: [] }
  const pool = new Pool([serialized])
  try {
    const { results, error } = await runTrials(plugin, audit, pool)
    const { sightings, notes } = mergeFindings(plugin.name, results)
    const budget = Math.min(SHRINKING.each, SHRINKING.all / sightings.length)
    const findings = await Promise.all(sightings.map(sighting => smallest(sighting, pool, budget)))

    // What a trial spent is sure, and the verdict is never below it.
    const seen = spendSeen(plugin.name, results)
    const verdict = seen === 'never' || isWorse(audit.spend, seen) ? audit : { ...audit, spend: seen, isUnsure: false }
    if (verdict.spend !== audit.spend) {
      notes.push({
        rule: 'untraced-spend',
        mod: plugin.name,
        message: `A trial made ${seen} requests by no path that was traced`,
      })
    }
    const recording = records ? await record(results, sightings, pool) : undefined
    return {
      mod: { ...verdict, trials: results.length, ...coverageOf(plugin.name, results) },
      findings,
      notes,
      recording,
      error,
    }
  } finally {
    pool.close()
  }
}
