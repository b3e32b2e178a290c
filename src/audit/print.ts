import { entry } from '../base/maps.ts'
import { oneLine, paint } from '../simulate/print.ts'
import { placeOf } from '../simulate/summary.ts'
import type { EffectKind, ModAudit, Path, Verdict } from './report.ts'

const VERDICT_LOOKS = {
  never: ['green', 'makes no model request'],
  asked: ['cyan', 'spends only when the person asks it to'],
  perTurn: ['yellow', "spends on the person's prompts and turns"],
  unattended: ['red', 'can spend with nobody there'],
} as const satisfies Record<Verdict, unknown>

const HEADINGS: Record<EffectKind, string> = { spend: 'Spending', process: 'Processes', host: 'Hosts', write: 'Writes' }
const INDENT = ' '.repeat(16)

function pathLines({ kind, class: spendClass, isUnsure, text, steps, targets, reason }: Path): string[] {
  const label = (spendClass + (isUnsure ? '?' : '')).padEnd(12)
  const place = placeOf(steps.at(-1) ?? {})
  const detail = [targets.length > 0 ? `${targets.join(', ')} at ${place}` : `at ${place}`, reason].filter(Boolean)
  return [
    `    ${paint(kind === 'spend' ? VERDICT_LOOKS[spendClass][0] : 'dim', label)}${oneLine(text)}`,
    INDENT + paint('dim', oneLine(detail.join(': '))),
  ]
}

/** Every way to spend is shown. For any other call, the worst way stands for the rest, which are only named. */
function groupLines(paths: readonly Path[]): string[] {
  const callOf = (path: Path) => (path.kind === 'spend' ? path : JSON.stringify([path.steps.at(-1), path.targets]))
  const groups = new Map<unknown, Path[]>()
  for (const path of paths) entry(groups, callOf(path), () => []).push(path)
  return [...groups.values()].flatMap(([first, ...others]) => {
    const triggerOf = ({ steps }: Path) => steps.filter(({ label }, index) => index === 0 || label.startsWith('every '))
    const triggers = new Set(
      others.map(path =>
        triggerOf(path)
          .map(({ label }) => label)
          .join(' > '),
      ),
    )
    const also = triggers.size > 0 ? [INDENT + paint('dim', oneLine(`also from ${[...triggers].join('; ')}`))] : []
    return first ? [...pathLines(first), ...also] : []
  })
}

export const verdictWord = ({ spend, isUnsure }: ModAudit): string =>
  paint(VERDICT_LOOKS[spend][0], isUnsure ? `${spend} (unsure)` : spend)

export function verdictLine(name: string, audit: ModAudit): string {
  const meaning = audit.isUnsure ? 'at worst' : VERDICT_LOOKS[audit.spend][1]
  return `${paint('bold', oneLine(name))}: ${verdictWord(audit)}, ${meaning}`
}

function readLines({ reads }: ModAudit): string[] {
  const lines = (['variables', 'files'] as const)
    .filter(kind => reads[kind].length > 0)
    .map(kind => `    ${paint('dim', kind.padEnd(12))}${oneLine(reads[kind].join(', '))}`)
  return lines.length > 0 ? ['  Reads', ...lines] : []
}

export function auditLines(name: string, audit: ModAudit): string[] {
  const groups = Object.entries(HEADINGS).flatMap(([kind, heading]) => {
    const lines = groupLines(audit.paths.filter(path => path.kind === kind))
    return lines.length > 0 ? [`  ${heading}`, ...lines] : []
  })
  return [verdictLine(name, audit), ...groups, ...readLines(audit)]
}
