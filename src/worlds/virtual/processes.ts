import path from 'node:path'
import type { Clock } from '../../kernel/loop/clock.ts'
import type { ShellListener } from '../shell.ts'
import type { Processes, ProcessRequest, RunningProcess } from '../world.ts'

export interface ProcessReply {
  readonly stdout?: string
  readonly stderr?: string
  readonly exitCode?: number
  /** How long it runs. With `Infinity` it runs until it is killed. */
  readonly ms?: number
  /** The program is not installed. */
  readonly isMissing?: boolean
}

/** `undefined` leaves the reply to be made up. */
export type ProcessScript = (request: ProcessRequest) => ProcessReply | undefined

/** `git` for `/usr/bin/git` and for `C:\Git\git`, on any host. */
export const programOf = (argv: readonly string[]): string => argv[0]?.split(/[\\/]/).at(-1) ?? ''

const HARMLESS_SIGNALS = new Set(['SIGSTOP', 'SIGCONT', 'SIGWINCH'])

/** Starts nothing. A process that is not scripted exits 0 at once, with no output. */
export class VirtualProcesses implements Processes {
  #lastPid = 1000

  constructor(
    private readonly clock: Clock,
    private readonly script: ProcessScript,
  ) {}

  start(request: ProcessRequest, listener: ShellListener): RunningProcess {
    const { stdout, stderr, exitCode = 0, ms = 0, isMissing } = this.script(request) ?? {}
    let hasEnded = false
    const end = (): void => {
      hasEnded = true
      if (isMissing) {
        listener.error(Object.assign(new Error(`spawn ${request.argv[0]} ENOENT`), { code: 'ENOENT' }))
        return
      }
      if (stdout) listener.output('stdout', stdout)
      if (stderr) listener.output('stderr', stderr)
      // No shell runs here, so only a plain `cd` that opens the line moves it.
      const folder = /^cd ([\w./-]+)\s*($|&&|;)/.exec(request.argv.at(-1) ?? '')?.[1]
      if (folder && exitCode === 0) listener.folder?.(path.resolve(request.cwd, folder))
      listener.exit(exitCode, null)
    }
    // As on a real machine, the listener hears nothing before `start` has returned.
    const cancel = this.clock.after(ms, end)
    const endBy = (signal: string): void => {
      if (hasEnded) return
      hasEnded = true
      cancel()
      listener.exit(null, signal)
    }
    return {
      pid: isMissing ? undefined : ++this.#lastPid,
      kill: () => endBy('SIGKILL'),
      signal: name => void (HARMLESS_SIGNALS.has(name) || endBy(name)),
      // What it prints is scripted, whatever it is sent.
      write() {},
      endInput() {},
      // Its output is one piece that is in memory already, so there is nothing to hold back.
      setPaused() {},
    }
  }
}
