// A reload, a restart, a passing failure or a turn that ends early should leave no lasting difference.
import { SECOND } from '../../base/units.ts'
import { periodOf } from '../findings/wording.ts'
import { classicHooks, hookOn, variableBehind } from './blame.ts'
import { type Comparison, dataLost } from './comparison.ts'
import { quoted, shapeOf, stoppedCall, storedLoss, wordsIn } from './facts.ts'

export const reload: Comparison = async ({ plugin, scenario: { events }, broken, behaviour }) => {
  const at = events.find(event => event.reload)?.at
  if (at === undefined) return undefined
  const run = await behaviour()
  const twin = await behaviour({ events: events.filter(event => !event.reload) })
  const loss = storedLoss(run, [twin], at)
  if (loss) return dataLost(loss, 'After a reload', loss.isCount ? 'warning' : 'error')
  if (broken.includes('timer-lost-on-reload')) return undefined

  // Many mods forget the last turn at a reload, and no harm is done. One that was still counting has stopped its job.
  const until = Math.min(...events.filter(event => event.at > at).map(event => event.at))
  for (const [place, last] of twin.held('shown', until)) {
    const texts = twin.between(at, until, 'shown').flatMap(one => (one.place === place ? one.text : []))
    const own = run.held('shown', until).get(place)?.text ?? ''
    // A placeholder, such as "no turn yet", has other words and stands still.
    const isStill = run.between(at + SECOND, until, 'shown').every(one => one.place !== place || one.text === own)
    const isPlaceholder = isStill && texts.every(text => shapeOf(text) !== shapeOf(own))
    if (!last.text || new Set(texts).size < 2 || (own && !isPlaceholder)) continue
    const message = `After a reload ${place} stays ${own ? `at ${quoted(own)}` : 'empty'}, where it would have gone on to ${quoted(last.text)}`
    return { rule: 'blank-after-reload', at, position: variableBehind(plugin, last.position), message }
  }
  return undefined
}

export const restart: Comparison = async ({ scenario: { events }, behaviour }) => {
  const at = events.find(event => event.restart)?.at
  if (at === undefined) return undefined
  const twin = await behaviour({ events: events.filter(event => !event.restart) })
  const loss = storedLoss(await behaviour(), [twin], at)
  // A mod may store a count of the session in hand, and reset it on purpose.
  return loss && !loss.isCount ? dataLost(loss, 'In the next session', 'warning') : undefined
}

export const failure: Comparison = async ({ scenario: { events }, behaviour }) => {
  const { at, fail } = events.find(event => event.fail?.for) ?? {}
  if (at === undefined || !fail?.for) return undefined
  const run = await behaviour()
  const twin = await behaviour({ events: events.filter(event => !event.fail) })
  const loss = storedLoss(run, [twin], at)
  if (loss) return dataLost(loss, 'After a call failed', 'warning')
  const stopped = stoppedCall(run, twin, at, at + fail.for)
  // A mod that says that it has given up leaves nobody waiting.
  const usual = new Set(twin.since(0, 'said', 'shown').flatMap(({ text }) => wordsIn(text)))
  const hasSaidSo = run.since(at, 'said', 'shown').some(({ text }) => wordsIn(text).some(word => !usual.has(word)))
  if (!stopped || hasSaidSo) return undefined
  const message = `After a passing failure ${quoted(stopped.text)} is never tried again, and nothing says so`
  return { rule: 'stuck-after-failure', at, position: stopped.position, message }
}

export const interrupt: Comparison = async ({ plugin, scenario: { events }, behaviour }) => {
  const cut = events.find(event => event.interrupt ?? event.reply?.status)
  const at = events.findLast(event => event.prompt && cut && event.at <= cut.at)?.at
  if (!cut || at === undefined) return undefined
  const run = await behaviour()
  const whole = events.map(event => (event.reply ? { ...event, reply: { ...event.reply, status: undefined } } : event))
  const twin = await behaviour({ events: whole.filter(event => !event.interrupt) })
  const stop = classicHooks(plugin).find(({ event }) => event === 'classic.Stop')?.position
  const stuck = (what: string) => ({
    rule: 'stuck-after-interrupt' as const,
    at: cut.at,
    position: stop ?? hookOn(plugin, 'turn.complete', 'tool.call', 'turn.start'),
    message: `After ${cut.interrupt ? 'an interrupt' : 'an API error'}, ${what}`,
  })

  // Words that a whole turn shows only while it runs.
  for (const [place, { text }] of run.held('shown')) {
    const atRest = [twin.held('shown', at), twin.held('shown')].flatMap(held => wordsIn(held.get(place)?.text))
    const meanwhile = twin.since(at, 'shown').flatMap(one => (one.place === place ? wordsIn(one.text) : []))
    if (wordsIn(text).some(word => meanwhile.includes(word) && !atRest.includes(word)))
      return stuck(`${place} goes on showing ${quoted(text)}, as if the turn still ran`)
  }
  const timer = [...run.timers].find(({ site }) => twin.armed.has(site) && twin.timersAt(site) === 0)
  if (timer) return stuck(`the timer (${periodOf(timer)}) that the end of a turn stops runs on`)
  const ended = twin.moments.find(moment => moment.event === 'turn.complete' && moment.at >= at)
  const next = events.find(event => event.prompt && event.at > cut.at)
  const stopped = ended && next && stoppedCall(run, twin, at, next.at)
  return stopped ? stuck(`${quoted(stopped.text)} is never called again`) : undefined
}
