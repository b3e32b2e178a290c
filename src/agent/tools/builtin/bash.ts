import path from 'node:path'
import * as v from 'valibot'
import { SyncPromise } from '../../../kernel/loop/sync-promise.ts'
import { exists } from '../../../nouns/fs.ts'
import { raiseClassic } from '../../context.ts'
import { about, defineTool, whole } from '../define.ts'
import type { ToolContext } from '../tool.ts'
import { gitOperationOf } from './git-operation.ts'
import { Shell, type ShellEnd } from './shell.ts'
import { effectsOfLine } from './shell-effects.ts'
import { readLine } from './shell-line.ts'

const DEFAULT_MS = 120_000
const MAX_MS = 600_000

const parameters = {
  command: about(v.pipe(v.string(), v.minLength(1)), 'The command line'),
  timeout: v.optional(about(v.pipe(whole(1), v.maxValue(MAX_MS)), `In milliseconds; ${DEFAULT_MS} by default`)),
  description: v.optional(about(v.string(), 'What it does, in a few words for the person')),
  run_in_background: v.optional(about(v.boolean(), 'Answer at once. You are told when it ends')),
}
type Input = v.InferOutput<v.ObjectSchema<typeof parameters, undefined>>

const shape = v.object({
  stdout: v.string(),
  stderr: v.string(),
  interrupted: v.boolean(),
  backgroundTaskId: v.optional(v.string()),
  backgroundOutputPath: v.optional(v.string()),
})

const lines = (...parts: (string | undefined)[]): string => parts.filter(Boolean).join('\n')

const sourcing = (files: readonly string[]): string =>
  files.map(file => `. '${file.replaceAll("'", `'\\''`)}'\n`).join('')

/** Gives nothing where the shell is still running after `ms`. */
async function waitFor(shell: Shell, ms: number, { world, signal }: ToolContext): Promise<ShellEnd | undefined> {
  const over = new SyncPromise<ShellEnd | undefined>()
  const interrupt = (): void => shell.stop('Interrupted')
  const cancelTimeout = world.clock.after(ms, () => over.resolve(undefined))
  shell.ended.listen(over.resolve, over.reject)
  signal.addEventListener('abort', interrupt)
  if (signal.aborted) interrupt()
  const end = await over
  cancelTimeout()
  signal.removeEventListener('abort', interrupt)
  return end
}

function leaveRunning(shell: Shell, input: Input, { world, loop, call, startTask }: ToolContext) {
  const { command, description = command } = input
  const id = `b${world.randomUUID().replaceAll('-', '').slice(-8)}`
  const outputFile = path.join(path.dirname(world.machine.dataFolder), 'tasks', loop.sessionId(), `${id}.output`)
  const about = { type: 'shell', description, command }
  const end = startTask({ id, about, outputFile, stop: () => shell.stop('Stopped') })
  // A headless run waits for it, and nobody is there to stop it.
  const isLimited = !loop.isInteractive || !input.run_in_background
  const cancel = isLimited ? world.clock.after(MAX_MS, () => shell.stop(`Stopped after ${MAX_MS} ms`)) : undefined
  loop.permissions().grantRead(outputFile)
  void shell
    .saveTo(outputFile, text => loop.kernel.trace.emit('notice', { text }))
    .then(async () => {
      const { code, reason } = await shell.ended
      const status = code === undefined ? 'killed' : code === 0 ? 'completed' : 'failed'
      cancel?.()
      end({ status, summary: `The background command "${description}" is over: ${reason}` })
    })
  return { backgroundTaskId: id, backgroundOutputPath: outputFile, ...(call.caller && { backgroundedByPlugin: true }) }
}

/** Only the main loop's own calls move the session, and never out of its folders. Gives a note where it went back. */
async function moveTo(folder: string, { loop, call, signal }: ToolContext): Promise<string> {
  const old_cwd = loop.folder.path
  if (call.caller || loop.ids.agentId !== undefined || folder === old_cwd) return ''
  const inside = await loop.permissions().inWorkingFolders(folder)
  const new_cwd = inside ?? loop.cwd
  loop.folder.path = new_cwd
  if (new_cwd !== old_cwd) await raiseClassic(loop, 'CwdChanged', { old_cwd, new_cwd }, { cause: call.cause, signal })
  return inside ? '' : `\nThe shell is back in ${new_cwd}`
}

export const bash = defineTool(parameters, {
  name: 'Bash',
  description:
    'Runs a command in a new bash, with no input. A cd within the working folder lasts; variables do not. A command that outlasts its timeout goes on in the background.',
  actsAs: 'process.run',
  shape,
  commandOf: input => input.command,
  effectsOf: (input, folders) => effectsOfLine(input.command, folders),
  isReadOnlyCall: input => readLine(input.command).isReadOnly,
  async run(input, context): Promise<v.InferOutput<typeof shape> & Record<string, unknown>> {
    const { command, timeout = DEFAULT_MS } = input
    const { world, loop, cwd } = context
    // Permission was given for the command in this folder, so it does not run in another.
    if (cwd !== loop.cwd && !(await exists(world.files, cwd))) {
      throw new Error(`${cwd} is gone, so the command did not run.${await moveTo(loop.cwd, context)} Send it again.`)
    }
    const { commands, noOutputExpected, exitOne } = readLine(command)
    const plain = { stdout: '', stderr: '', interrupted: false, isImage: false, noOutputExpected }
    const shell = new Shell(world, sourcing(loop.kernel.commandHooks.envFiles) + command, cwd)
    if (input.run_in_background) return { ...plain, ...leaveRunning(shell, input, context) }

    const end = await waitFor(shell, timeout, context)
    const stdout = shell.output
    // A notification starts a turn, which a mod that only ran a command did not ask for.
    if (!end && !context.call.caller) {
      return { ...plain, stdout, ...leaveRunning(shell, input, context), timedOutAfterMs: timeout }
    }
    if (!end) shell.stop(`Stopped after ${timeout} ms`)
    const { code, reason } = await shell.ended
    const meaning = code === 1 ? exitOne : undefined
    if (code !== 0 && !meaning) throw new Error(lines(reason, stdout))
    const stderr = shell.folder === undefined ? '' : await moveTo(shell.folder, context)
    const gitOperation = gitOperationOf(commands, stdout)
    return { ...plain, stdout, stderr, ...meaning, ...(gitOperation && { gitOperation }) }
  },
  render: ({ stdout, stderr, backgroundTaskId: id, backgroundOutputPath: file }) =>
    lines(
      stdout,
      stderr.trim(),
      id && `It is running in the background as ${id}. You will be told when it ends. Its output is in ${file}`,
    ) || '(no output)',
})
