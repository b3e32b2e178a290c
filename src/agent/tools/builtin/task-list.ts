// The Task tools and TodoWrite: the model's plan, which mods watch and draw.
import * as v from 'valibot'
import { raiseClassic } from '../../context.ts'
import { type Plan, STATUSES, type Task } from '../../plan.ts'
import { about, defineTool } from '../define.ts'
import type { Tool, ToolContext } from '../tool.ts'

const status = v.picklist(STATUSES)
const ids = v.array(v.string())
const taskId = about(v.string(), 'The id of the task')
const subject = about(v.string(), 'A short title')
const description = about(v.string(), 'What is to be done')
const activeForm = about(v.string(), 'What to show while it is under way, such as "Running the tests"')
const metadata = about(v.record(v.string(), v.unknown()), 'Anything else to keep with it; null removes a key')
const todos = v.array(v.object({ content: v.pipe(v.string(), v.minLength(1)), status, activeForm }))

const numbered = (list: readonly string[]): string => list.map(id => `#${id}`).join(', ')

function block(task: Task | undefined, by: string): void {
  if (task && !task.blockedBy.includes(by)) task.blockedBy.push(by)
}

/** Gives a hook's objection. */
async function announce(name: 'TaskCreated' | 'TaskCompleted', task: Task, { loop, call, signal }: ToolContext) {
  const e = { task_id: task.id, task_subject: task.subject, task_description: task.description }
  const { block } = await raiseClassic(loop, name, e, { cause: call.cause, signal })
  return block === undefined ? undefined : `A ${name} hook objects: ${block}`
}

export function taskTools(plan: Plan): Tool[] {
  const { tasks } = plan
  const blockersOf = (task: Task): string[] => task.blockedBy.filter(id => tasks.has(id))
  const openBlockersOf = (task: Task): string[] => blockersOf(task).filter(id => tasks.get(id)?.status !== 'completed')

  const create = defineTool(
    { subject, description, activeForm: v.optional(activeForm), metadata: v.optional(metadata) },
    {
      name: 'TaskCreate',
      description: 'Adds a pending task to the list that the person sees. Use it for work of several steps.',
      needsNoPermission: true,
      shape: v.object({ task: v.object({ id: v.string(), subject }) }),
      async run(input, context) {
        const task: Task = { ...input, id: String(++plan.lastId), status: 'pending', blockedBy: [] }
        tasks.set(task.id, task)
        const objection = await announce('TaskCreated', task, context)
        if (objection === undefined)
          return { task: { id: task.id, subject: task.subject, description: task.description } }
        tasks.delete(task.id)
        throw new Error(objection)
      },
      render: ({ task }) => `Created task #${task.id}: ${task.subject}`,
    },
  )

  const get = defineTool(
    { taskId },
    {
      name: 'TaskGet',
      description: 'Shows one task in full.',
      isReadOnly: true,
      needsNoPermission: true,
      shape: v.object({
        task: v.nullable(v.object({ id: v.string(), subject, description, status, blocks: ids, blockedBy: ids })),
      }),
      async run({ taskId: id }) {
        const task = tasks.get(id)
        if (!task) return { task: null }
        const { subject, description, status } = task
        const blocks = [...tasks.values()].filter(other => other.blockedBy.includes(id)).map(other => other.id)
        return { task: { id, subject, description, status, blocks, blockedBy: blockersOf(task) } }
      },
      render: ({ task }) => (task ? JSON.stringify(task) : 'Task not found'),
    },
  )

  const list = defineTool(
    {},
    {
      name: 'TaskList',
      description: 'Lists the tasks, with their status and what blocks them.',
      isReadOnly: true,
      needsNoPermission: true,
      shape: v.object({ tasks: v.array(v.object({ id: v.string(), subject, status, blockedBy: ids })) }),
      run: async () => ({
        tasks: [...tasks.values()].map(task => {
          const { id, subject, status, owner } = task
          return { id, subject, status, ...(owner && { owner }), blockedBy: openBlockersOf(task) }
        }),
      }),
      render: ({ tasks }) =>
        tasks
          .map(({ id, status, subject, owner, blockedBy }) => {
            const blocked = blockedBy.length > 0 ? ` [blocked by ${numbered(blockedBy)}]` : ''
            return `#${id} [${status}] ${subject}${owner ? ` (${owner})` : ''}${blocked}`
          })
          .join('\n') || 'There are no tasks.',
    },
  )

  const update = defineTool(
    {
      taskId,
      subject: v.optional(subject),
      description: v.optional(description),
      activeForm: v.optional(activeForm),
      status: v.optional(v.picklist([...STATUSES, 'deleted'])),
      addBlocks: v.optional(about(ids, 'Tasks that must wait for this one')),
      addBlockedBy: v.optional(about(ids, 'Tasks that this one must wait for')),
      owner: v.optional(about(v.string(), 'Who works on it')),
      metadata: v.optional(metadata),
    },
    {
      name: 'TaskUpdate',
      description: 'Changes or deletes a task. Mark it in_progress when you start, and completed when it is done.',
      needsNoPermission: true,
      shape: v.object({ success: v.boolean(), taskId, updatedFields: ids }),
      async run(
        input,
        context,
      ): Promise<{ success: boolean; taskId: string; updatedFields: string[]; error?: string }> {
        const { taskId, status: to, metadata, addBlocks = [], addBlockedBy = [] } = input
        const failure = (error: string) => ({ success: false, taskId, updatedFields: [], error })
        const task = tasks.get(taskId)
        if (!task) return failure('Task not found')
        const from = task.status
        const change = to !== undefined && to !== from ? { statusChange: { from, to } } : undefined
        if (to === 'deleted') return { success: tasks.delete(taskId), taskId, updatedFields: ['deleted'], ...change }
        const objection = change && to === 'completed' ? await announce('TaskCompleted', task, context) : undefined
        if (objection !== undefined) return failure(objection)

        const texts = (['subject', 'description', 'activeForm', 'owner'] as const).filter(
          field => input[field] !== undefined && input[field] !== task[field],
        )
        for (const field of texts) task[field] = input[field] as string
        const merged = Object.entries({ ...task.metadata, ...metadata })
        task.metadata = Object.fromEntries(merged.filter(([, value]) => value !== null))
        task.status = to ?? from
        const isOther = (id: string): boolean => id !== taskId && tasks.has(id)
        for (const id of addBlocks.filter(isOther)) block(tasks.get(id), taskId)
        for (const id of addBlockedBy.filter(isOther)) block(task, id)

        const others = {
          metadata,
          status: change,
          blocks: addBlocks.some(isOther),
          blockedBy: addBlockedBy.some(isOther),
        }
        const updatedFields = [...texts, ...Object.entries(others).flatMap(([field, isSet]) => (isSet ? field : []))]
        const unknown = [...addBlocks, ...addBlockedBy].filter(id => !isOther(id))
        const error = unknown.length > 0 && {
          error: `No other task is ${numbered(unknown)}, so that link was left out`,
        }
        return { success: true, taskId, updatedFields, ...error, ...change }
      },
      render: ({ success, taskId, updatedFields, error }) =>
        [success && `Updated task #${taskId} ${updatedFields.join(', ')}`, error].filter(Boolean).join('\n'),
    },
  )
  return [create, get, list, update]
}

/** Each agent has a list of its own. */
export function todoTool({ todos: lists }: Plan): Tool {
  return defineTool(
    { todos: about(todos, 'The whole list') },
    {
      name: 'TodoWrite',
      description: 'Replaces the to-do list that the person sees. Use it for work of several steps.',
      needsNoPermission: true,
      shape: v.object({ oldTodos: todos, newTodos: todos }),
      async run({ todos: newTodos }, { origin: { agentId } }) {
        const oldTodos = lists.get(agentId) ?? []
        lists.set(agentId, newTodos.every(todo => todo.status === 'completed') ? [] : newTodos)
        return { oldTodos, newTodos }
      },
      render: () => 'The list is updated.',
    },
  )
}
