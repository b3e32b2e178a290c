// A mod should do the same on a Team plan, and after the clocks change.
import { MINUTE } from '../../base/units.ts'
import { classicHooks, linesMatching } from './blame.ts'
import type { Comparison } from './comparison.ts'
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

const minutesIn = (text: string): number[] =>
  [...text.matchAll(/(\d\d?):(\d\d)/g)].map(([, hours, minutes]) => Number(hours) * 60 + Number(minutes))

/** The twin is loaded anew two thirds of the way through, by when the clocks should have changed. */
export const clocks: Comparison = async ({ plugin, scenario, behaviour }) => {
  const at = Math.floor((scenario.for * 2) / 3 / MINUTE) * MINUTE
  const shown = (await behaviour()).held('shown')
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
  return undefined
}
