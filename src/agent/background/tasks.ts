// Work that outlives the tool call that started it: a subagent or a shell command.

import type { BackgroundTaskSummary, PeerOrigin } from 'claude-code'
import { SyncPromise } from '../../kernel/loop/sync-promise.ts'
import type { Spender } from '../spending/ledger.ts'

export interface TaskSpec {
  readonly id: string
  /** As `classic.Stop` lists it. */
  readonly about: Omit<BackgroundTaskSummary, 'id' | 'status'>
  readonly outputFile?: string | undefined
  /** Asks it to stop. It should still call `end`. */
  stop(): void
}

/** The tool call that started a task. */
export interface TaskOrigin {
  readonly toolUseId: string
  /** The loop that is told of its end. */
  readonly agentId: string | undefined
  /** Set where a mod pays for the turn that its end starts. */
  readonly payer: Spender | undefined
}

export interface TaskEnd {
  readonly status: 'completed' | 'failed' | 'killed'
  /** One line. */
  readonly summary: string
  readonly result?: string
  readonly usage?: Readonly<Record<string, number>>
}

/** Says that the task is over. Given nothing, it tells the model nothing. */
export type EndTask = (end?: TaskEnd) => void

type Task = TaskSpec & TaskOrigin

/** What reaches a loop from another agent or from a task. */
export interface Notification {
  readonly text: string
  readonly origin: PeerOrigin | { readonly kind: 'task-notification' }
  /** Set where a mod pays for the turn that it starts. */
  readonly payer: Spender | undefined
  /** It waits for the next turn. */
  readonly startsNoTurn?: boolean
}

const MAX_LISTED_CHARS = 1000

const clip = (text: string): string =>
  text.length > MAX_LISTED_CHARS
    ? `${text.slice(0, MAX_LISTED_CHARS)}... [+${text.length - MAX_LISTED_CHARS} chars]`
    : text

/** A task's words cannot close their element and pass for the engine's. */
const escaped = (text: string): string => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;')

export function element(name: string, text: string | number | undefined, from?: string): string {
  const attribute = from === undefined ? '' : ` from="${escaped(from).replaceAll('"', '&quot;')}"`
  return text === undefined ? '' : `<${name}${attribute}>${escaped(String(text))}</${name}>`
}

/** What a notification says, for the person. */
export const summaryOf = (text: string): string =>
  (/<summary>(.*?)<\/summary>/s.exec(text)?.[1] ?? text)
    .replaceAll('&lt;', '<')
    .replaceAll('&gt;', '>')
    .replaceAll('&amp;', '&')

/** The task that a notification reports on. */
export function taskOf(text: string): { id?: string; status?: string; toolUseId?: string } {
  const fields = Object.entries({ id: 'task-id', status: 'status', toolUseId: 'tool-use-id' })
  const found = fields.map(([field, name]) => [field, new RegExp(`<${name}>(.*?)</${name}>`).exec(text)?.[1]])
  return Object.fromEntries(found.filter(([, value]) => value !== undefined))
}

function notificationText({ id, toolUseId, outputFile }: Task, { status, summary, result, usage }: TaskEnd): string {
  const fields = { 'task-id': id, 'tool-use-id': toolUseId || undefined, 'output-file': outputFile }
  const elements = (table: object): string[] => Object.entries(table).map(([name, text]) => element(name, text))
  const lines = [
    ...elements({ ...fields, status, summary, result }),
    usage && `<usage>${elements(usage).join('')}</usage>`,
  ]
  return ['<task-notification>', ...lines.filter(Boolean), '</task-notification>'].join('\n')
}

/** The session's running background tasks. */
export class BackgroundTasks {
  readonly #running = new Map<
    string,
    { readonly task: Task; readonly ended: SyncPromise<void>; stopped?: { readonly tells: boolean } }
  >()

  constructor(private readonly notify: (notification: Notification, agentId: string | undefined) => void) {}

  start(task: Task): EndTask {
    this.#running.set(task.id, { task, ended: new SyncPromise() })
    return end => {
      const { task: running, stopped, ended } = this.#running.get(task.id) ?? {}
      if (running !== task) return
      this.#running.delete(task.id)
      ended?.resolve()
      if (!end || stopped?.tells === false) return
      const { payer, agentId } = task
      const origin = { kind: 'task-notification' } as const
      this.notify({ text: notificationText(task, end), origin, payer, startsNoTurn: stopped !== undefined }, agentId)
    }
  }

  /** Resolves when the oldest task has ended. Unset where none is running. */
  get nextEnd(): SyncPromise<void> | undefined {
    return this.#running.values().next().value?.ended
  }

  /** The `background_tasks` of `classic.Stop`. */
  list(): BackgroundTaskSummary[] {
    return [...this.#running.values()].map(({ task: { id, about } }) => ({
      ...{ id, ...about, status: 'running', description: clip(about.description) },
      ...(about.command !== undefined && { command: clip(about.command) }),
    }))
  }

  /** Gives the tasks that were stopped. Their ends start no turn, and the model hears of them only if it `tells`. */
  stop(isMeant: (task: Task) => boolean = () => true, tells = false): Task[] {
    const meant = [...this.#running.values()].filter(({ task }) => isMeant(task))
    for (const entry of meant) entry.stopped = { tells }
    for (const { task } of meant) task.stop()
    return meant.map(({ task }) => task)
  }
}
