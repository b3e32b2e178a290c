// Spells the programs, hosts and files of a report for people.
import path from 'node:path'
import { OPTION, UNKNOWN } from './flow/values.ts'

const GAPS = new RegExp(`[${UNKNOWN}${OPTION}]+`, 'g')

export const shown = (text: string): string => text.replace(GAPS, gap => (gap.includes(UNKNOWN) ? '…' : '<option>'))

export const targetsOf = (texts: readonly string[]): string[] => [...new Set(texts.filter(Boolean).map(shown))]

const hasGap = (text: string): boolean => text.search(GAPS) >= 0

/** The last folders and name that some paths share. */
function commonEnd(paths: readonly string[]): string {
  const [first = [], ...others] = paths.map(one => one.split('/').reverse())
  const length = first.findIndex((part, index) => hasGap(part) || others.some(parts => parts[index] !== part))
  return first.slice(0, Math.max(length, 1)).reverse().join('/')
}

/** One spelling for each file. `home ?? ''` and the like give a path many, which differ only in how they start. */
export function filesOf(texts: readonly string[], root: string): string[] {
  const paths = [...new Set(texts.filter(Boolean))].map(text =>
    path.posix.normalize(
      text
        .replaceAll(root, '<plugin>')
        .replaceAll('\\', '/')
        .replace(GAPS, gap => (gap.includes(UNKNOWN) ? UNKNOWN : OPTION)),
    ),
  )
  const nameOf = (file: string) => path.posix.basename(file).replace(GAPS, UNKNOWN)
  return targetsOf(
    paths.map(file => {
      const open = [...new Set(paths.filter(other => hasGap(other) && nameOf(other) === nameOf(file)))]
      if (!hasGap(file)) {
        // A path that is spelled out stays, unless it is another with an empty start.
        const isCut = open.some(other => other.replace(GAPS, '').replace(/^\/*/, '') === file.replace(/^[~/]*/, ''))
        if (!isCut) return file
      }
      return open.length > 1
        ? `${UNKNOWN}/${commonEnd(open.map(other => other.replace(GAPS, UNKNOWN)))}`
        : (open[0] ?? file)
    }),
  )
}
