// What the host and the realm of a mod's `Client` modules say to each other.
import type { Element } from '../../api/elements.ts'
import type { Fields } from '../../api/methods.ts'

/** The module that starts the realm, and the service that it then tells its handle to. */
export const CLIENT_ENTRY = 'ui.clients'

export interface TreeOutline {
  readonly x: number
  readonly y: number
  readonly columns: number
  readonly rows: number
  readonly kind: string
}

/** What a module reads of its surroundings, on `surface`. */
export interface Region {
  readonly columns: number
  readonly rows: number
  readonly beneath: readonly TreeOutline[]
  readonly isWindowFocused: boolean
  readonly isMotionReduced: boolean
}

/** `elapsed` is the time that has passed in a session since the last step. Its ticks come first, and share one draw. */
export type ClientStep = { readonly elapsed?: number } & (
  | { readonly kind: 'load'; readonly file: string }
  | { readonly kind: 'show'; readonly props: unknown; readonly region: Region }
  | { readonly kind: 'key' | 'pointer'; readonly event: Fields }
  | { readonly kind: 'control'; readonly handle: number; readonly event: Fields }
  | { readonly kind: 'advance'; readonly ms: number }
  | { readonly kind: 'frame' }
  | { readonly kind: 'end' }
)

export interface ClientOutcome {
  readonly tree: Element
  readonly posts: readonly unknown[]
  /** How long it is until the next tick or draw, if one is to come. */
  readonly dueIn: number | undefined
  readonly hearsKeys: boolean
  readonly hearsPointer: boolean
}
