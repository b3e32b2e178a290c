import path from 'node:path'
import manifest from '../../package.json' with { type: 'json' }
import { NOT_AUDITED, type Verdict } from '../audit/report.ts'
import { InputError } from '../base/errors.ts'
import { printable } from '../base/text.ts'
import { check } from '../check/index.ts'
import { formatCheck } from '../check/print.ts'
import { toSarif } from '../check/sarif.ts'
import { targetOf } from '../check/targets.ts'
import type { Recording } from '../check/try-mod.ts'
import { Secrets } from '../kernel/secrets.ts'
import { isFile, isFolder } from '../plugin/files.ts'
import { showProgress } from './progress.ts'

interface Flags {
  readonly strict?: boolean
  readonly maxSpend?: Verdict
  readonly save?: string
  readonly html?: string
  readonly json?: boolean
  readonly sarif?: boolean
}

export async function checkCommand(
  dirs: string[],
  { strict, maxSpend, save, html, json, sarif }: Flags,
): Promise<void> {
  if (save !== undefined && (save === '' || isFile(save)))
    throw new InputError(`--save ${save}: write the name of a folder`)
  if (html !== undefined && (!isFolder(path.dirname(html)) || isFolder(html || '.'))) {
    throw new InputError(`--html ${html}: write the name of a file in a folder that exists`)
  }
  const recordings = new Map<string, Recording>()
  const found = await check(dirs.length > 0 ? dirs.map(targetOf) : ['.'], {
    maxSpend,
    onMod: root => showProgress(`Checking ${path.basename(root)}…`),
    onRecording: html ? (mod, recording) => recordings.set(mod, recording) : undefined,
  }).finally(() => showProgress(''))

  const files = (save ?? html) ? await import('../check/files.ts') : undefined
  const findings = files && save ? files.saveScenarios(found.findings, save) : found.findings
  // A message can quote a credential that is written in the source.
  const report = new Secrets().hide({ ...found, findings })
  const data = sarif ? toSarif({ ...report, mods: {} }, manifest.version, maxSpend) : report
  const output = json || sarif ? JSON.stringify(data, null, 2) : formatCheck(report)
  if (output !== '') console.log(output)

  const unaudited = new Set(report.notes.flatMap(({ rule, mod }) => (maxSpend && rule === NOT_AUDITED ? [mod] : [])))
  const complaints = [
    ...report.errors.map(({ message }) => message),
    ...[...unaudited].map(name => `${name} was not audited in full, so it may be above --max-spend ${maxSpend}`),
    ...(html && recordings.size === 0 ? ['--html: no mod ran, so there is no timeline to write'] : []),
  ]
  for (const complaint of complaints) console.error(`tickover: ${printable(complaint)}`)
  if (complaints.length > 0 || findings.some(({ severity }) => strict || severity === 'error')) process.exitCode = 1
  if (html) files?.writePages(recordings, report, html)
}
