// A mod may start afresh at /clear, or carry on as if nothing had happened. What it does in both of those runs and not
// after the real /clear is lost.
import { periodOf } from '../findings/wording.ts'
import type { ScenarioEvent } from '../scenario/schema.ts'
import type { Behaviour } from './behaviour.ts'
import { classicHooks, hookOn, variableBehind } from './blame.ts'
import type { Comparing, Comparison, Difference } from './comparison.ts'
import { missingFrom, quoted, shapeOf, storedLoss } from './facts.ts'

const rule = 'stale-after-clear'

export const isClear = ({ clear, command }: ScenarioEvent): boolean => clear === true || command === '/clear'

/** Instructions that the model lost with the conversation, and that only a new session gives again. */
function toldOnce({ plugin }: Comparing, run: Behaviour, fresh: Behaviour, at: number): Difference | undefined {
  const linesOf = (effects: { text: string }[]) => new Set(effects.flatMap(({ text }) => shapeOf(text).split('\n')))
  const [before, after] = [linesOf(run.between(0, at, 'told')), linesOf(run.since(at, 'told'))]
  const told = fresh
    .since(at, 'told')
    .find(one => [...linesOf([one])].some(line => before.has(line) && !after.has(line)))
  if (!told) return undefined
  const message = `After /clear the model is never told ${quoted(told.text)}, as it is in a new session`
  return { rule, at, position: variableBehind(plugin, told.position), message }
}

function oldSessionId({ plugin }: Comparing, run: Behaviour, fresh: Behaviour, at: number): Difference | undefined {
  const ended = run.moments.find(moment => moment.event === 'session.end' && moment.at >= at)
  const prompted = run.moments.find(moment => moment.event === 'prompt.submit' && moment.at > at)
  const id = ended?.e.sessionId
  if (typeof id !== 'string' || !prompted) return undefined
  const useIn = (behaviour: Behaviour) =>
    behaviour
      .since(prompted.at, 'stored', 'shown', 'called', 'answered')
      .find(({ kind, place, text }) => text !== '' && (kind === 'stored' ? place : text).includes(id))
  const use = useIn(run)
  if (!use || useIn(fresh)) return undefined
  const position = plugin.scan.callSites.find(({ method }) => method === 'session.id')?.position ?? use.position
  return { rule, at, position, message: `After /clear, ${use.place} still has the id of the conversation that ended` }
}

/** The start's write of state that was read while unset after the clear. */
function emptiedState(run: Behaviour, fresh: Behaviour, at: number) {
  const unset = new Set(run.unsetReads.filter(read => read.at >= at).map(({ key }) => key))
  const suspects = fresh.stateWrites.filter(write => write.isFromStart && unset.has(write.key))
  const isSetAgain = (key: string): boolean => run.stateWrites.some(write => write.at >= at && write.key === key)
  return suspects.find(({ key }) => !isSetAgain(key)) ?? suspects[0]
}

function lost({ plugin }: Comparing, run: Behaviour, twins: [Behaviour, ...Behaviour[]], at: number) {
  const [fresh] = twins
  const state = emptiedState(run, fresh, at)
  const cause = state ? `/clear empties "${state.key}", which the start sets. Then` : 'After /clear,'
  const differs = (position: Difference['position'], what: string): Difference => ({
    rule,
    at,
    position: state?.position ?? position,
    message: `${cause} ${what}`,
  })

  const loss = storedLoss(run, twins, at)
  if (loss) {
    const { write, before } = loss
    const what = `${write.place} is overwritten: ${quoted(before.text)} becomes ${quoted(write.text)}`
    return { ...differs(write.position, what), severity: 'error' as const }
  }

  const stacked = [...run.timers].find(({ site }) =>
    twins.every(twin => run.timersAt(site) > Math.max(twin.timersAt(site), 1)),
  )
  if (stacked) {
    const message = `Each /clear adds a timer (${periodOf(stacked)}): ${run.timersAt(stacked.site)} are running`
    return { rule: 'timer-pileup' as const, at, position: stacked.position, message }
  }

  const hasPeriod = ({ timers }: Behaviour, ms: number): boolean => [...timers].some(timer => timer.ms === ms)
  const ended = [...fresh.timers].find(({ ms }) => !hasPeriod(run, ms) && twins.every(twin => hasPeriod(twin, ms)))
  if (ended) {
    const what = `the timer (${periodOf(ended)}) is stopped, and no session.start comes to set it again`
    return differs(hookOn(plugin, 'session.end') ?? ended.position, what)
  }

  const outcome = run.outcome(at)
  const missing = missingFrom(
    outcome,
    twins.map(twin => twin.outcome(at)),
    true,
  )
  if (!missing) return undefined
  const instead = outcome.findLast(({ place }) => place === missing.place)
  const what = `${missing.place} has ${quoted(instead?.text)}, where a new session has ${quoted(missing.text)}`
  return differs(missing.position, what)
}

export const clear: Comparison = async comparing => {
  const { plugin, scenario, behaviour } = comparing
  const { events } = scenario
  const at = Math.min(...events.filter(isClear).map(event => event.at))
  if (at >= scenario.for || plugin.scan.hooks.length === 0) return undefined
  // The start that follows a reload would mend what is to be seen.
  const restarts = events.filter(
    event => event.at > at && (event.reload ?? event.options ?? event.restart ?? event.close),
  )
  const span = { for: Math.min(scenario.for, ...restarts.map(event => event.at - 1)) }
  const run = await behaviour(span)
  const canTell =
    run.unsetReads.length > 0 || run.since(0, 'told').length > 0 || plugin.scan.calls.includes('session.id')
  if (!canTell && !hookOn(plugin, 'session.end') && classicHooks(plugin).length === 0) return undefined

  const anew = events.map(event =>
    isClear(event) ? { ...event, clear: undefined, command: undefined, restart: 'new' as const } : event,
  )
  const fresh = await behaviour({ ...span, events: anew })
  const uncleared = () => behaviour({ ...span, events: events.filter(event => !isClear(event)) })
  const difference =
    (lost(comparing, run, [fresh], at) && lost(comparing, run, [fresh, await uncleared()], at)) ??
    toldOnce(comparing, run, fresh, at) ??
    oldSessionId(comparing, run, fresh, at)
  if (!difference || !scenario.skipClassic) return difference
  return { ...difference, message: `${difference.message} (with classic.* hooks skipped, as on a Team plan)` }
}
