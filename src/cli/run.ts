import { InputError } from '../api/errors.ts'
import { type HeadlessOptions, runHeadless } from '../headless/index.ts'
import type { SessionFlags } from './flags.ts'
import { openSession } from './open-session.ts'

type RunFlags = SessionFlags & Omit<HeadlessOptions, 'prompt'> & { readonly print?: boolean }

function faultIn(
  prompt: string | undefined,
  { print, inputFormat, outputFormat, debug }: RunFlags,
): string | undefined {
  if (!print) {
    if (prompt !== undefined) return `"${prompt}" is not a command of tickover's; to send it to the session, add -p`
    if (inputFormat !== 'text' || outputFormat !== 'text' || debug)
      return '--input-format, --output-format and --debug need -p'
  }
  if (inputFormat !== 'stream-json') return undefined
  if (outputFormat !== 'stream-json') return '--input-format stream-json needs --output-format stream-json'
  return prompt === undefined ? undefined : '--input-format stream-json takes its prompts on stdin, not as an argument'
}

const flushed = (stream: NodeJS.WriteStream): Promise<unknown> => new Promise(resolve => stream.write('', resolve))

export async function run(prompt: string | undefined, flags: RunFlags): Promise<void> {
  const fault = faultIn(prompt, flags)
  if (fault) throw new InputError(fault)
  if (!flags.print && !(process.stdin.isTTY && process.stdout.isTTY)) {
    throw new InputError('an interactive session needs a terminal; without one, give a prompt or a /command with -p')
  }

  const terminal = flags.print ? undefined : await import('../terminal/index.ts')
  const session = await openSession(flags, terminal ? { surface: 'terminal' } : flags.debug ? { sites: 'all' } : {})
  const ended = terminal ? terminal.runTerminal(session) : runHeadless(session, { ...flags, prompt })
  const exitCode = await ended.finally(() => session.world.close())
  await Promise.all([flushed(process.stdout), flushed(process.stderr)])
  // Open input and idle connections would keep the process alive.
  process.exit(exitCode)
}
