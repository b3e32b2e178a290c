// The model's tool calls, as a script writes them.
import path from 'node:path'
import { PROJECT_ROOT } from '../project/files.ts'
import type { ScriptedCall, TurnReply } from '../schema.ts'

const inProject = (file: string): string => path.join(PROJECT_ROOT, file)

export const read = (file: string): ScriptedCall => ({ name: 'Read', input: { file_path: inProject(file) } })

export const write = (file: string, content: string): ScriptedCall => ({
  name: 'Write',
  input: { file_path: inProject(file), content },
})

export const edit = (file: string, old_string: string, new_string: string): ScriptedCall => ({
  name: 'Edit',
  input: { file_path: inProject(file), old_string, new_string },
})

/** Without a result, the project's own programs answer. */
export const bash = (command: string, description: string, result?: ScriptedCall['result']): ScriptedCall => ({
  name: 'Bash',
  input: { command, description },
  ...(result && { result }),
})

export const agent = (description: string, prompt: string, reply: TurnReply, more: object = {}): ScriptedCall => ({
  name: 'Agent',
  input: { description, prompt, subagent_type: 'general-purpose', ...more },
  reply,
})

export const setTask = (id: number, status: string): ScriptedCall => ({
  name: 'TaskUpdate',
  input: { taskId: String(id), status },
})
