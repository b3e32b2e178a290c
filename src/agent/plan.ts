// The model's task list and to-do list. They belong to the conversation, so they are saved and resumed with it.

export const STATUSES = ['pending', 'in_progress', 'completed'] as const
type Status = (typeof STATUSES)[number]

export interface Task {
  readonly id: string
  subject: string
  description: string
  status: Status
  activeForm?: string | undefined
  owner?: string | undefined
  metadata?: object | undefined
  blockedBy: string[]
}

export interface Todo {
  readonly content: string
  readonly status: Status
  readonly activeForm: string
}

export interface SavedPlan {
  readonly lastId: number
  readonly tasks: readonly Task[]
  /** The main conversation's. */
  readonly todos: Todo[]
}

export class Plan {
  /** All of a session's agents share them. */
  readonly tasks = new Map<string, Task>()
  /** By agent id. */
  readonly todos = new Map<string | undefined, Todo[]>()
  lastId = 0

  get saved(): SavedPlan {
    return { lastId: this.lastId, tasks: [...this.tasks.values()], todos: this.todos.get(undefined) ?? [] }
  }

  /** Given nothing, it is empty again. */
  restore({ lastId, tasks, todos }: SavedPlan = { lastId: 0, tasks: [], todos: [] }): void {
    this.lastId = lastId
    this.tasks.clear()
    for (const task of tasks) this.tasks.set(task.id, task)
    this.todos.clear()
    this.todos.set(undefined, todos)
  }
}
