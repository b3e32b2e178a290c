import manifest from '../../package.json' with { type: 'json' }
import { isWorse, NOT_AUDITED, type Verdict } from '../audit/report.ts'
import { printable } from '../base/text.ts'
import { audit } from '../check/index.ts'
import { formatAudit } from '../check/print.ts'
import { toSarif } from '../check/sarif.ts'
import { Secrets } from '../kernel/secrets.ts'

interface Flags {
  readonly run?: boolean
  readonly maxSpend?: Verdict
  readonly json?: boolean
  readonly sarif?: boolean
}

export async function auditCommand(dirs: string[], { run = false, maxSpend, json, sarif }: Flags): Promise<void> {
  // A target can quote a credential that is written in the source.
  const report = new Secrets().hide(await audit(dirs, { run }))
  const data = sarif ? toSarif(report, manifest.version, maxSpend) : report
  const output = json || sarif ? JSON.stringify(data, null, 2) : formatAudit(report, run)
  if (output !== '') console.log(output)

  const above = Object.entries(report.mods).filter(([, { spend }]) => maxSpend && isWorse(spend, maxSpend))
  const unaudited = new Set(report.notes.flatMap(({ rule, mod }) => (maxSpend && rule === NOT_AUDITED ? [mod] : [])))
  const complaints = [
    ...report.errors.map(({ message }) => message),
    ...above.map(([name, { spend }]) => `${name} is ${spend}, which is above --max-spend ${maxSpend}`),
    ...[...unaudited].map(name => `${name} was not audited in full, so it may be above --max-spend ${maxSpend}`),
  ]
  for (const complaint of complaints) console.error(`tickover: ${printable(complaint)}`)
  if (complaints.length > 0) process.exitCode = 1
}
