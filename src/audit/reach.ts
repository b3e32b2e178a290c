// What a mod can reach, with no line numbers, so that two versions of it can be compared.
import type { SpendClass } from '../kernel/cause.ts'
import { isWorse, type ModAudit, type Path } from './report.ts'

export interface Reach {
  readonly kind: 'spend' | 'program' | 'host' | 'write' | 'variable' | 'file' | 'unaudited'
  readonly name: string
  /** The worst class of the paths to it. Reads have none. */
  readonly class?: SpendClass
  /** Of spending on a repeating timer. */
  readonly periodMs?: number
}

export interface ReachChange {
  readonly added: readonly Reach[]
  readonly dropped: readonly Reach[]
  /** Something is new, or comes in a worse class or more often than before. */
  readonly hasGrown: boolean
}

/** A call that spends may also start a program or reach a host. */
function targetKindOf({ kind, steps }: Path): Reach['kind'] | undefined {
  if (kind !== 'spend') return kind === 'process' ? 'program' : kind
  const call = steps.at(-1)?.label ?? ''
  if (/^(\$\.http\.|http hook)/.test(call)) return 'host'
  return /^(\$\.process\.|command hook|monitor |[ML][CS]P server )/.test(call) ? 'program' : undefined
}

function reachOfPath(path: Path): Reach[] {
  const { steps, targets, periodMs } = path
  const kind = targetKindOf(path)
  const names = targets.length > 0 || path.kind === 'spend' ? targets : ['…']
  const reached = kind ? names.map(name => ({ kind, name, class: path.class })) : []
  if (path.kind !== 'spend') return reached
  const timer = steps.some(({ label }) => label.startsWith('every ')) ? ['timer'] : []
  const call = [steps.at(-1)?.label, targets.toSorted().join(', ')].filter(Boolean).join(' ')
  const name = [steps[0]?.label, ...timer, call].join(' > ')
  return [{ kind: 'spend', name, class: path.class, ...(periodMs !== undefined && { periodMs }) }, ...reached]
}

/** A period that is not known may be any. */
const covers = (one: Reach, other: Reach): boolean =>
  one.kind === other.kind &&
  one.name === other.name &&
  !isWorse(other.class ?? 'never', one.class ?? 'never') &&
  (one.periodMs === other.periodMs || (one.periodMs !== undefined && one.periodMs < (other.periodMs ?? 0)))

export function reachOf({ paths, reads }: ModAudit): Reach[] {
  const all: Reach[] = [
    ...paths.flatMap(reachOfPath),
    ...reads.variables.map(name => ({ kind: 'variable' as const, name })),
    ...reads.files.map(name => ({ kind: 'file' as const, name })),
  ]
  const distinct = [...new Map(all.map(one => [JSON.stringify(one), one])).values()]
  // Every way to spend counts. Of the ways to anything else, the worst stands for all.
  return distinct.filter(one => one.kind === 'spend' || !distinct.some(other => other !== one && covers(other, one)))
}

export function compareReach(before: readonly Reach[], after: readonly Reach[]): ReachChange {
  const without = (some: readonly Reach[], others: readonly Reach[]): Reach[] =>
    some.filter(one => !others.some(other => covers(one, other) && covers(other, one)))
  const [added, dropped] = [without(after, before), without(before, after)]
  // What was there and stays does not excuse an addition: only what the addition replaces does.
  return { added, dropped, hasGrown: added.some(one => !dropped.some(old => covers(old, one))) }
}
