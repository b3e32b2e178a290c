// A mod may count a subagent's work. It should not take its turn, or the news of its end, for the person's.
import type { ScenarioEvent } from '../scenario/schema.ts'
import type { Behaviour, Effect } from './behaviour.ts'
import { hookOn } from './blame.ts'
import type { Comparison } from './comparison.ts'
import { numbersIn, quoted, shapeOf, wordsIn } from './facts.ts'

/** Enough of a prompt to know it by, where a mod cuts it short. */
const OPENING = 12

const withoutAgents = (events: readonly ScenarioEvent[]): ScenarioEvent[] =>
  events.map(({ reply, ...event }) =>
    reply ? { ...event, reply: { ...reply, tools: reply.tools?.filter(({ name }) => name !== 'Agent') } } : event,
  )

/** Whether a number that only climbs in the twin falls back to where it began, and ends lower. */
function isReset(own: Effect[], theirs: Effect[]): boolean {
  const shape = shapeOf(theirs.at(-1)?.text ?? '')
  const [mine = [], usual = []] = [own, theirs].map(effects =>
    effects.filter(({ text }) => shapeOf(text) === shape).map(({ text }) => numbersIn(text)),
  )
  return (usual[0] ?? []).some((_, column) => {
    const [seen = [], expected = []] = [mine, usual].map(rows => rows.map(row => row[column] ?? 0))
    const fallsAt = (numbers: number[]) => numbers.findIndex((number, index) => number < (numbers[index - 1] ?? 0))
    const fall = seen[fallsAt(seen)]
    return (
      fall !== undefined &&
      fall <= (seen[0] ?? 0) &&
      fallsAt(expected) < 0 &&
      Number(seen.at(-1)) < Number(expected.at(-1))
    )
  })
}

function turnAround({ moments }: Behaviour) {
  const inner = moments.find(({ event, e }) => event === 'turn.complete' && e.agentId !== undefined)?.at
  if (inner === undefined) return undefined
  const from = moments.findLast(({ event, at }) => event === 'prompt.submit' && at <= inner)?.at
  const to = moments.find(({ event, e, at }) => event === 'turn.complete' && e.agentId === undefined && at > inner)?.at
  return from === undefined || to === undefined ? undefined : { from, inner, to }
}

export const subagent: Comparison = async ({ plugin, scenario: { events }, behaviour }) => {
  const run = await behaviour()
  const turn = turnAround(run)
  if (!turn) return undefined
  const { from, inner: at, to } = turn
  const twin = await behaviour({ events: withoutAgents(events) })
  const mistaken = (hooks: string[], what: string) => ({
    rule: 'subagent-as-main' as const,
    at,
    position: hookOn(plugin, ...hooks),
    message: `A subagent's turn is taken for the main one: ${what}`,
  })

  for (const [place, { text }] of twin.held('shown', to)) {
    const [own = [], theirs = []] = [run, twin].map(one =>
      one.between(from + 1, to + 1, 'shown').filter(effect => effect.place === place && effect.text),
    )
    // A count that goes on after the turn, such as the time since anything happened, is not the turn's.
    const later = twin.since(to + 1, 'shown').filter(one => one.place === place && shapeOf(one.text) === shapeOf(text))
    if (new Set(later.map(one => one.text)).size < 2 && isReset(own, theirs)) {
      const what = `${place} starts again, and ends at ${quoted(own.at(-1)?.text)} in place of ${quoted(theirs.at(-1)?.text)}`
      return mistaken(['turn.start', 'turn.complete'], what)
    }
    const shown = run.held('shown', to).get(place)?.text
    const atRest = twin.held('shown').get(place)?.text
    if (shapeOf(shown ?? '') === shapeOf(atRest ?? '') && wordsIn(text).some(word => !wordsIn(atRest).includes(word)))
      return mistaken(
        ['turn.complete'],
        `${place} has ${quoted(shown)} in place of ${quoted(text)} while the turn still runs`,
      )
  }

  const shapesIn = (effects: Effect[]) => effects.map(({ text }) => shapeOf(text))
  const [early, atEnd] = [shapesIn(twin.between(from, to, 'said')), shapesIn(twin.between(to, to + 1, 'said'))]
  // What is said after each tool call is said at the end too, and not only then.
  const said = run
    .between(at, at + 1, 'said')
    .find(({ text }) => atEnd.includes(shapeOf(text)) && !early.includes(shapeOf(text)))
  return said && mistaken(['turn.complete'], `${said.place} says ${quoted(said.text)} while the turn still runs`)
}

export const notification: Comparison = async ({ plugin, behaviour }) => {
  const run = await behaviour()
  const prompts = run.moments.filter(({ event }) => event === 'prompt.submit')
  const notice = prompts.find(({ e }) => Object(e.origin).kind === 'task-notification')
  const typed = prompts.findLast(({ at, e }) => notice && at <= notice.at && Object(e.origin).kind === 'composer')
  if (!notice || !typed) return undefined
  const quoting = ({ at, e }: typeof notice): Effect[] =>
    run.since(at, 'shown', 'stored', 'said').filter(({ text }) => text.includes(String(e.text).slice(0, OPENING)))
  const places = quoting(typed).map(({ place }) => place)
  const effect = quoting(notice).find(({ place }) => places.includes(place))
  if (!effect) return undefined
  return {
    rule: 'notification-as-prompt',
    at: notice.at,
    position: hookOn(plugin, 'prompt.submit', 'turn.start') ?? effect.position,
    message: `A background task's notification is taken for the person's prompt: ${effect.place} has ${quoted(effect.text)}`,
  }
}
