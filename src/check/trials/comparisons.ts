// Short scenarios that are each compared with a twin. One is run only for a mod that it could touch.
import { HOUR, MINUTE, SECOND } from '../../base/units.ts'
import { classicHooks, hookOn, linesMatching } from '../../simulate/compare/blame.ts'
import { READS_DATE } from '../../simulate/compare/surroundings.ts'
import type { ComparisonName, Scenario } from '../../simulate/scenario/schema.ts'
import type { ScriptedCall } from '../../virtual/schema.ts'
import { agent, bash, read } from '../../virtual/workday/calls.ts'
import { type Action, inTurn, type Subject, type Trial, type TrialSet } from '../trial.ts'
import { spaced, toolCallsFor } from './visit.ts'

const MOST_COMMANDS = 6
const MOST_CALLS = 3
const TURN_EVENTS = ['prompt.submit', 'turn.start', 'turn.step', 'turn.complete', 'tool.call']
const FALLIBLE = ['process.run', 'http.fetch']

const tests = (takes: number): ScriptedCall => bash('npm test', 'Run the tests', { stdout: 'ok', takes })
const turn = (prompt: string, ...tools: ScriptedCall[]): Action => ({ prompt, reply: { tools, text: 'It is done.' } })

const FIRST = turn('Explain how the project is laid out', read('README.md'))
const SECOND_TURN = turn('Check that the tests still pass', tests(0))
const LAST = turn('Summarize what is left to do', read('package.json'))

function trial(name: string, compare: ComparisonName[], scenario: Scenario): Trial {
  // The next prompt sets again a timer that a prompt set.
  return {
    name,
    scenario: { project: true, compare, ...scenario },
    isWhole: true,
    notedRules: ['timer-lost-on-reload'],
  }
}

/** Long enough for two ticks of the slowest timer, where the mod can afford that. */
function pauseFor({ audit, affordableMs }: Subject): number {
  const periods = audit.paths.map(({ periodMs = 0 }) => periodMs).filter(period => period <= HOUR)
  const wanted = Math.max(2 * MINUTE, ...periods.map(period => 2 * period)) + 10 * SECOND
  return Math.floor(Math.min(wanted, Math.max(affordableMs / 8, 30 * SECOND)) / SECOND) * SECOND
}

/** Some use, the disturbance, a pause, and some more use. */
function around(pause: number, before: Action[], disturbance: Action, after: Action[]): Scenario {
  const first = inTurn(5 * SECOND, [...before, disturbance])
  const again = (first.length + 5) * SECOND + pause
  return { for: again + after.length * SECOND + pause, events: [...first, ...inTurn(again, after)] }
}

/** Each command apart, since one may undo what another stored. What is added later differs, so that a loss shows. */
function usesOf({ commands, commandLines, toolCalls }: Subject): { name: string; before: Action[]; after: Action[] }[] {
  const own = toolCalls.length > 0 ? [turn('Go ahead with the change', ...toolCalls.slice(0, MOST_CALLS))] : []
  const uses = commands.slice(0, MOST_COMMANDS).map(name => {
    const steered = commandLines.filter(line => line.startsWith(`${name} `)).slice(0, MOST_CALLS)
    const before = [name, `${name} add milk`, ...steered, `${name} add bread`]
    const after = [`${name} add tea`, ...steered.slice(0, 1).map(line => `${line} again`), name]
    return {
      name,
      before: [...before.map(command => ({ command })), FIRST],
      after: [...after.map(command => ({ command })), LAST],
    }
  })
  return [{ name: 'prompts', before: [FIRST, SECOND_TURN, ...own, ...own], after: [LAST, ...own] }, ...uses]
}

function lifeOfSession(subject: Subject, pause: number): Trial[] {
  const { plugin } = subject
  const { calls, state } = plugin.scan
  const stores = calls.includes('store.set') || calls.includes('fs.write')
  const hasClassic = classicHooks(plugin).length > 0
  const feelsClear =
    hasClassic || state.writes.length > 0 || calls.includes('session.id') || hookOn(plugin, 'session.end')
  return usesOf(subject).flatMap(({ name, before, after }, index) => {
    const use = (disturbance: Action): Scenario => around(pause, before, disturbance, after)
    const isFirst = index === 0
    const team = { ...use({ clear: true }), skipClassic: true }
    return [
      (feelsClear || (isFirst && hookOn(plugin, ...TURN_EVENTS))) &&
        trial(`${name} and /clear`, ['clear'], use({ clear: true })),
      hasClassic && trial(`${name} and /clear, on a Team plan`, ['clear', 'classic'], team),
      (stores || (isFirst && hookOn(plugin, 'ui.render'))) &&
        trial(`${name} and a reload`, ['reload'], use({ reload: true })),
      stores && trial(`${name} in two sessions`, ['restart'], use({ restart: 'new' })),
    ].filter(one => typeof one === 'object')
  })
}

function unusualTurns(): Trial[] {
  const long = turn('Run the whole suite', tests(20 * SECOND))
  const after = (action: Action, ...more: NonNullable<Scenario['events']>): Scenario => ({
    for: 100 * SECOND,
    events: [...inTurn(2 * SECOND, [FIRST, action]), ...more],
  })
  const search = (takes: number, isBackground: boolean): ScriptedCall =>
    agent('Find callers', 'Find the callers', { text: 'There are two.', takes }, { run_in_background: isBackground })
  const steps = [tests(6 * SECOND), tests(6 * SECOND), tests(6 * SECOND), search(0, false), tests(6 * SECOND)]
  return [
    trial('an interrupt', ['interrupt'], after(long, { at: 15 * SECOND, interrupt: true })),
    trial('an API error', ['interrupt'], after({ ...long, reply: { ...long.reply, status: 400 } })),
    trial('a subagent', ['subagent'], after(turn('Rename the function', ...steps))),
    trial('a background task', ['notification'], after(turn('Look into the slow query', search(20 * SECOND, true)))),
  ]
}

/** What raises the classic.* hooks that a plain turn and /clear do not. */
function teamPlan(subject: Subject): Trial {
  const asking = {
    ...bash('git push', 'Push the branch'),
    permission: { answer: 'allow' as const, after: 10 * SECOND },
  }
  const helper = agent('Find callers', 'Find the callers', { text: 'There are two.' }, { run_in_background: false })
  const actions = [
    turn('Go ahead with the change', ...toolCallsFor(subject)),
    turn('Push it', asking),
    turn('Rename the function', helper),
    { command: '/compact' },
    LAST,
  ]
  const scenario = { for: 2 * MINUTE, skipClassic: true, answerAfter: SECOND, events: spaced(0, actions, 20 * SECOND) }
  return trial('tools, a permission, a subagent and a compaction, on a Team plan', ['classic'], scenario)
}

/** The calls work, then fail for one prompt and one tick of the fastest timer, then work again. */
function passingFailure({ audit }: Subject, pause: number): Trial {
  const periods = audit.paths.flatMap(({ periodMs }) => periodMs ?? [])
  const lasts = periods.length > 0 ? Math.max(Math.min(...periods, pause / 2), 2 * SECOND) : 2 * SECOND
  const events = [
    ...inTurn(2 * SECOND, [FIRST]),
    ...inTurn(pause, [{ fail: { calls: FALLIBLE, for: lasts } }, SECOND_TURN]),
    ...inTurn(3 * pause, [LAST]),
  ]
  return {
    ...trial('a passing failure', ['failure'], { for: 3 * pause + 10 * SECOND, events }),
    // To throw when a call does is no fault. What counts is whether the mod recovers.
    notedRules: ['timer-lost-on-reload', 'tick-throws', 'hook-failed'],
  }
}

/** Two sessions whose ticks fall together, so that each reads the store while the other waits on a call. */
function sessionsInStep(pause: number): Trial {
  const events = [
    { at: 0, slow: { calls: FALLIBLE, by: 200 } },
    { at: 100, open: true as const },
  ]
  return {
    ...trial('two sessions in step', [], { for: 2 * pause, events }),
    warnedRules: ['lost-store-write'],
    onlyRules: ['lost-store-write'],
  }
}

/** Midnight in UTC and in the local zone at once, whichever the mod goes by. */
function midnight({ commands }: Subject): Trial {
  const use = [...commands.slice(0, MOST_COMMANDS).map(command => ({ command })), FIRST]
  const events = [...inTurn(0, use), ...inTurn(2 * MINUTE, use)]
  return trial('midnight', ['clocks'], { tz: 'UTC', from: '2026-11-19T23:59Z', for: 3 * MINUTE + 5 * SECOND, events })
}

export const comparisons: TrialSet = async (subject, run) => {
  const { plugin } = subject
  const pause = pauseFor(subject)
  const trials = lifeOfSession(subject, pause)
  if (hookOn(plugin, ...TURN_EVENTS) || classicHooks(plugin).length > 0) trials.push(...unusualTurns())
  if (classicHooks(plugin).length > 0) trials.push(teamPlan(subject))
  if (FALLIBLE.some(method => plugin.scan.calls.includes(method))) trials.push(passingFailure(subject, pause))
  if (plugin.scan.calls.includes('store.set')) trials.push(sessionsInStep(pause))
  if (linesMatching(plugin, /getTimezoneOffset/).length > 0) {
    const spring = { tz: 'Europe/London', from: '2026-03-29T00:59Z', for: 6 * MINUTE }
    trials.push(trial('a change of the clocks', ['clocks'], spring))
  }
  if (linesMatching(plugin, READS_DATE).length > 0) trials.push(midnight(subject))
  await Promise.all(trials.map(run))
}
