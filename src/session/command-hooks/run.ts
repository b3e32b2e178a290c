import { createHash } from 'node:crypto'
import path from 'node:path'
import { processDenialIn } from '../../api/denials.ts'
import type { Fields } from '../../api/methods.ts'
import { messageOf } from '../../base/errors.ts'
import type { CommandHookAnswer } from '../../kernel/command-hooks.ts'
import { exists } from '../../nouns/fs.ts'
import { type Exit, runToEnd } from '../../worlds/run-to-end.ts'
import type { ProcessRequest } from '../../worlds/world.ts'
import { hookEnv } from '../hook-env.ts'
import { type Answer, answerOf, combine } from './answers.ts'
import { post } from './http.ts'
import type { CommandHookHost, CommandHooks, Declared } from './index.ts'
import { type CommandHook, type Hook, hooksFor } from './matching.ts'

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

const SETS_VARIABLES = ['SessionStart', 'Setup', 'CwdChanged', 'FileChanged']

/** Each hook has its own `CLAUDE_ENV_FILE`, so that one which writes with `>` erases no other's. */
async function runCommand(
  all: CommandHooks,
  hook: CommandHook,
  input: Fields,
  seconds: number,
  signal?: AbortSignal,
): Promise<Exit> {
  const { world, id } = all.host
  const request = await requestFor(all.host, hook, input)
  if (!SETS_VARIABLES.includes(`${input.hook_event_name}`)) return runToEnd(world, request, seconds, signal)
  const folder = path.join(path.dirname(world.machine.dataFolder), 'session-env', id)
  const key = JSON.stringify([input.hook_event_name, hook.owner?.dir, hook.command, hook.args])
  const file = path.join(folder, `${createHash('sha1').update(key).digest('hex')}.sh`)
  await world.files.makeFolder?.(folder)
  const exit = await runToEnd(world, { ...request, env: { ...request.env, CLAUDE_ENV_FILE: file } }, seconds, signal)
  if (await exists(world.files, file)) all.envFiles = [...all.envFiles.filter(other => other !== file), file]
  return exit
}

async function runOne(all: CommandHooks, hook: Hook, input: Fields, signal?: AbortSignal): Promise<Answer> {
  const { host } = all
  // An address may hold a token.
  const label = hook.type === 'http' ? hook.url.replace(/[?#].*|(?<=\/\/)[^/]*@/gs, '') : hook.command
  const event = `${input.hook_event_name}`
  const seconds = hook.timeout ?? DEFAULT_SECONDS[event] ?? USUAL_SECONDS
  let answer: Answer
  try {
    const running =
      hook.type === 'http' ? post(host, hook, input, seconds, signal) : runCommand(all, hook, input, seconds, signal)
    answer = answerOf(event, label, await running)
  } catch (error) {
    answer = { result: {}, ...(!signal?.aborted && { fault: `gave no answer: ${messageOf(error)}` }) }
  }
  const mod = hook.owner?.plugin?.name
  for (const text of [answer.message, answer.fault && `the ${event} hook \`${label}\` ${answer.fault}`]) {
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
  const { denied } = host.kernel
  const mayRun = ({ type }: Hook): boolean => {
    const denial = processDenialIn(denied) ?? denied.find(name => type === 'http' && /^http(\.fetch)?$/.test(name))
    if (denial) all.tellOnce(`${type} hooks do not run under --deny ${denial}`)
    return !denial
  }
  const hooks = (await hooksFor(all, declared, input)).filter(mayRun)

  const isAsync = (hook: Hook): boolean => hook.type === 'command' && Boolean(hook.async || hook.asyncRewake)
  const late = input.hook_event_name === 'UserPromptSubmit' ? lateContext.splice(0) : []
  for (const hook of hooks.filter(isAsync)) {
    void runOne(all, hook, input).then(({ result }) =>
      lateContext.push(...((result.additionalContext as string[]) ?? [])),
    )
  }
  const awaited = hooks.filter(hook => !isAsync(hook))
  const answers = await Promise.all(awaited.map(hook => runOne(all, hook, input, signal)))
  return {
    result: combine(answers.map(({ result }) => result)),
    context: [...late, ...answers.flatMap(({ plain }) => plain || [])],
    objector: awaited[answers.findLastIndex(sendsBack)]?.owner?.plugin?.name,
  }
}
