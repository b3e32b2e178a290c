import path from 'node:path'
import { InputError } from '../base/errors.ts'
import { configFolder } from '../base/home.ts'
import { DAY, DURATION, DURATION_HINT, formatDuration, MAX_DURATION, MINUTE, parseDuration } from '../base/units.ts'
import { isFolder } from '../plugin/files.ts'
import { type InstalledPlugin, installedAs } from '../plugin/installed.ts'
import { configuredOptions, withDefaults } from '../plugin/options.ts'
import { type Plugin, readPlugin } from '../plugin/plugin.ts'
import { writeReports } from '../plugin/reports.ts'
import { readSettings } from '../plugin/settings.ts'
import { simulateWithTimeline } from '../simulate/index.ts'
import { formatReport, TIMELINE_COLUMNS } from '../simulate/print.ts'
import { readRecording, recentRecording } from '../simulate/replay/recording.ts'
import { withoutText } from '../simulate/replay/without-text.ts'
import type { Scenario } from '../simulate/scenario/schema.ts'
import { isMoment, MOMENT_HINT, ZONE_HINT, zoneNamed } from '../virtual/calendar.ts'

export interface SimulateFlags {
  readonly for?: string
  readonly from?: string
  readonly tz?: string
  readonly seed?: string
  readonly workday?: boolean
  readonly scenario?: string
  readonly settings?: string
  readonly transcript?: string
  readonly html?: string
  readonly withText?: boolean
  readonly json?: boolean
}

/** A run shorter than this shows no progress. */
const QUIET_MS = 1000

/** Flags go over the scenario's fields of the same names. */
function fieldsFrom(flags: SimulateFlags): Scenario {
  const check = (flag: keyof SimulateFlags, hint: string, isGood: (text: string) => boolean): void => {
    const text = flags[flag]
    if (typeof text === 'string' && !isGood(text)) throw new InputError(`--${flag} ${text}: write ${hint}`)
  }
  check('for', DURATION_HINT, text => DURATION.test(text))
  check('for', 'a time from 1ms to 366d', text => parseDuration(text) > 0 && parseDuration(text) <= MAX_DURATION)
  check('from', MOMENT_HINT, isMoment)
  check('tz', ZONE_HINT, text => zoneNamed(text) !== undefined)
  check('seed', 'a whole number', text => /^\d{1,9}$/.test(text))
  check('html', 'the name of a file in a folder that exists', file => isFolder(path.dirname(file)) && !isFolder(file))
  return {
    ...(flags.for && { for: parseDuration(flags.for) }),
    ...(flags.from && { from: flags.from }),
    ...(flags.tz && { tz: flags.tz }),
    ...(flags.workday && { workday: true }),
    ...(flags.seed && { seed: Number(flags.seed) }),
  }
}

/** The run starts with the transcript and, unless told otherwise, ends a minute after it. */
async function replayOf(transcript: string, scenario: Scenario) {
  if (scenario.workday) throw new InputError('--transcript cannot be used with a scenario that has workday: true')
  const cwd = process.cwd()
  const recording =
    transcript === 'recent'
      ? await recentRecording(configFolder(process.env, cwd), cwd, Date.now())
      : await readRecording(transcript)
  const durationMs = scenario.for ?? recording.to - recording.from + MINUTE
  if (durationMs > MAX_DURATION)
    throw new InputError('it spans more than 366d; --for plays its start', { file: transcript })
  return { recording, from: new Date(recording.from).toISOString(), for: durationMs }
}

/** One line that rewrites itself on a terminal. A log gets a line now and then. */
function progressOf(durationMs: number): { show(part: number): void; erase(): void } {
  const { stderr } = process
  const started = performance.now()
  let next = started + QUIET_MS * (stderr.isTTY ? 1 : 5)
  let isShown = false
  return {
    show(part) {
      const now = performance.now()
      if (now < next || part === 1) return
      next = now + (stderr.isTTY ? 100 : 5 * QUIET_MS)
      isShown = stderr.isTTY
      const left = formatDuration(Math.ceil(((now - started) * (1 - part)) / part / 1000) * 1000)
      const line = `Simulated ${formatDuration(durationMs * part)} of ${formatDuration(durationMs)}, about ${left} to go`
      stderr.write(stderr.isTTY ? `\r\x1b[K${line}` : `${line}\n`)
    },
    erase() {
      if (isShown) stderr.write('\r\x1b[K')
    },
  }
}

/** An installed mod gets the person's options as its defaults, so `--settings` and the scenario go over them. */
const readerOf =
  (installed: readonly (InstalledPlugin | undefined)[]) =>
  (dir: string): Plugin => {
    const plugin = readPlugin(dir)
    const { options = {} } = installed.find(one => one?.root === dir) ?? {}
    return { ...plugin, manifest: withDefaults(plugin.manifest, configuredOptions(plugin.manifest, options)) }
  }

export async function simulateCommand(names: readonly string[], flags: SimulateFlags): Promise<void> {
  const fields = fieldsFrom(flags)
  const file =
    flags.scenario === undefined
      ? undefined
      : (await import('../simulate/scenario/read.ts')).readScenario(flags.scenario)
  const written = { ...file?.scenario, ...fields }
  const scenario = { ...written, ...(flags.transcript !== undefined && (await replayOf(flags.transcript, written))) }
  const places = { cwd: process.cwd(), env: process.env, flag: flags.settings }
  const settings = flags.settings === undefined ? undefined : readSettings(places).bySource.flag
  const installed = names.map(name => installedAs(name))
  const dirs = names.map((name, index) => installed[index]?.root ?? name)
  const columns = flags.html === undefined ? TIMELINE_COLUMNS : Number.POSITIVE_INFINITY
  const progress = progressOf(scenario.for ?? DAY)
  const options = {
    ...scenario,
    dirs,
    readPlugin: readerOf(installed),
    settings,
    locate: file?.locate,
    columns,
    onProgress: progress.show,
  }
  const { report, timeline } = await simulateWithTimeline(options).finally(progress.erase)

  console.log(flags.json ? JSON.stringify(report, null, 2) : formatReport(report, timeline))
  if (report.unmet.length > 0) process.exitCode = 1
  if (flags.html === undefined) return
  const { pageOf } = await import('../simulate/page/index.ts')
  const page = report.replay && !flags.withText ? pageOf(...withoutText(report, timeline)) : pageOf(report, timeline)
  writeReports('--html', new Map([[flags.html, page]]))
}
