import type { FieldPath } from '../../base/schema.ts'
import type { Report, Unmet } from '../report.ts'
import type { Locate } from './check.ts'
import type { Amount, Expectations } from './schema.ts'

function faultOfAmount(actual: number, amount: Amount): string | undefined {
  if (typeof amount === 'number') return actual === amount ? undefined : `expected ${amount}, got ${actual}`
  if (actual < (amount.min ?? 0)) return `expected at least ${amount.min}, got ${actual}`
  return actual > (amount.max ?? actual) ? `expected at most ${amount.max}, got ${actual}` : undefined
}

const listed = (rules: readonly string[]): string => [...new Set(rules)].sort().join(', ') || 'none'

/** The expectations that a report does not meet. */
export function unmetIn(report: Pick<Report, 'mods' | 'findings'>, expected: Expectations, locate: Locate): Unmet[] {
  const unmet: Unmet[] = []
  const add = (path: FieldPath, fault: string | undefined): void => {
    if (fault === undefined) return
    const { file, line } = locate(['expect', ...path]) ?? {}
    unmet.push({ file, line, message: `${path.join('.')}: ${fault}` })
  }

  const broken = listed(report.findings.map(finding => finding.rule))
  if (expected.findings && listed(expected.findings) !== broken) {
    add(['findings'], `expected ${listed(expected.findings)}, got ${broken}`)
  }
  for (const [name, mod] of Object.entries(report.mods)) {
    const wanted = new Map(Object.entries(expected.mods ?? {})).get(name) ?? {}
    const compare = (actual: number, amount: Amount | undefined, ...path: string[]): void => {
      if (amount !== undefined) add(['mods', name, ...path], faultOfAmount(actual, amount))
    }
    compare(mod.ticks, wanted.ticks, 'ticks')
    compare(mod.store.bytes, wanted.storeBytes, 'storeBytes')
    for (const table of ['calls', 'processes', 'spend'] as const) {
      const counts = new Map(Object.entries(mod[table]))
      for (const [key, amount] of Object.entries(wanted[table] ?? {})) compare(counts.get(key) ?? 0, amount, table, key)
    }
    const drawn = [...mod.drawn, ...mod.gone].map(({ text }) => text).join('\n')
    if (wanted.drawn !== undefined && !drawn.includes(wanted.drawn)) {
      add(['mods', name, 'drawn'], `expected to find ${JSON.stringify(wanted.drawn)} in ${JSON.stringify(drawn)}`)
    }
  }
  return unmet
}
