// `audit --since`: two reports, compared mod by mod.
import { formatPeriod } from '../audit/paths.ts'
import { compareReach, type Reach, reachOf } from '../audit/reach.ts'
import { NOT_AUDITED } from '../audit/report.ts'
import { oneLine, paint } from '../simulate/print.ts'
import type { CheckReport, ModChange } from './report.ts'

function reachIn({ mods, notes }: CheckReport, name: string): Reach[] {
  const unaudited = notes.filter(({ rule, mod }) => rule === NOT_AUDITED && mod === name)
  return [
    ...(Object.hasOwn(mods, name) && mods[name] ? reachOf(mods[name]) : []),
    ...unaudited.map(({ message }) => ({ kind: 'unaudited' as const, name: message })),
  ]
}

const namesIn = ({ mods, notes }: CheckReport): string[] => [
  ...new Set([...Object.keys(mods), ...notes.flatMap(({ rule, mod }) => (rule === NOT_AUDITED && mod) || [])]),
]

/** Mods are paired by name. Where each side has one, it is the same mod whatever its name. */
export function changesSince(before: CheckReport, after: CheckReport): Record<string, ModChange> {
  const [old, current] = [namesIn(before), namesIn(after)]
  const isPair = old.length === 1 && current.length === 1
  const names = isPair ? current : [...new Set([...current, ...old])]
  return Object.fromEntries(
    names.map(name => {
      const oldName = isPair ? (old[0] as string) : name
      const verdicts = { before: before.mods[oldName]?.spend, after: after.mods[name]?.spend }
      return [name, { ...verdicts, ...compareReach(reachIn(before, oldName), reachIn(after, name)) }]
    }),
  )
}

const LABELS: Record<Reach['kind'], string> = {
  spend: 'spends',
  program: 'runs',
  host: 'reaches',
  write: 'writes',
  variable: 'variable',
  file: 'reads',
  unaudited: 'unknown',
}

function reachLine(sign: string, { kind, name, class: spendClass, periodMs }: Reach): string {
  const when = [spendClass, periodMs && `every ${formatPeriod(periodMs)}`].filter(Boolean).join(', ')
  return `  ${sign} ${LABELS[kind].padEnd(10)}${oneLine(name)}${when && ` (${when})`}`
}

export function changeLines(name: string, { before, after, added, dropped, hasGrown }: ModChange): string[] {
  const verdicts = before === after ? after : `${before ?? 'new'} → ${after ?? 'gone'}`
  const isSame = added.length + dropped.length === 0
  const summary = hasGrown ? paint('red', 'its reach has grown') : isSame ? 'the same reach' : 'its reach has shrunk'
  return [
    `${paint('bold', oneLine(name))}: ${[verdicts, summary].filter(Boolean).join(', ')}`,
    ...added.map(one => paint('red', reachLine('+', one))),
    ...dropped.map(one => paint('green', reachLine('-', one))),
  ]
}
