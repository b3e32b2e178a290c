// One run of bash, which a tool call waits for or leaves to the background.
import { messageOf } from '../../../base/errors.ts'
import { SyncPromise } from '../../../kernel/loop/sync-promise.ts'
import type { ShellListener } from '../../../worlds/shell.ts'
import type { RunningProcess, World } from '../../../worlds/world.ts'

/** The start and the end of a stream, which is where its news is. */
class Output {
  #head = ''
  #tail = ''
  #length = 0

  constructor(private readonly keptEachEnd: number) {}

  add(text: string): void {
    const room = this.keptEachEnd - this.#head.length
    this.#length += text.length
    this.#head += text.slice(0, room)
    this.#tail = (this.#tail + text.slice(room)).slice(-this.keptEachEnd)
  }

  get text(): string {
    const dropped = this.#length - this.#head.length - this.#tail.length
    const gap = dropped > 0 ? `\n[${dropped} characters left out]\n` : ''
    return `${this.#head}${gap}${this.#tail}`.toWellFormed()
  }
}

/** It has a code where the shell exited by itself. */
export type ShellEnd = { readonly code?: number; readonly reason: string }

const SAVE_AFTER_MS = 100

export class Shell {
  readonly ended = new SyncPromise<ShellEnd>()
  /** Where it stood after a command that succeeded. */
  folder: string | undefined
  readonly #shown = new Output(15_000)
  readonly #saved = new Output(500_000)
  readonly #child: RunningProcess
  #onOutput: (() => void) | undefined

  constructor(
    private readonly world: World,
    command: string,
    cwd: string,
  ) {
    const listener: ShellListener = {
      output: (_, text) => {
        this.#shown.add(text)
        this.#saved.add(text)
        this.#onOutput?.()
      },
      folder: path => {
        this.folder = path
      },
      exit: (code, name) =>
        this.ended.resolve(code === null ? { reason: `Ended by ${name}` } : { code, reason: `Exit code ${code}` }),
      error: error => this.ended.resolve({ reason: messageOf(error) }),
    }
    this.#child = world.processes.start(
      // Bash reads ~/.bashrc when its input is a socket, as a pipe from Node is.
      { argv: ['bash', '--norc', '-c', command], cwd, env: { ...world.env, CLAUDECODE: '1' }, input: '' },
      listener,
    )
  }

  /** Both streams, without the blank lines around them. */
  get output(): string {
    return this.#shown.text.replace(/^\s*\n/, '').trimEnd()
  }

  stop(reason: string): void {
    this.ended.resolve({ reason })
    this.#child.kill()
  }

  /** Keeps `file` up to date, and resolves once it holds all the output. */
  async saveTo(file: string, warn: (text: string) => void): Promise<void> {
    const { files, clock } = this.world
    let isOver = false
    let cancel: (() => void) | undefined
    let saving: Promise<void> = Promise.resolve()
    const save = (): Promise<void> => {
      cancel = undefined
      saving = saving
        .then(async () => await files.write(file, Buffer.from(this.#saved.text)))
        .catch(error => {
          if (isOver) warn(`cannot save a command's output in ${file}: ${messageOf(error)}`)
        })
      return saving
    }
    this.#onOutput = () => {
      cancel ??= clock.after(SAVE_AFTER_MS, () => void save())
    }
    void save()
    await this.ended
    isOver = true
    cancel?.()
    await save()
  }
}
