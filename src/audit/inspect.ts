// The static audit of one mod. It reads the source and runs none of it.
import path from 'node:path'
import { InputError } from '../base/errors.ts'
import type { Graph } from '../plugin/graph.ts'
import { readEntry, readHooksFiles } from '../plugin/layout.ts'
import { type Plugin, readPlugin } from '../plugin/plugin.ts'
import { Sources } from '../plugin/sources.ts'
import { answerArrivals } from './answers.ts'
import { declaredPaths } from './declared.ts'
import { followFlow } from './flow/index.ts'
import { markdownPaths } from './markdown.ts'
import { stopAt, toPath } from './paths.ts'
import { EFFECT_KINDS, isWorse, type ModAudit, type Path, VERDICTS, type Verdict, worse } from './report.ts'
import { Routes } from './routes.ts'
import { Walk } from './walk.ts'

function modulePaths(plugin: Plugin, graph: Graph): Path[] {
  const base = path.dirname(graph.entry.file)
  try {
    const flow = followFlow(plugin, graph)
    const routes = new Routes(flow, plugin)
    const arrivals = [...flow.entries.flatMap(entry => new Walk(routes, entry).arrivals), ...answerArrivals(routes)]
    return arrivals.map(arrival => toPath(arrival.effect, arrival.trail.map(stopAt), arrival, base))
  } catch (error) {
    if (!(error instanceof RangeError)) throw error
    throw new InputError('the mod nests too deeply to audit; assume that it spends unattended', {
      file: graph.entry.file,
    })
  }
}

/** Of the ways from one trigger to one call, the worst stands for all: the sure and short one, where they tie. */
function distinct(paths: readonly Path[]): Path[] {
  const rank = (one: Path, other: Path): number =>
    EFFECT_KINDS.indexOf(one.kind) - EFFECT_KINDS.indexOf(other.kind) ||
    VERDICTS.indexOf(other.class) - VERDICTS.indexOf(one.class) ||
    Number(one.isUnsure) - Number(other.isUnsure)
  const timerOf = ({ steps }: Path) => steps.findLast(({ label }) => label.startsWith('every '))
  const kept = new Map<string, Path>()
  for (const one of paths) {
    const key = JSON.stringify([one.steps[0], one.steps.at(-1), one.targets, timerOf(one)])
    const other = kept.get(key)
    if (!other || (rank(one, other) || one.steps.length - other.steps.length) < 0) kept.set(key, one)
  }
  return [...kept.values()].sort(rank)
}

export function inspect(dir: string): { plugin: Plugin; audit: ModAudit } {
  const sources = new Sources(dir)
  const plugin = readPlugin(sources)
  const { root, manifest } = plugin
  const hooksFiles = readHooksFiles(root, manifest.hooks)

  const paths = distinct([
    ...hooksFiles.flatMap(({ document, entry }) =>
      entry === undefined ? [] : modulePaths(plugin, readEntry(sources, document, entry)),
    ),
    ...declaredPaths(plugin),
    ...markdownPaths(plugin),
  ])
  const verdictOf = (some: readonly Path[]) =>
    some.reduce<Verdict>((all, one) => (one.kind === 'spend' ? worse(all, one.class) : all), 'never')
  const spend = verdictOf(paths)
  return {
    plugin,
    audit: { root, spend, isUnsure: isWorse(spend, verdictOf(paths.filter(one => !one.isUnsure))), paths },
  }
}
