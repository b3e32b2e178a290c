// What each file of a run says. Every function here is pure.
import type { Checklist, Entry, Item } from '../types/index.d.ts'
import { bulletText, checkbox, isPlaceholder, lastRows, plain, proseLines, sections, splitLines } from './markdown.ts'
import { parseTime } from './time.ts'

const ENTRIES_KEPT = 3
const ITEMS_KEPT = 60

function toChecklist(source: Checklist['source'], all: Item[]): Checklist | null {
  const items = all.filter(item => (item.isDone ? item.text !== '' : !isPlaceholder(item.text)))
  if (items.length === 0) return null
  const done = items.filter(item => item.isDone)
  const kept = [...items.filter(item => !item.isDone), ...done].slice(0, ITEMS_KEPT)
  return {
    source,
    done: done.length,
    total: items.length,
    items: kept.map(item => ({ ...item, text: plain(item.text) })),
  }
}

const boxes = (lines: string[]): Item[] => lines.flatMap(line => checkbox(line) ?? [])

export interface Goal {
  readonly objective: string
  readonly startedAt: number | null
  readonly checklist: Checklist | null
}

/** Sections whose text is never the objective, though an unfilled goal has nothing else. */
const OTHER_SECTION = /^\W*(crit[eé]ri|restri[cç]|port[oõ]es|constraints|human gates)/i
const OBJECTIVE_SECTION = /^[^\p{L}]*(resultado|objetivo|objective|result|outcome)/iu
const START = /(?<!\p{L})(?:in[ií\uFFFD]cio|start(?:ed)?)[\s:*_`]*(\d.*)/iu
const LABELLED = /^(in[ií]cio|agente|tetos|formato|start(ed)?|agent|limits|format)\s*:/i

/** The first paragraph that says something, joined where it was wrapped. */
function firstStatement(lines: readonly string[]): string | undefined {
  const textOf = (line: string) => plain(bulletText(line) ?? line.replace(/^[\s>]+/, ''))
  const isUsable = (line: string) =>
    !isPlaceholder(line) && !checkbox(line) && !line.startsWith('|') && !LABELLED.test(textOf(line))
  const start = lines.findIndex(isUsable)
  if (start < 0) return undefined
  const paragraph = [textOf(lines[start] ?? '')]
  for (const line of lines.slice(start + 1, start + 5)) {
    if (!isUsable(line) || bulletText(line) !== undefined || /[.!?]$/.test(paragraph.join(''))) break
    paragraph.push(textOf(line))
  }
  return paragraph.join(' ')
}

export function parseGoal(text: string): Goal {
  const lines = proseLines(text)
  const all = sections(lines)
  const linesOf = (keep: (title: string) => boolean) => all.flatMap(one => (keep(one.title) ? [...one.lines, ''] : []))
  const title = all[1]?.title.replace(/^goal\s*[—–:-]\s*/i, '') ?? ''
  const start = lines.map(line => START.exec(line)?.[1]).find(Boolean)
  return {
    objective:
      firstStatement(linesOf(name => OBJECTIVE_SECTION.test(name))) ??
      firstStatement(linesOf(name => !OTHER_SECTION.test(name)).filter(line => !/^\s*[-*+]\s+\*\*/.test(line))) ??
      (isPlaceholder(title) || OBJECTIVE_SECTION.test(title) ? '' : title),
    startedAt: parseTime(start ?? ''),
    checklist: toChecklist('goal', boxes(lines)),
  }
}

export function parsePlan(text: string): Checklist | null {
  const lines = proseLines(text)
  const steps = lines.flatMap(line => /^\s*\d+[.)]\s+(.+)/.exec(line)?.[1] ?? []).map(text => ({ text, isDone: false }))
  return toChecklist('plan', boxes(lines)) ?? toChecklist('steps', steps)
}

function toEntry([first = '', ...rest]: string[]): Entry {
  const isTime = /^[\d\s:/TZ+-]+$/.test(first) && rest.length > 0
  const parts = isTime ? rest : [first, ...rest]
  const kind = isTime && parts.length > 1 && /^\S{1,14}$/.test(parts[0] ?? '') ? parts.shift() : ''
  const time = isTime ? (/\d{1,2}:\d{2}/.exec(first)?.[0] ?? first) : ''
  return { time, kind: kind ?? '', text: parts.join(' · ') }
}

function lastBullets(lines: string[]): Entry[] {
  const isSample = (text: string) => isPlaceholder(text) || /^`?(AAAA-MM-DD|YYYY-MM-DD|<[^<>]*> ·)/.test(text)
  return lines
    .flatMap(line => bulletText(line) ?? [])
    .filter(text => !isSample(text))
    .slice(-ENTRIES_KEPT)
    .map(text => toEntry(plain(text).split(' · ')))
}

export function parseProgress(text: string): Entry[] {
  const lines = proseLines(text)
  const rows = lastRows(lines, ENTRIES_KEPT)
  return rows.length > 0 ? rows.map(row => toEntry(row.slice(0, 2))) : lastBullets(lines)
}

export const parseChannel = (text: string): Entry[] => lastBullets(proseLines(text))

export const parseLoopLog = (text: string): string => plain(splitLines(text).findLast(Boolean) ?? '')

/** Reads `git status --porcelain --branch`. */
export function parseGitStatus(output: string): { branch: string; dirty: number } | null {
  const [head = '', ...changes] = splitLines(output).filter(Boolean)
  const branch = /^## (?:No commits yet on )?(\S+?)(?:\.\.\.|\s|$)/.exec(head)?.[1]
  return branch === undefined ? null : { branch: plain(branch), dirty: changes.length }
}
