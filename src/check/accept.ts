// Comments that accept one finding: `// tickover-accept RULE: why`, on its line or above it.
import { parseSync } from 'oxc-parser'
import { positionsIn, readText } from '../plugin/files.ts'
import type { Plugin } from '../plugin/plugin.ts'
import { type CheckFinding, type CheckReport, findingOf } from './report.ts'
import { RULES, type RuleName } from './rules.ts'

const MARK = 'tickover-accept'
const COMMENT = new RegExp(String.raw`^[\s*/]*${MARK}\b\s*([\w-]*)[\s:–—-]*(.*?)[\s*]*$`, 's')
/** A mod cannot excuse itself from these. */
const NEVER_ACCEPTED: readonly string[] = ['load-failed', 'above-max-spend', 'bad-accept'] satisfies RuleName[]

interface Acceptance {
  readonly rule: string
  readonly reason: string
  readonly file: string
  readonly line: number
  /** The line of code that it is about. */
  readonly target: number
}

function acceptancesIn(file: string): Acceptance[] {
  const text = readText(file)
  if (!text.includes(MARK)) return []
  const lineAt = (offset: number): number => positionsIn(file, text)(offset).line ?? 1
  const { comments } = parseSync(file, text, { lang: /\.[cm]?ts$/.test(file) ? 'ts' : 'tsx' })
  const code = comments.reduce(
    (all, { start, end }) => all.slice(0, start) + ' '.repeat(end - start) + all.slice(end),
    text,
  )
  return comments.flatMap(({ value, start }) => {
    const [, rule, reason = ''] = COMMENT.exec(value) ?? []
    if (rule === undefined) return []
    // In JSX a comment stands in braces.
    const follows = /[^\s{][^\r\n]*$/.test(code.slice(code.lastIndexOf('\n', start) + 1, start))
    const target = follows ? start : start + code.slice(start).search(/[^\s{}]|$/)
    return { rule, reason: reason.replace(/\s*\n[\s*]*/g, ' '), file, line: lineAt(start), target: lineAt(target) }
  })
}

function mistakeIn({ rule, reason }: Acceptance): string | undefined {
  if (!Object.hasOwn(RULES, rule)) return rule ? `no rule is named ${rule}` : 'it names no rule'
  if (NEVER_ACCEPTED.includes(rule)) return `${rule} cannot be accepted`
  return reason ? undefined : 'it gives no reason'
}

export function applyAcceptances(
  { name: mod, program }: Plugin,
  found: readonly CheckFinding[],
): Pick<CheckReport, 'findings' | 'accepted' | 'notes'> {
  let findings = [...found]
  const accepted: CheckReport['accepted'] = []
  const notes: CheckReport['notes'] = []
  for (const acceptance of (program?.modules ?? []).flatMap(({ file }) => acceptancesIn(file))) {
    const { rule, reason, file, line, target } = acceptance
    const mistake = mistakeIn(acceptance)
    const meant = findings.filter(one => one.rule === rule && one.file === file && one.line === target)
    if (mistake) {
      findings.push(findingOf('bad-accept', mod, { file, line }, `This comment accepts nothing: ${mistake}`))
    } else if (meant.length === 0) {
      notes.push({ rule: 'unused-accept', mod, file, line, message: `Line ${target} has no ${rule} to accept` })
    } else {
      findings = findings.filter(one => !meant.includes(one))
      accepted.push(...meant.map(one => ({ ...one, reason })))
    }
  }
  return { findings, accepted, notes }
}
