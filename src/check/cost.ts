// What a mod costs over a simulated working day, and over the night after it.
import type { ModAudit } from '../audit/report.ts'
import { DAY, MINUTE } from '../base/units.ts'
import type { Plugin } from '../plugin/plugin.ts'
import type { ModReport } from '../simulate/report.ts'
import type { Scenario } from '../simulate/scenario/schema.ts'
import { REHEARSAL_WORK, steered } from '../simulate/steering/day.ts'
import { withRequiredOptions } from '../simulate/steering/settings.ts'
import { withWorkday } from '../virtual/workday/index.ts'
import { Pool } from './confined/pool.ts'
import { serializePlugin } from './confined/serialize.ts'
import type { Cost } from './report.ts'
import { MOST_WORK } from './run-trials.ts'

/** The night begins this long after the last prompt, so what a mod does once the person has left counts for it. */
const LEAVES_AFTER_MS = 5 * MINUTE

const FREE: Cost = { day: 0, night: 0, unpriced: 0, isScaled: false }

/** Nothing for a plugin that spends with no module to run. */
export async function costOf(plugin: Plugin, { spend }: ModAudit): Promise<Cost | undefined> {
  if (spend === 'never') return FREE
  const serialized = serializePlugin(plugin)
  if (!serialized) return undefined
  const pool = new Pool([serialized])
  const report = async (scenario: Scenario, mostWork: number) =>
    (await pool.run({ ...withRequiredOptions(scenario, plugin), mostWork })).report
  try {
    // The day of `simulate --workday`. It is steered from here, since the confined process has no parser.
    const workday = withWorkday<Scenario>({ workday: true })
    const events = await steered(workday, 0, [plugin], round => report({ ...workday, ...round }, REHEARSAL_WORK))
    const run = async (length: number) => {
      const scenario = { ...workday, for: length, events: events.filter(({ at }) => at < length) }
      const { mods, durationMs } = await report(scenario, MOST_WORK)
      const { usd, unpriced } = mods[plugin.name] as ModReport
      return { usd, unpriced, total: usd.asked + usd.perTurn + usd.unattended, ms: Math.max(durationMs, 1) }
    }
    const dayMs = Math.max(...events.map(({ at }) => at)) + LEAVES_AFTER_MS
    const whole = await run(DAY)
    // A run repeats exactly, so the longer one begins with the shorter.
    const day = whole.total > 0 && whole.ms > dayMs ? await run(dayMs) : whole
    const nightRate =
      whole.ms > dayMs ? (whole.total - day.total) / (whole.ms - dayMs) : whole.usd.unattended / whole.ms
    return {
      day: day.total * (dayMs / day.ms),
      night: Math.max(nightRate, 0) * (DAY - dayMs),
      unpriced: whole.unpriced,
      isScaled: whole.ms < DAY,
    }
  } finally {
    pool.close()
  }
}
