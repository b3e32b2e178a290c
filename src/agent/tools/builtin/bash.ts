import * as v from 'valibot'
import { SyncPromise } from '../../../kernel/loop/sync-promise.ts'
import { about, defineTool, whole } from '../define.ts'
import type { ToolContext } from '../tool.ts'
import { effectsOfLine } from './shell-effects.ts'

const DEFAULT_MS = 120_000
const MAX_MS = 600_000
const KEPT_EACH_END = 15_000

/** The start and the end of a stream, which is where its news is. */
class Output {
  #head = ''
  #tail = ''
  #length = 0

  add(text: string): void {
    const room = KEPT_EACH_END - this.#head.length
    this.#length += text.length
    this.#head += text.slice(0, room)
    this.#tail = (this.#tail + text.slice(room)).slice(-KEPT_EACH_END)
  }

  get text(): string {
    const dropped = this.#length - this.#head.length - this.#tail.length
    const gap = dropped > 0 ? `\n[${dropped} characters left out]\n` : ''
    return `${this.#head}${gap}${this.#tail}`.toWellFormed().trimEnd()
  }
}

const lines = (...parts: (string | undefined)[]): string => parts.filter(Boolean).join('\n')

async function runShell(command: string, timeoutMs: number, { world, cwd, signal }: ToolContext) {
  const output = { stdout: new Output(), stderr: new Output() }
  const failure = new SyncPromise<string | undefined>()
  const child = world.processes.start(
    // Bash reads ~/.bashrc when its input is a socket, as a pipe from Node is.
    { argv: ['bash', '--norc', '-c', command], cwd, env: world.env, input: '' },
    {
      output: (stream, text) => output[stream].add(text),
      exit: (code, name) => failure.resolve(code === 0 ? undefined : name ? `Ended by ${name}` : `Exit code ${code}`),
      error: failure.reject,
    },
  )
  const stop = (reason: string): void => {
    failure.resolve(reason)
    child.kill()
  }
  const interrupt = (): void => stop('Interrupted')
  const cancelTimeout = world.clock.after(timeoutMs, () => stop(`Stopped after ${timeoutMs} ms`))
  signal.addEventListener('abort', interrupt)
  try {
    return { failure: await failure, stdout: output.stdout.text, stderr: output.stderr.text }
  } finally {
    cancelTimeout()
    signal.removeEventListener('abort', interrupt)
  }
}

export const bash = defineTool(
  {
    command: about(v.pipe(v.string(), v.minLength(1)), 'The command line'),
    timeout: v.optional(about(v.pipe(whole(1), v.maxValue(MAX_MS)), `In milliseconds; ${DEFAULT_MS} by default`)),
    description: v.optional(about(v.string(), 'What it does, in a few words for the person')),
  },
  {
    name: 'Bash',
    description:
      'Runs a command with bash and waits for it. Each call is a new shell in the working folder, with no input.',
    actsAs: 'process.run',
    commandOf: input => input.command,
    effectsOf: (input, folders) => effectsOfLine(input.command, folders),
    async run({ command, timeout = DEFAULT_MS }, context) {
      const { failure, stdout, stderr } = await runShell(command, timeout, context)
      if (failure) throw new Error(lines(failure, stdout, stderr))
      return { stdout, stderr, interrupted: false, isImage: false }
    },
    render: ({ stdout, stderr }) => lines(stdout, stderr) || '(no output)',
  },
)
