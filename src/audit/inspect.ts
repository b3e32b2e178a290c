// The static audit of one mod. It reads the source and runs none of it.
import path from 'node:path'
import { InputError } from '../base/errors.ts'
import type { Node } from '../plugin/ast.ts'
import type { Graph } from '../plugin/graph.ts'
import { readEntry, readHooksFiles } from '../plugin/layout.ts'
import { configuredOptions, type Options, withDefaults } from '../plugin/options.ts'
import { type Plugin, readPlugin } from '../plugin/plugin.ts'
import { Sources } from '../plugin/sources.ts'
import { answerArrivals } from './answers.ts'
import { declaredPaths } from './declared.ts'
import { followFlow } from './flow/index.ts'
import type { Use, Value } from './flow/values.ts'
import { markdownPaths } from './markdown.ts'
import { describePeriod, stopAt, toPath, type UsualPeriods } from './paths.ts'
import { readsOf } from './reads.ts'
import { EFFECT_KINDS, isWorse, type ModAudit, type Path, VERDICTS, type Verdict, worse } from './report.ts'
import { Routes } from './routes.ts'
import { arrivalsFrom } from './walk.ts'

const timersIn = ({ sites }: Routes) =>
  sites.flatMap(({ node, activation: { module }, edges }) =>
    edges.flatMap(edge =>
      'period' in edge && edge.period ? { node, module, when: edge.when, period: edge.period } : [],
    ),
  )

function periodsIn(routes: Routes): UsualPeriods {
  const periods = new Map<Node, Set<Value>>()
  for (const { node, period } of timersIn(routes))
    periods.set(node, new Set([...(periods.get(node) ?? []), ...period.values]))
  return periods
}

/** `plugin` is `shipped` with the person's options, if any. */
function inspectModule(
  plugin: Plugin,
  shipped: Plugin,
  graph: Graph,
): { paths: Path[]; timers: string[]; uses: Use[] } {
  const base = path.dirname(graph.entry.file)
  try {
    const flow = followFlow(plugin, graph)
    const routes = new Routes(flow, plugin)
    const usual =
      plugin.manifest === shipped.manifest ? new Map() : periodsIn(new Routes(followFlow(shipped, graph), shipped))
    const arrivals = [...arrivalsFrom(routes, flow.entries), ...answerArrivals(routes)]
    return {
      paths: arrivals.map(one =>
        toPath(
          one.effect,
          one.trail.map(point => stopAt(point, usual)),
          one,
          base,
        ),
      ),
      timers: timersIn(routes)
        .filter(({ when }) => when === 'every')
        .map(timer => describePeriod(timer, timer.period, usual).text.replace(/ by default$/, '')),
      uses: routes.sites.flatMap(({ uses }) => uses),
    }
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

/** The plugin that is returned has the `given` options as its defaults. `options` are those that counted. */
export function inspect(dir: string, given: Options = {}): { plugin: Plugin; audit: ModAudit; options: Options } {
  const sources = new Sources(dir)
  const shipped = readPlugin(sources)
  const options = configuredOptions(shipped.manifest, given)
  const plugin = { ...shipped, manifest: withDefaults(shipped.manifest, options) }
  const { root, manifest } = plugin
  const [module] = readHooksFiles(root, manifest.hooks).flatMap(({ document, entry }) =>
    entry === undefined ? [] : inspectModule(plugin, shipped, readEntry(sources, document, entry)),
  )

  const paths = distinct([...(module?.paths ?? []), ...declaredPaths(plugin), ...markdownPaths(plugin)])
  const verdictOf = (some: readonly Path[]) =>
    some.reduce<Verdict>((all, one) => (one.kind === 'spend' ? worse(all, one.class) : all), 'never')
  const spend = verdictOf(paths)
  const isUnsure = isWorse(spend, verdictOf(paths.filter(one => !one.isUnsure)))
  const [timers, reads] = [[...new Set(module?.timers)], readsOf(plugin, module?.uses ?? [])]
  return { plugin, options, audit: { root, spend, isUnsure, paths, timers, reads } }
}
