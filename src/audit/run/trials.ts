// The simulations that need no scenario.
import type { SpendClass } from '../../kernel/cause.ts'
import type { Report, ScenarioEvent, SimulateOptions } from '../../simulate/index.ts'
import { formatDuration, HOUR, MINUTE, SECOND } from '../../simulate/units.ts'
import type { AuditNote, RunFinding } from '../report.ts'

export interface Trial extends Pick<SimulateOptions, 'events' | 'clash'> {
  readonly name: string
  readonly for: number
  /** Most mods stumble on what this trial injects, so what it alone finds is a note. */
  readonly isInjected?: true
}

export interface TrialsOutcome {
  readonly findings: RunFinding[]
  readonly notes: AuditNote[]
  /** The most requests that one trial made in each class. */
  readonly spend: Record<SpendClass, number>
}

const MOST_COMMANDS = 20
const MOST_CONTROLS = 20
/** Off the round numbers, so that a reload or a clear does not land on a tick. */
const SKEW = 700
const SLOW_CALLS = { calls: ['process.*', 'http.*', 'model.*'], by: 90 * SECOND }

/** Ticks and calls in one trial. A mod that animates gets shorter trials, so that they end in seconds. */
const MOST_WORK = { idle: 60_000, busy: 15_000 }
const SAMPLE_MS = 2 * MINUTE

const IDLE: Trial = { name: 'idle', for: 8 * HOUR }

const inTurn = (from: number, actions: readonly Omit<ScenarioEvent, 'at'>[]): ScenarioEvent[] =>
  actions.map((action, index) => ({ at: from + index * SECOND + SKEW, ...action }))

/** The person does something, the mod reloads, the person does it again, and clears. */
function lifeAfter(action: Omit<ScenarioEvent, 'at'>, name: string): Trial {
  const events = [
    ...inTurn(MINUTE, [action]),
    ...inTurn(4 * MINUTE, [{ reload: true }]),
    ...inTurn(40 * MINUTE, [action]),
    ...inTurn(44 * MINUTE, [{ clear: true }]),
    ...inTurn(80 * MINUTE, [action]),
  ]
  return { name: `${name}, a reload and /clear`, for: 2 * HOUR, events }
}

function busyTrials(commands: readonly string[], controls: readonly string[]): Trial[] {
  const actions = [...commands.map(command => ({ command })), { prompt: 'Hello' }]
  const everything = [...actions, ...controls.map(press => ({ press }))]
  const slow = [{ at: 0, slow: SLOW_CALLS }, ...inTurn(5 * MINUTE, actions)]
  return [
    {
      name: 'an hour of use',
      for: 2 * HOUR,
      events: inTurn(MINUTE, everything).map(event => ({ ...event, every: 2 * MINUTE, until: HOUR })),
    },
    {
      name: 'a reload during a call',
      for: 2 * HOUR,
      events: [
        ...inTurn(MINUTE, actions),
        ...inTurn(4 * MINUTE, [{ reload: true, during: [...SLOW_CALLS.calls, 'clock.sleep'] }]),
      ],
    },
    { name: 'slow calls', isInjected: true, for: HOUR, events: [...slow, ...inTurn(20 * MINUTE, [{ reload: true }])] },
    ...(commands.length > 0
      ? [{ name: "a clash on a command's name", isInjected: true, for: HOUR, clash: true } as const]
      : []),
  ]
}

function shortened(trial: Trial, longestMs: number): Trial {
  const scale = (ms: number) => Math.ceil(ms * Math.min(1, longestMs / trial.for))
  const events = trial.events?.map(({ at, every, until, ...action }) => ({
    ...action,
    at: scale(at),
    ...(every && until && { every: scale(every), until: scale(until) }),
  }))
  return { ...trial, for: scale(trial.for), events }
}

/** `tell` hears all that has been found after each trial, so that a later one that never ends loses nothing. */
export async function runTrials(
  mod: string,
  run: (trial: Trial) => Promise<Report>,
  tell: (outcome: TrialsOutcome) => Promise<void>,
): Promise<void> {
  const outcome: TrialsOutcome = { findings: [], notes: [], spend: { asked: 0, perTurn: 0, unattended: 0 } }
  const seen = new Set<string>()
  const isNew = (...facts: unknown[]): boolean => seen.size < seen.add(JSON.stringify(facts)).size
  const [commands, controls] = [new Set<string>(), new Set<string>()]

  /** Learns the mod's commands, and gives how long a trial it can afford. */
  async function sample(actions: readonly Omit<ScenarioEvent, 'at'>[], mostWork: number): Promise<number> {
    const report = (await run({ name: 'a sample', for: SAMPLE_MS, events: inTurn(0, actions) })).mods[mod]
    for (const name of report?.commands ?? []) commands.add(`/${name}`)
    const work = Object.values(report?.calls ?? {}).reduce((sum, count) => sum + count, report?.ticks ?? 0)
    return SAMPLE_MS * Math.max(1, mostWork / work)
  }

  const idleMs = await sample([], MOST_WORK.idle)
  const tried = [...commands].slice(0, MOST_COMMANDS)
  const busyMs = await sample([...tried.map(command => ({ command })), { prompt: 'Hello' }], MOST_WORK.busy)
  if (idleMs < IDLE.for || busyMs < 2 * HOUR) {
    const [idle, busy] = [Math.min(idleMs, IDLE.for), Math.min(busyMs, 2 * HOUR)].map(ms =>
      formatDuration(Math.round(ms)),
    )
    outcome.notes.push({
      rule: 'shortened',
      mod,
      message: `It ticks so often that it ran ${idle} idle and ${busy} in other trials`,
    })
  }

  async function attempt(trial: Trial): Promise<void> {
    const { findings, notes, mods } = await run(shortened(trial, trial === IDLE ? idleMs : busyMs))
    for (const finding of findings.filter(({ rule, file, line }) => isNew(rule, file, line))) {
      const { rule, file, line, message } = finding
      if (trial.isInjected) outcome.notes.push({ rule, mod, file, line, message: `With ${trial.name}: ${message}` })
      else outcome.findings.push({ ...finding, run: trial.name })
    }
    // The trials make up every reply and press blindly, so saying so each time tells nothing.
    const telling = notes.filter(({ rule }) => rule !== 'made-up' && rule !== 'no-effect' && !trial.isInjected)
    outcome.notes.push(...telling.filter(({ rule, file, line }) => isNew(rule, file, line)))

    const report = mods[mod]
    for (const key of report?.controls ?? []) controls.add(key)
    for (const name of Object.keys(outcome.spend) as SpendClass[]) {
      outcome.spend[name] = Math.max(outcome.spend[name], report?.spend[name] ?? 0)
    }
    await tell(outcome)
  }

  await attempt(IDLE)
  // Every other trial would only wait for it to be stopped again.
  if (outcome.findings.some(({ rule }) => rule === 'runaway')) return
  await attempt(lifeAfter({ prompt: 'Hello' }, 'a prompt'))
  for (const command of tried) await attempt(lifeAfter({ command }, command))
  for (const trial of busyTrials(tried, [...controls].slice(0, MOST_CONTROLS))) await attempt(trial)
}
