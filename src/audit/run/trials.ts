// The simulations that need no scenario.

import { DAY, formatDuration, HOUR, MINUTE, SECOND } from '../../base/units.ts'
import { SPEND_CLASSES, type SpendClass } from '../../kernel/cause.ts'
import type { Report, ScenarioEvent, SimulateOptions } from '../../simulate/index.ts'
import { type FindingRule, RULES } from '../../simulate/report.ts'
import type { AuditNote, RunFinding } from '../report.ts'

export interface Trial extends Pick<SimulateOptions, 'events' | 'headless' | 'mostWork'> {
  readonly name: string
  readonly for: number
  /** Most mods fail on what this trial injects, so what it alone finds of these rules is a note. */
  readonly notedRules?: readonly FindingRule[]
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
const SLOW_CALLS = ['process.*', 'http.*', 'model.*']

/** Ticks and calls in one trial. A mod that animates gets shorter trials, so that they end in seconds. */
const MOST_WORK = { idle: 60_000, busy: 15_000 }
const SAMPLE_MS = 2 * MINUTE

const IDLE_MS = 8 * HOUR
/** For a mod that seldom ticks, so that a daily timer fires. */
const LONG_IDLE_MS = DAY
const SESSIONS = 12

type Action = Omit<ScenarioEvent, 'at'>

const PROMPT: Action = { prompt: 'Hello' }
const CLASH = { at: 0, fail: { calls: ['command.register'], message: 'refused: another mod has that name' } }

const inTurn = (from: number, actions: readonly Action[]): ScenarioEvent[] =>
  actions.map((action, index) => ({ at: from + index * SECOND + SKEW, ...action }))

/** The person does something, the mod reloads, the person does it again, and clears. */
function withReloadAndClear(name: string, ...actions: Action[]): Trial {
  const events = [
    ...inTurn(MINUTE, actions),
    ...inTurn(2.5 * MINUTE, [{ reload: true }]),
    ...inTurn(40 * MINUTE, actions),
    ...inTurn(44 * MINUTE, [{ clear: true }]),
    ...inTurn(80 * MINUTE, actions),
  ]
  return { name: `${name}, a reload and /clear`, for: 2 * HOUR, events }
}

/** A reload interrupts each action's first call, and then the timers' calls. The actions come again, to show what it left. */
function reloadDuringCalls(actions: readonly Action[]): Trial {
  const calls = [...SLOW_CALLS, 'fs.*']
  const reload = (): Action => ({ reload: true, during: [...calls, 'clock.sleep'] })
  const events = [
    // A call that takes no time cannot be caught.
    { at: 0, slow: { calls, by: 1 } },
    // Once undisturbed, so that a switch which stays on by design is not taken for a busy flag.
    ...inTurn(0, actions),
    ...inTurn(
      2 * MINUTE,
      actions.flatMap(action => [reload(), action]),
    ),
    ...[4, 11, 19].flatMap(minutes => inTurn(minutes * MINUTE, [reload()])),
    ...inTurn(90 * MINUTE, actions),
  ]
  // A timer that lasts only as long as a call, such as a spinner's, is rightly lost with it.
  return { name: 'a reload during a call', for: 2 * HOUR, events, notedRules: ['timer-lost-on-reload'] }
}

/** Short sessions on one store, three hours apart. */
function sessions(): Trial {
  const events = Array.from({ length: SESSIONS }, (_, index) => {
    const session = index + 1
    const steps: Action[] = [{ open: true }, { ...PROMPT, session }, { close: true, session }]
    return inTurn(index * 3 * HOUR, steps.slice(index === 0 ? 1 : 0))
  }).flat()
  return { name: `${SESSIONS} sessions in turn`, for: SESSIONS * 3 * HOUR, events }
}

function busyTrials(commands: readonly string[], controls: readonly string[]): Trial[] {
  const actions = [...commands.map(command => ({ command })), PROMPT]
  const everything = [...actions, ...controls.map(press => ({ press }))]
  const use = inTurn(MINUTE, everything).map(event => ({ ...event, every: 2 * MINUTE, until: HOUR }))
  const slow = [{ at: 0, slow: { calls: SLOW_CALLS, by: 90 * SECOND } }, ...inTurn(5 * MINUTE, actions)]
  const inBoth = [1, 2, 1, 2].flatMap(session => actions.map(action => ({ ...action, session })))
  const injected: Trial[] = [
    { name: 'slow calls', for: HOUR, events: [...slow, ...inTurn(20 * MINUTE, [{ reload: true }])] },
    { name: 'a second session', for: HOUR, events: [{ at: 0, open: true }, ...inTurn(5 * MINUTE, inBoth)] },
    { name: 'no screen', for: HOUR, headless: true },
    ...(commands.length > 0 ? [{ name: "a clash on a command's name", for: HOUR, events: [CLASH] }] : []),
  ]
  return [
    { name: 'an hour of use', for: 2 * HOUR, events: use },
    reloadDuringCalls(actions),
    ...injected.map(trial => ({ ...trial, notedRules: RULES })),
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
  async function sample(actions: readonly Action[], mostWork: number): Promise<number> {
    const { mods, durationMs } = await run({ name: 'a sample', for: SAMPLE_MS, events: inTurn(0, actions), mostWork })
    const { commands: names = [], calls = {}, ticks = 0 } = mods[mod] ?? {}
    for (const name of names) commands.add(`/${name}`)
    const work = Object.values(calls).reduce((sum, count) => sum + count, ticks)
    return Math.max(SAMPLE_MS, (durationMs * mostWork) / work || 0)
  }

  const idleMs = await sample([], MOST_WORK.idle)
  const tried = [...commands].slice(0, MOST_COMMANDS)
  const busyMs = await sample([...tried.map(command => ({ command })), PROMPT], MOST_WORK.busy)

  async function attempt(trial: Trial, longestMs = busyMs): Promise<void> {
    const { name, notedRules } = trial
    // What the sample did not foresee, such as timers that pile up, ends the trial early.
    const mostWork = name === 'idle' ? 2 * MOST_WORK.idle : 3 * MOST_WORK.busy
    const { findings, notes, mods, durationMs } = await run({ ...shortened(trial, longestMs), mostWork })
    if (durationMs < trial.for && isNew('shortened')) {
      const message = `It is so busy that trials were shortened, the first from ${formatDuration(trial.for)} to ${formatDuration(durationMs)}`
      outcome.notes.push({ rule: 'shortened', mod, message })
    }
    for (const finding of findings.filter(({ rule, file, line }) => isNew(rule, file, line))) {
      const { rule, file, line, message } = finding
      if (notedRules?.includes(rule)) outcome.notes.push({ rule, mod, file, line, message: `With ${name}: ${message}` })
      else outcome.findings.push({ ...finding, run: name })
    }
    // The trials make up every reply and press blindly, so saying so each time tells nothing.
    const useful = notes.filter(({ rule }) => rule !== 'made-up' && rule !== 'no-effect' && notedRules !== RULES)
    outcome.notes.push(...useful.filter(({ rule, file, line }) => isNew('note', rule, file, line)))

    const report = mods[mod]
    for (const key of report?.controls ?? []) controls.add(key)
    for (const each of SPEND_CLASSES) outcome.spend[each] = Math.max(outcome.spend[each], report?.spend[each] ?? 0)
    await tell(outcome)
  }

  await attempt({ name: 'idle', for: idleMs > 10 * LONG_IDLE_MS ? LONG_IDLE_MS : IDLE_MS }, idleMs)
  // Every other trial would only wait for it to be stopped again.
  if (outcome.findings.some(({ rule }) => rule === 'runaway')) return
  await attempt(withReloadAndClear('idle'))
  for (const command of tried) await attempt(withReloadAndClear(command, { command }))
  // The next prompt sets again a timer that a prompt set.
  await attempt({ ...withReloadAndClear('a prompt', PROMPT), notedRules: ['timer-lost-on-reload'] })
  await attempt(sessions(), Number.POSITIVE_INFINITY)
  for (const trial of busyTrials(tried, [...controls].slice(0, MOST_CONTROLS))) await attempt(trial)
}
