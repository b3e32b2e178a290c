// The report as SARIF 2.1.0, which code scanning services take.
import { createHash } from 'node:crypto'
import path from 'node:path'
import { pathToFileURL } from 'node:url'
import { isWorse, NOT_AUDITED, type Path, type Verdict } from '../audit/report.ts'
import { isFile, isInside, sourceLineAt } from '../plugin/files.ts'
import type { CheckReport } from './report.ts'
import { RULES } from './rules.ts'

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

const SPEND_FIX = 'Spend from a command or a button. From a timer, show a toast and let the person decide.'

const DESCRIPTIONS: Readonly<Record<string, { description: string; fix: string; severity?: string }>> = {
  ...RULES,
  'spend/asked': {
    description: 'The mod spends when the person asks it to',
    fix: 'Say in its description what it costs.',
  },
  'spend/perTurn': { description: "The mod spends on the person's prompts and turns", fix: SPEND_FIX },
  'spend/unattended': { description: 'The mod can spend with nobody there', fix: SPEND_FIX, severity: 'warning' },
  [NOT_AUDITED]: { description: 'A plugin, or a part of one, was not audited', fix: 'Fetch it, and audit its folder.' },
}

/** GitHub shows no rule that lacks either description or the help. */
function ruleOf(id: string) {
  const {
    description,
    fix,
    severity = 'note',
  } = DESCRIPTIONS[id] ?? {
    description: 'Something to know when reading the report',
    fix: 'It breaks no rule. Read its message.',
  }
  return {
    id,
    shortDescription: { text: description },
    fullDescription: { text: `${description}.` },
    help: { text: fix },
    defaultConfiguration: { level: severity },
  }
}

/** By the text of its line, so that an alert keeps its identity when the code above it moves. */
function fingerprinted<Result extends { ruleId: string; place: { file: string; line?: number } }>(results: Result[]) {
  const counts = new Map<string, number>()
  return results.map(({ place, ...result }) => {
    const text = isFile(place.file) ? sourceLineAt(place)?.trim() : ''
    const hash = createHash('sha256')
      .update(`${result.ruleId} ${uriOf(place.file)} ${text}`)
      .digest('hex')
      .slice(0, 16)
    counts.set(hash, (counts.get(hash) ?? 0) + 1)
    return {
      ...result,
      locations: [locationOf(place)],
      partialFingerprints: { primaryLocationLineHash: `${hash}:${counts.get(hash)}` },
    }
  })
}

function spendResult(mod: string, { class: spendClass, text, steps, reason }: Path, limit: Verdict | undefined) {
  const level =
    limit && isWorse(spendClass, limit) ? 'error' : spendClass === 'unattended' && !limit ? 'warning' : 'note'
  const locations = steps.map(step => ({ location: { ...locationOf(step), message: messageOf(step.label) } }))
  return {
    ruleId: `spend/${spendClass}`,
    level,
    message: messageOf(`${mod}: ${text}${reason ? ` (${reason})` : ''}`),
    place: steps.at(-1) ?? { file: '.' },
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
      level: finding.severity,
      message: messageOf(`${finding.mod}: ${finding.message}. Fix: ${finding.fix}`),
      place: finding,
    })),
    ...notes.flatMap(({ rule, mod, file, line, message }) =>
      file === undefined
        ? []
        : {
            ruleId: rule,
            level: limit && rule === NOT_AUDITED ? 'error' : 'note',
            message: messageOf(mod ? `${mod}: ${message}` : message),
            place: { file, line },
          },
    ),
  ]
  const rules = [...new Set(results.map(({ ruleId }) => ruleId))].map(ruleOf)
  const toolExecutionNotifications = errors.map(({ message }) => ({ level: 'error', message: messageOf(message) }))
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'tickover', version, semanticVersion: version, rules } },
        invocations: [{ executionSuccessful: errors.length === 0, toolExecutionNotifications }],
        results: fingerprinted(results),
      },
    ],
  }
}
