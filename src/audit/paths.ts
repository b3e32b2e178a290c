// Puts a path into words.
import path from 'node:path'
import type { Position } from '../base/errors.ts'
import type { Node } from '../plugin/ast.ts'
import { type Cell, OPTION, type Value } from './flow/values.ts'
import type { Effect, Path } from './report.ts'
import type { Arrival, Waypoint } from './walk.ts'

interface Stop {
  readonly label: string
  readonly position: Position
  readonly periodMs?: number
}

const UNITS = [
  ['h', 3_600_000],
  ['min', 60_000],
  ['s', 1000],
] as const
const LONGEST_EXPRESSION = 40

/** In the largest unit of which it is a whole number above one, so that a minute is `60 s`. */
export function formatPeriod(ms: number): string {
  const [unit, size] = UNITS.find(([name, size]) => ms % size === 0 && ms >= (name === 's' ? size : 2 * size)) ?? [
    'ms',
    1,
  ]
  return `${ms / size} ${unit}`
}

function periodExpression(node: Node): Node | undefined {
  if (node.type !== 'CallExpression') return undefined
  const method = node.callee.type === 'MemberExpression' ? (node.callee.property as { name?: string }).name : undefined
  return node.arguments[method === 'every' || method === 'after' ? 0 : 1]
}

/** By timer, the periods that it may have under the options' defaults. */
export type UsualPeriods = ReadonlyMap<Node, ReadonlySet<Value>>

export function describePeriod(
  { node, module }: Pick<Waypoint, 'node' | 'module'>,
  period: Cell,
  usualPeriods: UsualPeriods,
): { text: string; ms?: number } {
  const usual = usualPeriods.get(node) ?? period.values
  const all = [...period.values].filter(value => value !== OPTION)
  // `options.minutes ?? 5` holds both numbers. The one that came with the person's options is the one in force.
  const configured = all.filter(value => !usual.has(value))
  const values = configured.length > 0 && all.every(value => typeof value === 'number') ? configured : all
  const isDefault = period.values.has(OPTION) && configured.length === 0 && usual.size === period.values.size
  const numbers = values.filter(value => typeof value === 'number')
  const [ms] = numbers
  if (ms !== undefined && numbers.length === values.length && numbers.length <= 3) {
    const text = numbers
      .sort((a, b) => a - b)
      .map(formatPeriod)
      .join(' or ')
    return { text: isDefault ? `${text} by default` : text, ms: numbers.length === 1 ? ms : undefined }
  }
  const expression = periodExpression(node)
  const source = expression ? module.text.slice(expression.start, expression.end).replace(/\s+/g, ' ') : ''
  return { text: source && source.length <= LONGEST_EXPRESSION ? `\`${source}\` ms` : 'a computed time' }
}

export function stopAt(waypoint: Waypoint, usualPeriods: UsualPeriods): Stop {
  const { label, node, module, period } = waypoint
  const position = module.at(node)
  if (!period) return { label, position }
  const { text, ms } = describePeriod(waypoint, period, usualPeriods)
  return { label: `${label} ${text}`, position, periodMs: label === 'every' ? (ms ?? Number.NaN) : undefined }
}

/** Files are named from `base`, the folder of the mod's entry. */
export function toPath(
  effect: Effect,
  stops: readonly Stop[],
  verdict: Omit<Arrival, 'effect' | 'trail'>,
  base: string,
): Path {
  const steps = stops.map(({ label, position: { file, line = 1 } }) => ({ label, file, line }))
  // An event or a command says by itself where it is, and the effect's place is shown beside the path.
  const isPlaced = (label: string, index: number) =>
    index === 0 ? /^(on[A-Z]|untraced$)/.test(label) : index < steps.length - 1
  const words = steps.map(({ label, file, line }, index) =>
    isPlaced(label, index) ? `${label} (${path.relative(base, file).replaceAll(path.sep, '/')}:${line})` : label,
  )
  const { kind, targets } = effect
  const doubts = [verdict.doubt, effect.doubt].filter(doubt => doubt !== undefined)
  const reason = [verdict.reason, ...doubts].filter(Boolean).join('; ')
  const periodMs = stops.findLast(stop => stop.periodMs !== undefined)?.periodMs
  return {
    kind,
    class: verdict.class,
    isUnsure: doubts.length > 0,
    text: words.join(' > '),
    steps,
    targets,
    ...(periodMs !== undefined && !Number.isNaN(periodMs) && { periodMs }),
    ...(reason && { reason }),
  }
}
