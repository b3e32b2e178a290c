// Just enough Markdown for files that an agent or a person typed with no schema. A mod can import no packages.

/** Longer lines are cut, which also bounds the time that any pattern here can take. */
const LONGEST_LINE = 2000
const LONGEST_LABEL = 400

const FENCE = /^([\s>]*(?:(?:[-*+]|\d{1,9}[.)])\s+)?)(`{3,}(?!.*`)|~{3,})(.*)/
const HEADING = /^\s{0,3}(#{1,6})\s*([^#\s].*)$/
const UNDERLINE = /^\s{0,3}(?:={3,}|-{3,})\s*$/
const BULLET = /^[\s>]*(?:[-*+•]|\d{1,9}[.)])\s+(.*)$/
/** After any bullets, or none. Editors escape the brackets, and people put them in bold. */
const BOX = /^[\s>]*(?:(?:[-*+•–]|\d{1,9}[.)])\s*){0,4}\\?\[\s?([xX✓✔✅~/>-]?)\uFE0F?\s?\\?\](?![(:[])\s*(.*)$/u
const TICK = /[xX✓✔✅]/u
const RULE = /^[\s|:-]*-[\s|:-]*$/

export function splitLines(text: string): string[] {
  return text
    .replace(/^\uFEFF/, '')
    .split(/\r\n?|\n/)
    .map(line => line.slice(0, LONGEST_LINE).normalize('NFC').replaceAll('\u00a0', ' ').trimEnd())
}

/** The lines that speak for themselves: no code blocks and no comments. */
export function proseLines(text: string): string[] {
  const prose: string[] = []
  let fence: { marker: string; indent: number } | undefined
  let isInComment = false
  for (let line of splitLines(text)) {
    if (isInComment) {
      if (!line.includes('-->')) continue
      line = line.slice(line.indexOf('-->') + 3)
      isInComment = false
    }
    const [, lead = '', marker, info] = FENCE.exec(line) ?? []
    // A block that was left open inside a list item ends with the item.
    if (fence && BULLET.test(line) && line.search(/[^\s>]/) < fence.indent) fence = undefined
    if (fence) {
      if (marker?.startsWith(fence.marker) && !info) fence = undefined
    } else if (marker) {
      fence = { marker, indent: lead.length }
    } else {
      const visible = line.replace(/(`[^`]*`)|<!--.*?(-->|$)/g, (_, code?: string, close?: string) => {
        isInComment = close === ''
        return code ?? ''
      })
      prose.push(visible)
    }
  }
  return prose
}

/** One line as it should be shown: no emphasis, link targets or control characters. */
export function plain(text: string): string {
  const shown = text
    .replace(/`([^`]*)`|\[([^[\]]*)\]\([^()]*\)|\*\*|~~/g, (_, code?: string, label?: string) => code ?? label ?? '')
    .replace(/[\s\p{Cc}\u202a-\u202e\u2066-\u2069]+/gu, ' ')
    .trim()
  return [...shown].length > LONGEST_LABEL ? `${[...shown].slice(0, LONGEST_LABEL).join('')}…` : shown
}

/** Takes out a template's `<…>` gaps. */
export const withoutGaps = (text: string): string => text.replace(/<[^<>]*>/g, '')

export const isPlaceholder = (text: string): boolean => !/[\p{L}\p{N}\p{Emoji_Presentation}]/u.test(withoutGaps(text))

export const bulletText = (line: string): string | undefined => BULLET.exec(line)?.[1]

export function checkbox(line: string): { text: string; isDone: boolean } | undefined {
  const [, mark = '', text] = BOX.exec(line.replaceAll('**', '')) ?? []
  return text === undefined ? undefined : { text, isDone: TICK.test(mark) }
}

export interface Section {
  readonly title: string
  readonly lines: string[]
}

/** The first section has no title: it holds what comes before any heading. */
export function sections(lines: readonly string[]): Section[] {
  let current: Section = { title: '', lines: [] }
  const found = [current]
  lines.forEach((line, index) => {
    const isUnderlined = line !== '' && !BULLET.test(line) && UNDERLINE.test(lines[index + 1] ?? '')
    const title = HEADING.exec(line)?.[2] ?? (isUnderlined ? line : undefined)
    if (title === undefined) {
      current.lines.push(line)
    } else {
      current = { title: plain(title.replace(/\s#+$/, '')), lines: [] }
      found.push(current)
    }
  })
  return found
}

/** A pipe divides cells unless it is escaped or inside backticks. */
function cells(row: string): string[] {
  return (row.match(/(?:\\.|`[^`]*`|[^|])+/g) ?? []).map(cell => plain(cell.replaceAll('\\|', '|'))).filter(Boolean)
}

/** The non-empty cells of the last `count` table rows, headers aside. */
export function lastRows(lines: readonly string[], count: number): string[][] {
  const isRule = (line = '') => line.includes('|') && RULE.test(line)
  const hasBareTable = lines.some(line => isRule(line) && !line.trimStart().startsWith('|'))
  const isRow = (line: string) => (hasBareTable ? line.includes('|') : line.trimStart().startsWith('|'))
  return lines
    .filter((line, index) => isRow(line) && !isRule(line) && !isRule(lines[index + 1]) && !isPlaceholder(line))
    .slice(-count)
    .map(cells)
}
