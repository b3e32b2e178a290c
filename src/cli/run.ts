import os from 'node:os'
import { setTimeout as sleep } from 'node:timers/promises'
import { InputError } from '../base/errors.ts'
import { type HeadlessOptions, runHeadless } from '../headless/index.ts'
import { outputFlushed } from '../headless/outlet.ts'
import { suggestion } from '../plugin/nearest.ts'
import type { SessionFlags } from './flags.ts'
import { openSession } from './open-session.ts'

type RunFlags = SessionFlags & Omit<HeadlessOptions, 'prompt'> & { readonly print?: boolean }

function notACommand(word: string, commands: readonly string[]): string {
  if (word === 'help') return 'for help, add --help, as in "tickover --help" or "tickover check --help"'
  if (word === 'test' || word === 'validate') return `the command is "tickover plugin ${word}"`
  return `"${word}" is not a command of tickover's${suggestion(word, commands) || '; to send it to the session, add -p'}`
}

function checkShape(
  [prompt, ...excess]: readonly string[],
  { print, inputFormat, outputFormat, debug }: RunFlags,
  commands: readonly string[],
): string | undefined {
  if (!print) {
    if (prompt !== undefined) return notACommand(prompt, commands)
    if (inputFormat !== 'text' || outputFormat !== 'text' || debug)
      return '--input-format, --output-format and --debug need -p'
  }
  if (excess.length > 0) return '-p takes one prompt; put quotes around it'
  if (inputFormat !== 'stream-json') return undefined
  if (outputFormat !== 'stream-json') return '--input-format stream-json needs --output-format stream-json'
  return prompt === undefined ? undefined : '--input-format stream-json takes its prompts on stdin, not as an argument'
}

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const

/** Resolves to an exit status at a signal, or when the reader of the output goes away. */
function whenStopped(): Promise<number> {
  return new Promise(resolve => {
    let isStopping = false
    const stop = (signal: NodeJS.Signals): void => {
      const status = 128 + os.constants.signals[signal]
      // A second signal waits for no hook. It is still an exit, which ends the mods' children.
      // A closing window hangs up twice, from the shell and from the system, and nobody is being impatient.
      if (isStopping && signal !== 'SIGHUP') process.exit(status)
      isStopping = true
      resolve(status)
    }
    for (const signal of SIGNALS) process.on(signal, stop)
    process.stdout.on('error', () => resolve(1))
    process.stderr.on('error', () => {})
  })
}

/** After a signal, a reader that has stopped reading is not waited for. */
const LAST_FLUSH_MS = 1000

export async function run(words: readonly string[], flags: RunFlags, commands: readonly string[]): Promise<void> {
  const [prompt] = words
  const fault = checkShape(words, flags, commands)
  if (fault) throw new InputError(fault)
  if (!flags.print && !(process.stdin.isTTY && process.stdout.isTTY)) {
    throw new InputError('an interactive session needs a terminal; without one, give a prompt or a /command with -p')
  }

  const terminal = flags.print ? undefined : await import('../terminal/index.ts')
  const session = await openSession(flags, terminal ? { surface: 'terminal' } : flags.debug ? { sites: 'all' } : {})
  const stopped = whenStopped()
  const ended = terminal ? terminal.runTerminal(session, stopped) : runHeadless(session, { ...flags, prompt }, stopped)
  const exitCode = await ended.finally(() => session.world.close())
  await Promise.race([outputFlushed(), stopped.then(() => sleep(LAST_FLUSH_MS))])
  // Open input and idle connections would keep the process alive.
  process.exit(exitCode)
}
