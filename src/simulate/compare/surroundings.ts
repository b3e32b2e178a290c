// A mod should do the same on a Team plan, after the clocks change, and after midnight.
import { MINUTE } from '../../base/units.ts'
import type { Behaviour, Effect } from './behaviour.ts'
import { classicHooks, linesMatching } from './blame.ts'
import type { Comparing, Comparison, Difference } from './comparison.ts'
import { missingFrom, quoted, shapeOf } from './facts.ts'

export const classic: Comparison = async ({ plugin, scenario, behaviour }) => {
  const hooks = classicHooks(plugin)
  if (!scenario.skipClassic || hooks.length === 0) return undefined
  const outcome = (await behaviour()).outcome(0)
  const missing = missingFrom(outcome, [(await behaviour({ skipClassic: false })).outcome(0)], false)
  if (!missing) return undefined
  const { file, line = 0 } = missing.position ?? {}
  const around = plugin.scan.hooks.findLast(({ position }) => position.file === file && Number(position.line) <= line)
  const hook = hooks.find(each => each === around) ?? hooks[0]
  const instead = outcome.findLast(({ place }) => place === missing.place)
  const what = instead
    ? `${missing.place} has ${quoted(instead.text)} in place of ${quoted(missing.text)}`
    : `${missing.place} is missing: ${quoted(missing.text)}`
  const message = `Where ${hook?.event} is skipped, as on a Team plan, ${what}`
  return { rule: 'classic-only', at: missing.at, position: hook?.position, message }
}

export const READS_DATE = /getDate|getUTCDate|toDateString|toLocaleDateString|toISOString\(\)\.(slice|substring|split)/

const minutesIn = (text: string): number[] =>
  [...text.matchAll(/(\d\d?):(\d\d)/g)].map(([, hours, minutes]) => Number(hours) * 60 + Number(minutes))

/** A date with no time of day, which would make it the record of a moment. */
const DATE = /(\d{4}-\d\d?-\d\d?|[A-Z][a-z]{2} [A-Z][a-z]{2} \d\d \d{4})(?![T\d]| \d\d?:)/g

const datesIn = ({ place, text }: Effect): string[] => `${place}\n${text}`.match(DATE) ?? []

function oldDate({ plugin }: Comparing, run: Behaviour, twin: Behaviour, at: number): Difference | undefined {
  const own = run.since(at, 'stored', 'shown', 'answered')
  const used = new Set(own.flatMap(datesIn))
  for (const effect of twin.since(at, 'stored', 'shown', 'answered')) {
    const today = datesIn(effect).find(date => !used.has(date))
    const stale = today && own.findLast(one => shapeOf(one.place) === shapeOf(effect.place) && datesIn(one).length > 0)
    if (!stale) continue
    const message = `After midnight, ${stale.place} still has ${datesIn(stale).at(-1)}, where a reload gives ${today}`
    const [read] = linesMatching(plugin, READS_DATE)
    return { rule: 'stale-after-midnight', at, position: read?.position ?? stale.position, message }
  }
  return undefined
}

/** The twin is loaded anew two thirds of the way through, by when the clocks or the date should have changed. */
export const clocks: Comparison = async comparing => {
  const { plugin, scenario, behaviour } = comparing
  const at = Math.floor((scenario.for * 2) / 3 / MINUTE) * MINUTE
  const run = await behaviour()
  const shown = run.held('shown')
  const twin = await behaviour({ events: [...scenario.events, { at, reload: true }] })
  for (const [place, { text, position }] of twin.held('shown')) {
    const own = shown.get(place)?.text ?? ''
    const times = minutesIn(own)
    const isHourOut = minutesIn(text).some((time, index) => Math.abs(time - Number(times[index])) === 60)
    if (shapeOf(own) !== shapeOf(text) || !isHourOut) continue
    const message = `After the clocks change, ${place} has ${quoted(own)} in place of ${quoted(text)}`
    const [offset] = linesMatching(plugin, /getTimezoneOffset/)
    return { rule: 'stale-after-clock-change', at, position: offset?.position ?? position, message }
  }
  return oldDate(comparing, run, twin, at)
}
