import type { RenderViewport } from 'claude-code'
import { FRAME } from '../terminal/frame.ts'
import { BAND_MARK_COLUMNS, dockWidth } from '../terminal/panels.ts'
import type { PaneLayout } from '../ui/components.ts'
import type { Layout } from '../ui/display.ts'
import type { Pane } from '../ui/screen.ts'

/** The height that hooks are told of, unless another is given. */
export const USUAL_ROWS = 40

export function paneLayout(pane: Pane, viewport: RenderViewport): PaneLayout {
  const isFull = pane.placement === 'full'
  const docked = isFull ? undefined : dockWidth(pane, viewport.columns)
  const placement = isFull ? 'full' : docked ? 'dock' : 'inline'
  const bodyRows = (placement === 'inline' && pane.rows) || viewport.rows - FRAME.rows
  return { bodyColumns: (docked ?? viewport.columns) - FRAME.columns, bodyRows, placement, viewport }
}

/** What the docked panes leave for the transcript and the prompt. */
export function mainWidth(panes: readonly Pane[], viewport: RenderViewport): number {
  const docked = panes.map(pane => paneLayout(pane, viewport)).filter(({ placement }) => placement === 'dock')
  return viewport.columns - Math.max(0, ...docked.map(({ bodyColumns }) => bodyColumns + FRAME.columns + 1))
}

export function layoutOf(viewport: RenderViewport, width = viewport.columns, isWorking = false): Layout {
  return {
    pane: pane => paneLayout(pane, viewport),
    band: { bodyColumns: width - BAND_MARK_COLUMNS, maxRows: viewport.rows >> 1, isWorking, viewport },
  }
}
