import type { UiScrollBlock } from 'claude-code'
import type { Drawing } from './drawing.ts'

interface Said {
  readonly plugin: string
  readonly text: string
}

export type ScrollTarget = 'start' | 'end' | { readonly key: string; readonly block?: UiScrollBlock } | number

/** A site's window over its tree, as it was last painted. */
export interface SiteWindow {
  readonly offset: number
  readonly bodyRows: number
  readonly contentRows: number
  /** The offset that shows a target. */
  offsetOf(target: ScrollTarget): number
}

/** What a front end hears of the screen. Texts are as the mod gave them: make them `printable` before showing them. */
export type ScreenEvent =
  | ({ readonly kind: 'log'; readonly to: 'transcript' | 'debug' } & Said)
  | ({ readonly kind: 'toast'; readonly timeoutMs: number } & Said)
  | ({ readonly kind: 'notify'; readonly title: string } & Said)
  | ({ readonly kind: 'copy' } & Said)
  | { readonly kind: 'status' | 'notice'; readonly plugin: string; readonly text: string | undefined }
  | { readonly kind: 'invalidate'; readonly plugin: string; readonly event: string }
  | { readonly kind: 'focus'; readonly requestId: string; readonly plugin: string; readonly key: string }
  | { readonly kind: 'scroll'; readonly requestId: string; readonly to: ScrollTarget }
  | { readonly kind: 'drawn'; readonly drawing: Drawing }
  /** The screen's field of that name has changed. */
  | { readonly kind: 'panes' | 'toasts' | 'draft' | 'question' }

export const NO_SURFACE = 'no-surface: no surface is attached to this session'
