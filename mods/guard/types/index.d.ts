export type SpendClass = 'asked' | 'perTurn' | 'unattended'

export interface Counts {
  requests: number
  tokens: number
  usd: number
  /** Requests whose cost is not known, such as those of an agent CLI. */
  unpriced: number
  refused: number
}

/** What one mod did in one class. A day in the store is a list of these. */
export interface Tally extends Counts {
  mod: string
  class: SpendClass
}

declare module 'claude-code' {
  interface PluginState {
    /** Written only so that the pane is drawn again. */
    guard: { changedAt: number }
  }
}
