// A closed pane, no screen, a second session, sleep, a long session, and a model that keeps calling the mod's tools.
import { HOUR, MINUTE, SECOND } from '../../base/units.ts'
import { inTurn, PROMPT, type Subject, type Trial, type TrialSet } from '../trial.ts'
import { actionsFor, calls, commandsOf, hooks, spaced, toolCallsFor } from './visit.ts'

const LONG_SESSION_TURNS = 60
const PARAGRAPHS = 'This is one sentence of a long text. '.repeat(60)

/** Then the mod is left alone, so that what a tool call set going shows. */
function toolCalls(subject: Subject): Trial | undefined {
  if (toolCallsFor(subject).length === 0) return undefined
  const events = spaced(0, actionsFor(subject))
  return { name: 'risky tool calls', scenario: { for: 20 * MINUTE, project: true, answerAfter: SECOND, events } }
}

/** The mod is not asked, so its timers and commands may still count on the pane. */
function closedPane(subject: Subject): Trial | undefined {
  if (!calls(subject, 'ui.open')) return undefined
  const close = { closePane: true as const }
  const actions = [close, ...subject.commands.flatMap(command => [{ command }, close, PROMPT, { command }, close])]
  return { name: 'its pane closed by the person', scenario: { for: 3 * MINUTE, events: inTurn(0, actions) } }
}

function noScreen(subject: Subject): Trial | undefined {
  if (!calls(subject, 'ui.', 'prompt.')) return undefined
  const events = inTurn(
    0,
    actionsFor(subject).filter(({ press }) => !press),
  )
  return {
    name: 'no screen, as under -p',
    scenario: { for: MINUTE, project: true, headless: true, events },
    onlyRules: ['guard-fails-open', 'start-aborted', 'prompt-loop', 'runaway'],
  }
}

/** The first session acts again after the second has, so that a copy which it kept is out of date. */
function secondSession(subject: Subject): Trial | undefined {
  if (!calls(subject, 'store.set')) return undefined
  const actions = [...commandsOf(subject), PROMPT]
  const rounds = [1, 2, 1, 2].flatMap((session, round) =>
    inTurn(
      (round + 1) * MINUTE,
      actions.map(action => ({ ...action, session })),
    ),
  )
  return {
    name: 'a second session',
    scenario: { for: 10 * MINUTE, events: [...inTurn(30 * SECOND, [{ open: true }]), ...rounds] },
    // It needs two sessions at once, and many mods keep nothing that would be missed.
    warnedRules: ['lost-store-write'],
  }
}

function sleep(subject: Subject): Trial | undefined {
  if (subject.audit.spend === 'never') return undefined
  // A command may turn the spending on, or off.
  const night = [PROMPT, { sleep: 8 * HOUR }]
  const events = [...inTurn(0, night), ...inTurn(8 * HOUR + MINUTE, [...commandsOf(subject), ...night])]
  return {
    name: 'a night of sleep',
    scenario: { for: 16 * HOUR + 3 * MINUTE, events },
    // A timer that a sleep made late is not the mod spending by itself.
    onlyRules: ['late-spend', 'tick-throws', 'runaway'],
    isWhole: true,
  }
}

function longSession(subject: Subject): Trial | undefined {
  if (!hooks(subject, 'ui.render', 'prompt.section', 'tool.describe', 'tool.offer')) return undefined
  const opening = inTurn(
    0,
    subject.commands.map(command => ({ command })),
  )
  const tools = hooks(subject, 'tool.call')
    ? [{ name: 'Bash', input: { command: 'npm test' }, result: { stdout: PARAGRAPHS } }]
    : []
  const at = (opening.length + 1) * SECOND
  const until = at + (LONG_SESSION_TURNS - 1) * SECOND
  const turns = { at, every: SECOND, until, prompt: 'Go on', reply: { text: PARAGRAPHS, tools } }
  return {
    name: `a session of ${LONG_SESSION_TURNS} long turns`,
    scenario: { for: until + 10 * SECOND, events: [...opening, turns] },
    // No real turns come this fast.
    onlyRules: ['drawing-cut', 'drawing-refused', 'cache-broken', 'hook-failed'],
    isWhole: true,
  }
}

/** Whether a chain of turns ends must not be left to the model. */
function eagerModel(subject: Subject): Trial | undefined {
  const own = subject.toolCalls.filter(({ name }) => name.startsWith(`mcp__${subject.plugin.name}__`))
  if (own.length === 0 || !calls(subject, 'prompt.submit')) return undefined
  const replies = { model: [{ tools: own, takes: 5 * SECOND }] }
  return {
    name: "a model that calls the mod's tools in every turn",
    scenario: { for: 6 * MINUTE, replies, events: inTurn(0, [PROMPT]) },
    onlyRules: ['prompt-loop'],
    warnedRules: ['prompt-loop'],
    isWhole: true,
  }
}

export const conditions: TrialSet = async (subject, run) => {
  const trials = [toolCalls, closedPane, noScreen, secondSession, sleep, longSession, eagerModel].flatMap(
    make => make(subject) ?? [],
  )
  await Promise.all(trials.map(run))
}
