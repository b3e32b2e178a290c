import type { PromptBox, PromptDecoration } from 'claude-code'
import { withCursor } from './controls.ts'
import { clean, graphemes } from './lines.ts'
import type { Style, Theme } from './theme.ts'

/** The prompt's text with its cursor, under the runs that mods painted. Of two that overlap, the later wins. */
export function paintDraft(
  { text, cursor }: PromptBox,
  decorations: readonly PromptDecoration[],
  theme: Theme,
): string {
  const segments = graphemes.segment(text)
  const snap = (at: number): number => segments.containing(Math.max(0, at))?.index ?? text.length
  const runs = text === '' ? [] : decorations.map(run => ({ ...run, start: snap(run.start), end: snap(run.end) }))
  const cuts = [...new Set([0, text.length, ...runs.flatMap(({ start, end }) => [start, end])])].sort((a, b) => a - b)
  const pieces = cuts.map((from, index) => {
    const to = cuts[index + 1]
    const style: Style = Object.assign({}, ...runs.filter(({ start, end }) => start <= from && from < end))
    const piece = text.slice(from, to)
    const holdsCursor = cursor >= from && cursor < (to ?? Infinity)
    const own = theme.style(
      holdsCursor ? withCursor({ text: piece, cursor: cursor - from }, theme) : clean(piece),
      style,
    )
    const ghosts = runs.filter(({ start, virtualText }) => start === from && typeof virtualText === 'string')
    const ghost = ghosts.map(run => theme.style(clean(run.virtualText as string), run)).join('')
    // What is typed at the end lands before the virtual text there, so the cursor does too.
    return to === undefined ? own + ghost : ghost + own
  })
  return pieces.join('')
}
