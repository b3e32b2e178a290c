// The components that a session puts on show. Each function gives the site, with the props that its hooks read.
import type { RenderViewport } from 'claude-code'
import type { Pane } from './panes.ts'
import type { Site } from './site.ts'

/** The surface is the session's. */
export type SessionSite = Omit<Site, 'surface'>

export interface PaneLayout {
  readonly bodyColumns: number
  readonly bodyRows: number
  readonly placement: 'dock' | 'inline' | 'full'
  readonly offset?: number
  readonly viewport: RenderViewport
}

export interface BandLayout {
  readonly bodyColumns: number
  readonly maxRows: number
  readonly isCollapsed?: boolean
  readonly isFocused?: boolean
  readonly isWorking?: boolean
  readonly viewport: RenderViewport
}

export const BAND = 'band'

export function paneSite({ id, plugin, title, isFocused }: Pane, layout: PaneLayout): SessionSite {
  const { bodyColumns, bodyRows, placement, offset = 0, viewport } = layout
  const props = { title, isFocused, bodyColumns, placement, scroll: { offset, bodyRows }, view: {} }
  return { component: 'Pane', requestId: id, plugin, props, viewport }
}

export function bandSite({ viewport, ...layout }: BandLayout): SessionSite {
  const usual = { hasSurvey: false, isCollapsed: false, isFocused: false, isWorking: false }
  const props = { ...usual, ...layout, scroll: { offset: 0, bodyRows: layout.maxRows }, view: {} }
  return { component: 'AbovePrompt', requestId: BAND, props, viewport }
}
