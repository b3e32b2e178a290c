// The report as SARIF 2.1.0, which code scanning services take.
import path from 'node:path'
import { pathToFileURL } from 'node:url'
import { isWorse, NOT_AUDITED, type Path, type Verdict } from '../audit/report.ts'
import { isInside } from '../plugin/files.ts'
import type { CheckReport } from './report.ts'

/** A service matches a relative address to a file of the repository. */
function uriOf(file: string): string {
  if (!isInside(process.cwd(), file)) return pathToFileURL(file).href
  return path.relative('.', file).split(path.sep).map(encodeURIComponent).join('/')
}

const locationOf = ({ file, line = 1 }: { file: string; line?: number }) => ({
  physicalLocation: { artifactLocation: { uri: uriOf(file) }, region: { startLine: line } },
})

/** Brackets would be read as a link. */
const messageOf = (text: string) => ({ text: text.replace(/[[\]\\]/g, '\\$&') })

function spendResult(mod: string, { class: spendClass, text, steps, reason }: Path, limit: Verdict | undefined) {
  const level =
    limit && isWorse(spendClass, limit) ? 'error' : spendClass === 'unattended' && !limit ? 'warning' : 'note'
  const locations = steps.map(step => ({ location: { ...locationOf(step), message: messageOf(step.label) } }))
  return {
    ruleId: `spend/${spendClass}`,
    level,
    message: messageOf(`${mod}: ${text}${reason ? ` (${reason})` : ''}`),
    locations: steps.slice(-1).map(locationOf),
    codeFlows: [{ threadFlows: [{ locations }] }],
  }
}

export function toSarif({ mods, findings, notes, errors }: CheckReport, version: string, limit?: Verdict): object {
  const results = [
    ...Object.entries(mods).flatMap(([mod, { paths }]) =>
      paths.filter(({ kind }) => kind === 'spend').map(one => spendResult(mod, one, limit)),
    ),
    ...findings.map(finding => ({
      ruleId: finding.rule,
      level: 'warning',
      message: messageOf(`${finding.mod}: ${finding.message} Fix: ${finding.fix}`),
      locations: [locationOf(finding)],
    })),
    ...notes.flatMap(({ rule, mod, file, line, message }) =>
      file === undefined
        ? []
        : {
            ruleId: rule,
            level: limit && rule === NOT_AUDITED ? 'error' : 'note',
            message: messageOf(mod ? `${mod}: ${message}` : message),
            locations: [locationOf({ file, line })],
          },
    ),
  ]
  const rules = [...new Set(results.map(({ ruleId }) => ruleId))].map(id => ({ id }))
  const toolExecutionNotifications = errors.map(({ message }) => ({ level: 'error', message: messageOf(message) }))
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'tickover', version, rules } },
        invocations: [{ executionSuccessful: errors.length === 0, toolExecutionNotifications }],
        results,
      },
    ],
  }
}
