import type { Context } from '../../context.ts'
import type { Tool } from '../tool.ts'
import { askUserQuestion } from './ask-user-question.ts'
import { bash } from './bash.ts'
import { edit, read, write } from './files.ts'
import { glob } from './glob.ts'
import { grep } from './grep.ts'
import { notebookEdit } from './notebook-edit.ts'
import { taskTools, todoTool } from './task-list.ts'
import { webFetch } from './web-fetch.ts'

export const BUILTIN_TOOLS: readonly Tool[] = [read, write, edit, bash, glob, grep, notebookEdit, webFetch]

/** As in Claude Code, a headless session has a task list only where a flag names it. */
export function toolsFor({ world, isInteractive, options, plan }: Context): Tool[] {
  const planning = /^(0|false)$/i.test(world.env.CLAUDE_CODE_ENABLE_TASKS ?? '') ? [todoTool(plan)] : taskTools(plan)
  const named = options.allowedTools?.flatMap(list => list.split(/[\s,]+/)) ?? []
  return [
    ...BUILTIN_TOOLS,
    ...(isInteractive || planning.some(({ name }) => named.includes(name)) ? planning : []),
    ...(isInteractive || options.permissionPromptTool ? [askUserQuestion] : []),
  ]
}
