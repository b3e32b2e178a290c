// The static audit of one mod. It reads the source and runs none of it.
import path from 'node:path'
import { InputError } from '../api/errors.ts'
import { hears } from '../api/patterns.ts'
import { Document } from '../plugin/document.ts'
import { isFile } from '../plugin/files.ts'
import type { Graph } from '../plugin/graph.ts'
import { manifestFile, readEntry, readHooksFiles } from '../plugin/layout.ts'
import { type Plugin, readPlugin } from '../plugin/plugin.ts'
import { Sources } from '../plugin/sources.ts'
import { declaredPaths } from './declared.ts'
import { followFlow } from './flow/index.ts'
import { isShape } from './flow/values.ts'
import { stopAt, toPath } from './paths.ts'
import { EFFECT_KINDS, isWorse, type ModAudit, type Path, VERDICTS, type Verdict, worse } from './report.ts'
import { Routes } from './routes.ts'
import { triggerOf } from './triggers.ts'
import { type Arrival, Walk } from './walk.ts'

/** A hook can make the model run again without any call on `$`. */
function prolongings(routes: Routes): Arrival[] {
  return routes.hooks.flatMap(hook =>
    hook.site.edges.flatMap(({ to }) => {
      const stops = ['classic.Stop', 'classic.SubagentStop'].some(event => hears(hook.pattern, event))
      const blocks =
        stops && [...to.returned.values].some(result => isShape(result) && result.fields.get('block')?.values.size)
      const repeats = routes.loadOf(to).steps > 1
      if (!blocks && !repeats) return []
      const effect = { kind: 'spend', label: blocks ? 'block' : 'a second next', targets: [] } as const
      const trail = [triggerOf(hook, routes.owner).label, effect.label].map(label => ({
        label,
        node: to.node,
        module: to.module,
      }))
      return { effect, trail, class: 'perTurn' }
    }),
  )
}

function modulePaths(plugin: Plugin, graph: Graph): Path[] {
  const base = path.dirname(graph.entry.file)
  try {
    const flow = followFlow(plugin, graph)
    const routes = new Routes(flow, plugin)
    const arrivals = [...flow.entries.flatMap(entry => new Walk(routes, entry).arrivals), ...prolongings(routes)]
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
  const documents = hooksFiles.map(({ document }) => document)
  if (isFile(manifestFile(root))) documents.push(new Document(manifestFile(root), 'plugin'))

  const paths = distinct([
    ...hooksFiles.flatMap(({ document, entry }) =>
      entry === undefined ? [] : modulePaths(plugin, readEntry(sources, document, entry)),
    ),
    ...documents.flatMap(document => declaredPaths(plugin, document)),
  ])
  const verdictOf = (some: readonly Path[]) =>
    some.reduce<Verdict>((all, one) => (one.kind === 'spend' ? worse(all, one.class) : all), 'never')
  const spend = verdictOf(paths)
  return {
    plugin,
    audit: { root, spend, isUnsure: isWorse(spend, verdictOf(paths.filter(one => !one.isUnsure))), paths },
  }
}
