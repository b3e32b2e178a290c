// Puts a tool call before whoever is there: the person, or the program that started a headless session.
import type { PermissionRequestDecision } from 'claude-code'
import type { Fields } from '../../api/methods.ts'
import type { Call } from '../../kernel/chain/call.ts'
import { SyncPromise } from '../../kernel/loop/sync-promise.ts'
import type { ToolQuestion } from '../../ui/questions.ts'
import { type Context, untilAborted } from '../context.ts'
import type { PermissionAnswer, PermissionAsk } from '../events.ts'
import { ALWAYS_ASKED, type Permissions } from '../permissions/permissions.ts'
import type { Tool } from './tool.ts'

const deny = (message: string): PermissionRequestDecision => ({ behavior: 'deny', message })

async function answerQuestions(context: Context, input: Fields, call: Call): Promise<PermissionRequestDecision> {
  const answers: [string, string][] = []
  for (const question of input.questions as ToolQuestion[]) {
    const answer = await untilAborted(call.signal, () => context.askPerson(question, call))
    if (answer === undefined) return deny('The person chose not to answer.')
    answers.push([question.question, answer])
  }
  return { behavior: 'allow', updatedInput: { ...input, answers: Object.fromEntries(answers) } }
}

export async function askFor(
  { context, permissions, tool, call }: { context: Context; permissions: Permissions; tool: Tool; call: Call },
  ask: PermissionAsk,
): Promise<PermissionRequestDecision> {
  const { reason, input } = ask
  if (!context.isInteractive && !context.options.permissionPromptTool) {
    if (reason.startsWith(ALWAYS_ASKED)) return deny(`${reason} Nobody is here to do so.`)
    return deny(`${reason} Nobody is here to give it: the person can start tickover with --allowedTools ${tool.name}.`)
  }
  const release = context.activity.hold(tool.asksPerson ? 'input needed' : 'permission prompt')
  try {
    if (tool.asksPerson && context.isInteractive) return await answerQuestions(context, input, call)
    const answered = new SyncPromise<PermissionAnswer>()
    const answer = await untilAborted(call.signal, () => {
      context.emit({ kind: 'permission', ...ask, answer: answered.resolve })
      return answered
    })
    if (typeof answer === 'object') return answer
    if (answer === 'always') permissions.grant(tool, input)
    return answer === 'no' ? deny(`The person did not allow this ${tool.name} call.`) : { behavior: 'allow' }
  } finally {
    release()
  }
}
