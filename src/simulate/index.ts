import path from 'node:path'
import { setImmediate } from 'node:timers/promises'
import { InputError } from '../base/errors.ts'
import { DAY, plural } from '../base/units.ts'
import { Scheduler } from '../kernel/loop/scheduler.ts'
import { Secrets } from '../kernel/secrets.ts'
import type { JsonObject } from '../plugin/json.ts'
import { type Plugin, readPlugin } from '../plugin/plugin.ts'
import { withProbes } from '../plugin/probes.ts'
import type { Layout } from '../ui/display.ts'
import { enterZone, zoneNamed } from '../virtual/calendar.ts'
import { PROJECT_ROOT } from '../virtual/project/files.ts'
import type { VirtualSession } from '../virtual/session.ts'
import type { UnscriptedCall } from '../virtual/unscripted.ts'
import { withWorkday } from '../virtual/workday/index.ts'
import { MADE_UP_TEXT, worldFor } from '../virtual/world.ts'
import { compareRuns } from './compare/index.ts'
import { BehaviourLog } from './compare/log.ts'
import { CoverageLog } from './coverage.ts'
import { DrawingLog } from './drawings.ts'
import { type Detector, Findings } from './findings/findings.ts'
import { detectorsFor } from './findings/index.ts'
import { hideInReport, hideInTimeline } from './hide-secrets.ts'
import { type Run, recheck, type Variation } from './recheck.ts'
import { Recorder } from './recorder.ts'
import { Replay } from './replay/index.ts'
import type { Recording } from './replay/recording.ts'
import type { ModReport, Note, Report } from './report.ts'
import { ScenarioRunner } from './runner.ts'
import { checkScenario, type Locate } from './scenario/check.ts'
import { unmetIn } from './scenario/expect.ts'
import type { Scenario } from './scenario/schema.ts'
import { Tally } from './tally.ts'
import type { Timeline } from './timeline.ts'

export type { Report } from './report.ts'

export interface SimulateOptions extends Scenario {
  /** The mods' folders, outermost first. */
  readonly dirs: readonly string[]
  /** The folder that reads fall through to. */
  readonly cwd?: string
  /** What a settings file would hold. The machine's own settings are never read. */
  readonly settings?: JsonObject
  /** It stands in for the parser, in a process that may not load it. */
  readonly readPlugin?: (dir: string) => Plugin
  readonly locate?: Locate
  /** Real sessions to play, from the start of the run. */
  readonly recording?: Recording | undefined
  /** The timeline keeps one time for each of this many stretches of the run. With `Infinity` it keeps them all. */
  readonly columns?: number
  /** The run ends early after this many ticks and calls, and its report is of the time until then. */
  readonly mostWork?: number
  /** Hears what part of the time has passed, from 0 to 1. */
  readonly onProgress?: (part: number) => void
}

/** Someone who looks at a run's screen. */
export interface Viewer {
  readonly layout: Layout
  onOpen(opened: VirtualSession): void
  /** The sessions are still open, and `advance` moves their clock on. */
  onStop(advance: (ms: number) => PromiseLike<void>): Promise<void>
}

const PROGRESS_STEPS = 1000
/** No I/O waits for its turn here, and each batch costs a turn of the event loop. */
const BATCH_MS = 50

const nowhere: Locate = () => undefined

function readPlugins({ dirs, readPlugin: read = readPlugin }: SimulateOptions): Map<string, Plugin> {
  const plugins = new Map<string, Plugin>()
  for (const plugin of [...new Set(dirs.map(dir => path.resolve(dir)))].map(dir => withProbes(read(dir)))) {
    const other = plugins.get(plugin.name)
    if (other) throw new InputError(`the name ${plugin.name} is taken by ${other.root}`, { file: plugin.root })
    plugins.set(plugin.name, plugin)
  }
  return plugins
}

function noteOn({ kind, name, count }: UnscriptedCall): Note {
  const messages = {
    process: `${plural(count, 'run')} of ${name} exited 0 with no output`,
    http: `${plural(count, 'request')} to ${name} got status 200 and {}`,
    mcp: `${plural(count, 'call')} of ${name} got the text {}`,
    model: `${plural(count, 'request')} to ${name} got the answer "${MADE_UP_TEXT}"`,
  }
  return { rule: 'made-up', message: `Made up: ${messages[kind]}` }
}

async function run(
  options: SimulateOptions & Variation,
  tz: string,
  viewer?: Viewer,
): Promise<Run & { timeline: Timeline; secrets: Secrets; plugins: Plugin[]; behaviourLog: BehaviourLog | undefined }> {
  const { for: durationMs = DAY, settings = {}, locate = nowhere, columns = 1, onProgress } = options
  const { stopAt = durationMs, mostWork = Number.POSITIVE_INFINITY, failsUnscripted } = options
  const cwd = path.resolve(options.cwd ?? '.')
  const byName = readPlugins(options)
  const plugins = [...byName.values()]
  checkScenario(options, durationMs, [...byName.keys()], locate)

  const { world, conditions, unscriptedCalls, turns, ineffectiveReplies } = worldFor(options, {
    failsUnscripted,
    readable: [cwd, ...plugins.map(({ root }) => root)],
  })
  const scheduler = new Scheduler({ batchMs: BATCH_MS })
  const findings = new Findings(world.clock, durationMs, byName, world.store)
  const drawingLog = new DrawingLog(() => findings.elapsed)
  const tally = new Tally(findings)
  const recorder = new Recorder(findings, durationMs / columns)
  const coverage = new CoverageLog()
  const detectors: Detector[] = [tally, coverage, recorder, ...detectorsFor(findings)]
  const behaviourLog = options.isCompared ? new BehaviourLog(findings) : undefined
  if (behaviourLog) detectors.unshift(behaviourLog)
  const replay = options.recording && new Replay(options.recording, world, findings, recorder)
  if (replay) detectors.push(replay)
  for (let step = 1; onProgress && step <= PROGRESS_STEPS; step++) {
    world.clock.after(Math.floor((durationMs * step) / PROGRESS_STEPS), () => onProgress(step / PROGRESS_STEPS))
  }

  let cutShort!: () => void
  let abort!: (error: unknown) => void
  const ended = new Promise<void>((resolve, reject) => {
    cutShort = resolve
    abort = reject
  })
  const whenStill = (step: () => void): void => scheduler.whenStill(tally.work > mostWork ? cutShort : step)
  const { headless, skipClassic, answerAfter } = options
  const session = {
    world,
    turns,
    scheduler,
    plugins,
    cwd: options.project ? PROJECT_ROOT : (options.recording?.cwd ?? cwd),
    settings,
    headless,
    skipClassic,
    answerAfter,
    options: options.options,
    sharesCode: true,
    layout: viewer?.layout,
  }
  const readers = { findings, detectors, recorder, drawingLog, behaviourLog, replay }
  const runner = new ScenarioRunner({
    ...readers,
    scenario: options,
    session,
    conditions,
    locate,
    abort,
    onOpen: viewer?.onOpen,
  })
  try {
    runner.begin()
    await Promise.race([world.clock.advance(Math.min(stopAt, durationMs), { whenStill }), ended])
    await viewer?.onStop(ms => Promise.race([world.clock.advance(ms, scheduler), ended]))
    // The last ticks' unhandled rejections are only told of once the event loop has had a turn.
    await setImmediate()
    await scheduler.settled()
    for (const observer of runner.observers) observer.end()
    for (const detector of [...detectors, runner, drawingLog]) detector.finish?.()
  } finally {
    for (const observer of runner.observers) {
      observer.close()
      observer.kernel.dispose()
    }
  }

  const secrets = Secrets.of(runner.observers.map(({ kernel }) => kernel.trace.secrets))
  const modReports: [string, ModReport][] = []
  for (const [name, plugin] of byName) {
    modReports.push([
      name,
      {
        ...tally.reportOf(name),
        ...coverage.reportOf(plugin),
        ...drawingLog.controlsOf(name),
        ...(await drawingLog.drawnBy(name, secrets)),
      },
    ])
  }
  for (const { path, message } of ineffectiveReplies()) findings.note('no-effect', { position: locate(path) }, message)
  const madeUp = unscriptedCalls.list()
  const outcome = { mods: Object.fromEntries(modReports), findings: findings.findings() }
  const notes = [...findings.notes(), ...madeUp.map(noteOn)]
  const report = {
    from: new Date(findings.from).toISOString(),
    tz,
    durationMs: findings.elapsed,
    hasPerson: Boolean(replay ?? options.events?.some(({ prompt, command }) => prompt ?? command)),
    ...outcome,
    notes,
    madeUp,
    unmet: [],
    ...(replay && { replay: replay.report() }),
  }
  return {
    report,
    timeline: recorder.timeline(),
    secrets,
    plugins,
    behaviourLog,
    storeOf: mod => world.store.valuesOf(mod),
  }
}

/** Writes out `workday: true`, with the inputs that short rehearsals show the mods to wait for. */
async function withSteeredDay(given: SimulateOptions, tz: string): Promise<SimulateOptions> {
  const { REHEARSAL_WORK, steered } = await import('./steering/day.ts')
  const day: SimulateOptions = withWorkday(given)
  const plugins = readPlugins(given)
  checkScenario(day, day.for ?? DAY, [...plugins.keys()], given.locate ?? nowhere)
  const quietly = { ...day, columns: 1, onProgress: undefined, mostWork: REHEARSAL_WORK }
  const rehearse = async (scenario: Scenario) => (await run({ ...quietly, ...scenario }, tz)).report
  return { ...day, events: await steered(day, given.events?.length ?? 0, [...plugins.values()], rehearse) }
}

/** Reads the mods, once for all the runs that follow, and writes out the working day. */
async function prepared(given: SimulateOptions, tz: string): Promise<SimulateOptions> {
  const byRoot = new Map([...readPlugins(given).values()].map(plugin => [plugin.root, plugin]))
  const options = { ...given, dirs: [...byRoot.keys()], readPlugin: (dir: string) => byRoot.get(dir) as Plugin }
  return given.workday ? await withSteeredDay(options, tz) : options
}

/** Runs mods in the virtual world. It sets the process's time zone meanwhile, so run one at a time. */
export async function simulateWithTimeline(given: SimulateOptions): Promise<{ report: Report; timeline: Timeline }> {
  const tz = zoneNamed(given.tz ?? 'UTC') ?? 'UTC'
  const leaveZone = enterZone(tz)
  try {
    const options = await prepared(given, tz)
    const first = await run(options, tz)
    const quietly = { ...options, columns: 1, onProgress: undefined }
    const alone = await recheck(first, variation => run({ ...quietly, ...variation }, tz))
    const compared = await compareRuns(options, first.plugins, alone.findings, async scenario => {
      const twin = await run({ ...quietly, ...scenario, isCompared: true }, tz)
      return twin.report.durationMs === scenario.for ? twin.behaviourLog : undefined
    })
    const report = { ...alone, findings: [...alone.findings, ...compared].sort((a, b) => a.at - b.at) }
    const unmet = unmetIn(report, options.expect ?? {}, options.locate ?? nowhere)
    const { timeline, secrets } = first
    return { report: hideInReport({ ...report, unmet }, secrets), timeline: hideInTimeline(timeline, secrets) }
  } finally {
    leaveZone()
  }
}

/** The same run, stopped `at` this long after its start for a viewer, with no report. */
export async function simulateUntil(given: SimulateOptions, at: number, viewer: Viewer): Promise<void> {
  const tz = zoneNamed(given.tz ?? 'UTC') ?? 'UTC'
  const leaveZone = enterZone(tz)
  try {
    const options = await prepared(given, tz)
    await run({ ...options, for: Math.max(options.for ?? DAY, at), stopAt: at }, tz, viewer)
  } finally {
    leaveZone()
  }
}

export const simulate = async (options: SimulateOptions): Promise<Report> =>
  (await simulateWithTimeline(options)).report
