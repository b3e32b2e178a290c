// What goes wrong only when mods run together. One short working day is run with all of them, and with each alone.
import { hears } from '../api/patterns.ts'
import { MINUTE, SECOND } from '../base/units.ts'
import { manifestFile } from '../plugin/layout.ts'
import type { Plugin } from '../plugin/plugin.ts'
import type { HookPlace, ModReport, Report } from '../simulate/report.ts'
import { withRequiredOptions } from '../simulate/steering/settings.ts'
import { workday } from '../virtual/workday/index.ts'
import { Pool } from './confined/pool.ts'
import { serializePlugin } from './confined/serialize.ts'
import { type CheckFinding, findingOf } from './report.ts'
import { MOST_WORK } from './run-trials.ts'
import { shortened } from './shorten.ts'

const isSamePlace = (one: Omit<HookPlace, 'event'>, other: Omit<HookPlace, 'event'>): boolean =>
  one.file === other.file && one.line === other.line

const clash = ({ name, root }: Plugin, message: string, place = { file: manifestFile(root) }): CheckFinding =>
  findingOf('clash', name, place, message)

/** `outer` are the mods that stand before it in the chain, each with its report from running alone. */
function clashesOf(
  plugin: Plugin,
  alone: Report,
  together: Report,
  outer: ReadonlyMap<Plugin, Report>,
): CheckFinding[] {
  const { name } = plugin
  const [own, shared] = [alone.mods[name], together.mods[name]] as [ModReport, ModReport]
  const taken = own.commands.flatMap(command => {
    const [first] = [...outer].find(([other, { mods }]) => mods[other.name]?.commands.includes(command)) ?? []
    return first ? clash(plugin, `${name} and ${first.name} both register /${command}, and ${first.name} is first`) : []
  })
  const hidden = shared.unexercised
    .filter(hook => !own.unexercised.some(other => isSamePlace(hook, other)))
    .flatMap(({ event, ...place }) => {
      const rivals = [...outer.keys()].filter(({ scan }) => scan.hooks.some(hook => hears(hook.event, event)))
      const names = rivals.map(rival => rival.name).join(' or ')
      return names ? clash(plugin, `The ${event} hook of ${name} runs alone, but never behind ${names}`, place) : []
    })
  const broken = together.findings
    .filter(({ mod, severity }) => mod === name && severity === 'error')
    .filter(one => !alone.findings.some(other => other.rule === one.rule && isSamePlace(one, other)))
    .map(({ rule, message, ...place }) => clash(plugin, `Only beside the other mods, ${rule}: ${message}`, place))
  return [...taken, ...hidden, ...broken]
}

/** The plugins are given outermost first. */
export async function findClashes(given: readonly Plugin[]): Promise<CheckFinding[]> {
  const twinOf = (plugin: Plugin): Plugin => given.find(({ name }) => name === plugin.name) ?? plugin
  const twins = given
    .filter(plugin => twinOf(plugin) !== plugin)
    .map(plugin => clash(plugin, `The name ${plugin.name} is also that of ${twinOf(plugin).root}`))
  const plugins = given.filter(plugin => plugin.program && twinOf(plugin) === plugin)
  if (plugins.length < 2) return twins

  const day = shortened(workday({ short: true }), 10 * MINUTE, 15 * SECOND)
  const pool = new Pool(plugins.flatMap(plugin => serializePlugin(plugin) ?? []))
  async function run(some: readonly Plugin[], length = day.for ?? 0): Promise<Report> {
    const options = Object.assign({}, ...some.map(plugin => withRequiredOptions({}, plugin).options))
    const events = day.events?.filter(({ at }) => at < length)
    const dirs = some.map(({ root }) => root)
    return (await pool.run({ ...day, for: length, events, options, dirs, mostWork: MOST_WORK })).report
  }
  try {
    const together = await run(plugins)
    const alone = await Promise.all(plugins.map(async one => [one, await run([one], together.durationMs)] as const))
    return [
      ...twins,
      ...alone.flatMap(([plugin, report], index) =>
        clashesOf(plugin, report, together, new Map(alone.slice(0, index))),
      ),
    ]
  } finally {
    pool.close()
  }
}
