// Which of a mod's hooks and lines ran.
import { entry } from '../base/maps.ts'
import type { Plugin } from '../plugin/plugin.ts'
import type { Detector } from './findings/findings.ts'
import type { SessionObserver } from './observer.ts'
import type { Coverage, HookPlace, LinesByFile } from './report.ts'

const keyOf = ({ event, file, line }: Partial<HookPlace>): string => `${event} ${file}:${line}`

const countLines = (lines: LinesByFile): number => Object.values(lines).flat().length

/** A line has run once any statement that starts on it has. */
function linesOf({ program }: Plugin, reached: ReadonlySet<number>): Coverage['lines'] {
  const files = new Map<string, Map<number, boolean[]>>()
  for (const [probe, { file, line = 1 }] of program?.probes?.entries() ?? []) {
    const lines = entry(files, file, () => new Map())
    entry(lines, line, () => []).push(reached.has(probe))
  }
  function where(isWanted: (statements: boolean[]) => boolean): LinesByFile {
    const found = [...files].map(([file, lines]) => {
      const wanted = [...lines].flatMap(([line, statements]) => (isWanted(statements) ? line : []))
      return [file, wanted.sort((one, other) => one - other)] as const
    })
    return Object.fromEntries(found.filter(([, lines]) => lines.length > 0))
  }
  const total = countLines(where(() => true))
  const missed = where(ran => !ran.includes(true))
  const partial = where(ran => ran.includes(true) && ran.includes(false))
  return { ran: total - countLines(missed), total, missed, partial }
}

/** Over all sessions and reloads. */
export class CoverageLog implements Detector {
  readonly #hooks = new Set<string>()
  readonly #probes = new Map<string, Set<number>>()

  observe(observer: SessionObserver): void {
    observer.on('ran', record => {
      if ('probe' in record) entry(this.#probes, record.mod, () => new Set()).add(record.probe)
      else this.#hooks.add(keyOf({ event: record.event, ...record.position }))
    })
  }

  reportOf(plugin: Plugin): Coverage {
    const hooks = plugin.scan.hooks.map(({ event, position: { file, line = 1 } }) => ({ event, file, line }))
    const unexercised = hooks.filter(hook => !this.#hooks.has(keyOf(hook)))
    return {
      hooks: { ran: hooks.length - unexercised.length, total: hooks.length },
      lines: linesOf(plugin, this.#probes.get(plugin.name) ?? new Set()),
      unexercised,
    }
  }
}

function filterLines(lines: LinesByFile, isKept: (file: string, line: number) => boolean): LinesByFile {
  const kept = Object.entries(lines).map(([file, list]) => [file, list.filter(line => isKept(file, line))] as const)
  return Object.fromEntries(kept.filter(([, list]) => list.length > 0))
}

/** The lines with a statement that did not run. */
export function unfinishedLines({ missed, partial }: Coverage['lines']): LinesByFile {
  const files = new Set([...Object.keys(missed), ...Object.keys(partial)])
  const linesIn = (file: string) => [...(missed[file] ?? []), ...(partial[file] ?? [])].sort((a, b) => a - b)
  return Object.fromEntries([...files].map(file => [file, linesIn(file)]))
}

/** What ran of one mod in either of two runs. */
export function mergeCoverage(one: Coverage, other: Coverage): Coverage {
  const unexercised = one.unexercised.filter(hook => other.unexercised.some(same => keyOf(same) === keyOf(hook)))
  const missed = filterLines(one.lines.missed, (file, line) => other.lines.missed[file]?.includes(line) ?? false)
  const unfinished = unfinishedLines(other.lines)
  const partial = filterLines(
    unfinishedLines(one.lines),
    (file, line) => (unfinished[file]?.includes(line) ?? false) && !missed[file]?.includes(line),
  )
  const { hooks, lines } = one
  return {
    hooks: { ran: hooks.total - unexercised.length, total: hooks.total },
    lines: { ran: lines.total - countLines(missed), total: lines.total, missed, partial },
    unexercised,
  }
}
