import { processDenialIn } from '../../api/denials.ts'
import type { Fields } from '../../api/methods.ts'
import { messageOf } from '../../base/errors.ts'
import type { CommandHookAnswer } from '../../kernel/command-hooks.ts'
import { runToEnd } from '../../worlds/run-to-end.ts'
import type { ProcessRequest } from '../../worlds/world.ts'
import { hookEnv } from '../hook-env.ts'
import { type Answer, answerOf, combine } from './answers.ts'
import type { CommandHookHost, CommandHooks, Declared } from './index.ts'
import { type CommandHook, hooksFor } from './matching.ts'

const DEFAULT_SECONDS: Readonly<Record<string, number>> = { UserPromptSubmit: 30, MessageDisplay: 10 }
const USUAL_SECONDS = 600

const SHELLS = { sh: ['sh', '-c'], bash: ['bash', '--norc', '-c'], powershell: ['pwsh', '-NoProfile', '-Command'] }

async function requestFor(host: CommandHookHost, hook: CommandHook, input: Fields): Promise<ProcessRequest> {
  const { command, args, shell = 'sh', owner } = hook
  const options: Fields = owner?.options ?? {}
  const own: Record<string, string> = {
    ...(await hookEnv(host, owner?.plugin)),
    ...Object.fromEntries(
      Object.entries(options).map(([key, value]) => [`CLAUDE_PLUGIN_OPTION_${key.toUpperCase()}`, `${value}`]),
    ),
  }
  // A shell fills these in itself, so that a folder's name or an option's value is never read as code.
  const filled = (word: string): string =>
    word.replace(
      /\$\{(user_config\.)?(\w+)\}/g,
      (whole, isOption, name) => `${(isOption ? options : own)[name] ?? whole}`,
    )
  const argv = args ? [command, ...args].map(filled) : [...SHELLS[shell], command]
  return { argv, cwd: `${input.cwd}`, env: { ...host.world.env, ...own }, input: `${JSON.stringify(input)}\n` }
}

async function runOne(host: CommandHookHost, hook: CommandHook, input: Fields, signal?: AbortSignal): Promise<Answer> {
  const event = `${input.hook_event_name}`
  const seconds = hook.timeout ?? DEFAULT_SECONDS[event] ?? USUAL_SECONDS
  let answer: Answer
  try {
    answer = answerOf(
      event,
      hook.command,
      await runToEnd(host.world, await requestFor(host, hook, input), seconds, signal),
    )
  } catch (error) {
    answer = { result: {}, ...(!signal?.aborted && { fault: `gave no answer: ${messageOf(error)}` }) }
  }
  const mod = hook.owner?.plugin?.name
  for (const text of [answer.message, answer.fault && `the ${event} hook \`${hook.command}\` ${answer.fault}`]) {
    if (text) host.kernel.trace.emit('notice', { ...(mod && { mod }), text })
  }
  return answer
}

const sendsBack = ({ result }: Answer): boolean =>
  result.block !== undefined || result.initialUserMessage !== undefined || Object(result.additionalContext).length > 0

/** Runs the hooks that take an event, all at once. */
export async function runHooks(
  all: CommandHooks,
  declared: readonly Declared[],
  input: Fields,
  signal: AbortSignal,
): Promise<CommandHookAnswer> {
  const { host, lateContext } = all
  const hooks = await hooksFor(all, declared, input)
  const denial = processDenialIn(host.kernel.denied)
  if (denial && hooks.length > 0) all.tellOnce(`command hooks do not run under --deny ${denial}`)
  if (denial) return { result: {}, context: [] }

  const isAsync = (hook: CommandHook): boolean => Boolean(hook.async || hook.asyncRewake)
  const late = input.hook_event_name === 'UserPromptSubmit' ? lateContext.splice(0) : []
  for (const hook of hooks.filter(isAsync)) {
    void runOne(host, hook, input).then(({ result }) =>
      lateContext.push(...((result.additionalContext as string[]) ?? [])),
    )
  }
  const awaited = hooks.filter(hook => !isAsync(hook))
  const answers = await Promise.all(awaited.map(hook => runOne(host, hook, input, signal)))
  return {
    result: combine(answers.map(({ result }) => result)),
    context: [...late, ...answers.flatMap(({ plain }) => plain || [])],
    objector: awaited[answers.findLastIndex(sendsBack)]?.owner?.plugin?.name,
  }
}
