// Finds the line behind a difference that no call on `$` points to.
import { hears } from '../../api/patterns.ts'
import type { Position } from '../../base/errors.ts'
import type { Plugin } from '../../plugin/plugin.ts'

/** The first hook on the first of these events that has one. */
export const hookOn = ({ scan }: Plugin, ...events: string[]): Position | undefined =>
  events.flatMap(event => scan.hooks.filter(hook => hears(hook.event, event)))[0]?.position

export const classicHooks = ({ scan }: Plugin) => scan.hooks.filter(({ event }) => event.startsWith('classic.'))

/** The lines of the compiled code that match, since the confined process has no parser. */
export function linesMatching({ program }: Plugin, pattern: RegExp): { match: RegExpExecArray; position: Position }[] {
  return (program?.modules ?? []).flatMap(({ code, locate }) =>
    code.split('\n').flatMap((text, index) => {
      const match = pattern.exec(text)
      return match ? [{ match, position: locate(index + 1, match.index + 1) }] : []
    }),
  )
}

/** The declaration of the first outer variable that the hook at this position names. Failing that, the position. */
export function variableBehind(plugin: Plugin, hook: Position | undefined): Position | undefined {
  if (!hook) return undefined
  const { file, line = 1 } = hook
  const lineOf = ({ position }: { position: Position }): number => (position.file === file && position.line) || 0
  const end = Math.min(...plugin.scan.hooks.map(lineOf).filter(other => other > line))
  const declared = linesMatching(plugin, /(?<=^\s{0,2}|;)let (\w+)/).filter(
    one => lineOf(one) > 0 && lineOf(one) < line,
  )
  const isNamed = ({ match }: (typeof declared)[number]): boolean =>
    linesMatching(plugin, new RegExp(`\\b${match[1]}\\b`)).some(use => lineOf(use) >= line && lineOf(use) < end)
  return declared.find(isNamed)?.position ?? hook
}
