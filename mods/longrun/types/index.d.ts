export type Status = 'running' | 'idle' | 'finished' | 'stopped'

export interface Item {
  text: string
  isDone: boolean
}

export interface Checklist {
  /** `steps` are the plan's numbered lines, which have no percentage. */
  source: 'plan' | 'goal' | 'steps'
  done: number
  total: number
  /** Open items first, and no more than a pane can show. */
  items: Item[]
}

/** A row of `progress.md` or a bullet of `canal.md`. */
export interface Entry {
  time: string
  kind: string
  text: string
}

export interface FileProblem {
  file: string
  kind: 'unreadable' | 'halfWritten' | 'huge'
}

export interface Run {
  folder: string
  name: string
  objective: string
  status: Status
  startedAt: number | null
  /** When a finished or stopped run ended. */
  endedAt: number | null
  /** The last change in the folder, or the last activity of this session. */
  activeAt: number
  /** The last line of `loop.log`. */
  loopLine: string
  /** The line of `state.md` that says the run failed, or nothing. */
  failure: string
  /** The loop is gone, and its log has no ending. */
  hasDied: boolean
  checklist: Checklist | null
  progress: Entry[]
  channel: Entry[]
  git: { branch: string; dirty: number } | null
  problems: FileProblem[]
}

export interface Snapshot {
  readAt: number
  /** Where runs were looked for. */
  searched: string
  run: Run | null
}

declare module 'claude-code' {
  interface PluginState {
    longrun: { snapshot: Snapshot | null }
  }
}
