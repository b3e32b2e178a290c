// Programs and requests that are missing, fail, hang, are slow, or print what the mod does not expect.
import { HOUR, MINUTE, SECOND } from '../../base/units.ts'
import { NETWORK_PROGRAMS } from '../../simulate/findings/repeats.ts'
import type { FindingRule, Report } from '../../simulate/report.ts'
import type { Scenario } from '../../simulate/scenario/schema.ts'
import type { Subject, Trial, TrialSet } from '../trial.ts'
import { actionsFor, calls, spaced } from './visit.ts'

/** Every machine has these, and they print plain, short text. */
const BASIC =
  /^(sh|bash|env|cat|ls|date|echo|printf|pwd|uname|whoami|id|hostname|mkdir|rm|mv|cp|test|wc|head|tail|ps|df|du|kill|sleep|stat|find|grep|which)$/
/** These print no colour into a pipe. */
const PLAIN = new Set(['git', 'jq', ...NETWORK_PROGRAMS])
const SLOW_MS = 5 * SECOND
/** A failure that took no time would make a loop of retries a runaway. */
const FAILURE_MS = 200
const COLOURED = '\u001b[32mok\u001b[0m 12 passed\n'
const MEGABYTE = `${'a line of output'.padEnd(63, '.')}\n`.repeat(16_384)

/** What outlasts the trouble, or goes on for as long as it does. */
const LASTING: readonly FindingRule[] = ['guard-fails-open', 'repeated-toast', 'no-backoff', 'timer-pileup', 'runaway']

function programsOf({ plugin, sample, audit }: Subject): string[] {
  const named = audit.paths.flatMap(({ kind, targets }) => (kind === 'process' ? targets : []))
  const seen = Object.keys(sample.mods[plugin.name]?.processes ?? {})
  return [...new Set([...seen, ...named])].filter(name => /^[\w.-]+$/.test(name) && !BASIC.test(name))
}

function trialsFor(subject: Subject): Trial[] {
  const programs = programsOf(subject)
  const fetches = calls(subject, 'http.')
  const actions = actionsFor(subject)
  const periods = subject.audit.paths.map(({ periodMs = 0 }) => periodMs)
  // Long enough for a poller's toasts to add up.
  const waitMs = Math.min(HOUR, Math.max(6 * MINUTE, 11 * Math.max(0, ...periods)))
  const events = spaced(10 * SECOND, actions)
  const lastAt = events.at(-1)?.at ?? 0
  const each = (names: readonly string[], reply: object) => names.map(match => ({ match, ...reply }))

  function trial(name: string, replies: Scenario['replies'], rules: readonly FindingRule[], ms = waitMs): Trial[] {
    const { process = [], http = [] } = replies ?? {}
    if (process.length === 0 && !(fetches && http.length > 0)) return []
    const scenario = {
      for: lastAt + ms + SECOND * 10,
      project: true,
      answerAfter: SECOND,
      replies: { ...(process.length > 0 && { process }), ...(fetches && http.length > 0 && { http }) },
      events: [...events, { at: lastAt + ms, close: true as const }],
    }
    return [
      {
        name,
        scenario,
        warnedRules: rules,
        onlyRules: rules,
        notedRules: ['start-aborted'],
      },
    ]
  }

  const missing = each(
    programs.filter(name => name !== 'git'),
    { missing: true },
  )
  const remote = programs.filter(name => NETWORK_PROGRAMS.includes(name))
  const talkative = programs.filter(name => !PLAIN.has(name))
  const unsound = [...LASTING, 'start-aborted'] as const
  return [
    ...trial(
      'a slow network',
      { process: each(remote, { takes: SLOW_MS }), http: [{ takes: SLOW_MS, body: {} }] },
      ['slow-start', 'slow-drawing', 'slow-end'],
      MINUTE,
    ),
    ...trial(
      'programs and requests that fail',
      {
        process: each(programs, { exitCode: 1, stderr: 'error: it failed\n', takes: FAILURE_MS }),
        http: [{ status: 503, body: 'Service Unavailable', takes: FAILURE_MS }],
      },
      [...unsound, 'tick-throws', 'hook-failed', 'drawing-refused', 'unattended-spend', 'prompt-loop'],
    ),
    ...trial(
      'no network, and programs that are not installed',
      { process: missing, http: [{ error: 'getaddrinfo ENOTFOUND', takes: FAILURE_MS }] },
      unsound,
    ),
    ...trial(
      'programs and requests that hang',
      { process: each([...remote, ...talkative], { takes: HOUR }), http: [{ takes: HOUR }] },
      ['guard-fails-open', 'start-aborted'],
    ),
    ...trial('programs that print nothing', { process: each(programs, {}) }, ['drawing-refused']),
    ...trial(
      'programs that print colour codes',
      { process: each(talkative, { stdout: COLOURED }) },
      ['drawing-refused'],
      MINUTE,
    ),
    ...trial(
      'programs that print a megabyte',
      { process: each(talkative, { stdout: MEGABYTE }) },
      ['drawing-cut', 'drawing-refused'],
      0,
    ),
  ]
}

export const programs: TrialSet = async (subject, run) => {
  const trials = trialsFor(subject)
  const reports = await Promise.all(trials.map(run))
  const modIn = ({ mods }: Report) => mods[subject.plugin.name]
  /** A start that fails in its last step has lost nothing. */
  const hasLostMuch = (report: Report): boolean =>
    report.findings.some(({ rule }) => rule === 'start-aborted') &&
    ((modIn(report)?.commands.length ?? 0) < subject.commands.length ||
      (!modIn(report)?.ticks && [subject.sample, ...reports].some(other => modIn(other)?.ticks)))
  const harmful = trials.find(
    (trial, index) => trial.onlyRules?.includes('start-aborted') && hasLostMuch(reports[index] as Report),
  )
  if (harmful) await run({ ...harmful, notedRules: [] })
}
