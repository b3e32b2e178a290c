import { type ChildProcess, spawn } from 'node:child_process'
import crossSpawn from 'cross-spawn'
import type { ShellListener } from '../shell.ts'
import type { Processes, ProcessRequest, RunningProcess } from '../world.ts'
import { reportingFolder } from './shell.ts'
import { ignoringCase, programFor } from './windows.ts'

const isWindows = process.platform === 'win32'

/** How long a child has between SIGTERM and SIGKILL. */
const GRACE_MS = 2_000
/** The same, when tickover is waiting to exit. */
const LAST_GRACE_MS = 500

/** False where nothing is left of the group. */
function signalGroup({ pid }: ChildProcess, signal: NodeJS.Signals | 0): boolean {
  if (pid === undefined) return false
  if (isWindows) {
    if (signal !== 0) spawn('taskkill', ['/pid', String(pid), '/t', '/f'], { stdio: 'ignore' }).on('error', () => {})
    return false
  }
  try {
    return process.kill(-pid, signal)
  } catch {
    return false
  }
}

function launch({ argv, cwd, env }: ProcessRequest): ChildProcess {
  const [program = '', ...args] = argv
  // A group of its own, so that what it starts can be ended with it.
  if (!isWindows) return spawn(program, args, { cwd, env, detached: true })
  const merged = ignoringCase(env)
  return crossSpawn(programFor(argv, cwd, merged), args, { cwd, env: { ...merged }, windowsHide: true })
}

/** Something that left the group may still hold the pipes open. */
function dropPipes(child: ChildProcess): void {
  for (const pipe of child.stdio) pipe?.destroy()
}

export class RealProcesses implements Processes {
  readonly #children = new Set<ChildProcess>()
  /** Those that were sent SIGTERM, each with the timer of its SIGKILL. */
  readonly #ending = new Map<ChildProcess, NodeJS.Timeout>()

  readonly killAll = (): void => {
    for (const child of new Set([...this.#children, ...this.#ending.keys()])) this.#force(child)
  }

  /** Ends every child, after a moment for it to clean up. */
  async close(): Promise<void> {
    if (this.#children.size > 0) {
      const closed = [...this.#children].map(child => new Promise(resolve => child.once('close', resolve)))
      for (const child of this.#children) this.#terminate(child)
      const timer = setTimeout(this.killAll, LAST_GRACE_MS)
      await Promise.all(closed)
      clearTimeout(timer)
    }
    this.killAll()
  }

  start(asked: ProcessRequest, asker: ShellListener): RunningProcess {
    const [request, listener] = asker.folder ? reportingFolder(asked, asker) : [asked, asker]
    const { argv, cwd, input } = request
    let child: ChildProcess
    try {
      child = launch(request)
    } catch (error) {
      listener.error(error as Error)
      return { kill() {}, signal() {}, write() {}, endInput() {}, setPaused() {} }
    }
    this.#children.add(child)
    this.#watchExit()
    const isFirstEnd = (): boolean => {
      const wasRunning = this.#children.delete(child)
      if (this.#ending.has(child) && !signalGroup(child, 0)) this.#forget(child)
      this.#watchExit()
      return wasRunning
    }

    child.on('error', (error: NodeJS.ErrnoException) => {
      const hint = error.code === 'ENOENT' ? `ENOENT: no program "${argv[0]}", or no folder ${cwd}` : error.message
      if (isFirstEnd()) listener.error(new Error(hint))
    })
    child.on('close', (code, signal) => isFirstEnd() && listener.exit(code, signal))
    const streams = (['stdout', 'stderr'] as const).map(name =>
      listener.bytes
        ? child[name]?.on('data', (bytes: Buffer) => listener.bytes?.(name, bytes))
        : child[name]?.setEncoding('utf8').on('data', (text: string) => listener.output(name, text)),
    )
    // A program need not read its input.
    const stdin = child.stdin?.on('error', () => {})
    if (request.keepsInputOpen) stdin?.write(input)
    else stdin?.end(input)

    return {
      pid: child.pid,
      kill: () => void (this.#children.has(child) && this.#terminate(child)),
      signal: (name, to) => void (to === 'group' ? signalGroup(child, name) : child.kill(name)),
      write: bytes =>
        new Promise((resolve, reject) => stdin?.write(bytes, error => (error ? reject(error) : resolve()))),
      endInput: () => void stdin?.end(),
      setPaused(isPaused) {
        for (const stream of streams) isPaused ? stream?.pause() : stream?.resume()
      },
    }
  }

  #terminate(child: ChildProcess): void {
    if (this.#ending.has(child)) return
    this.#ending.set(child, setTimeout(() => this.#force(child), GRACE_MS).unref())
    signalGroup(child, 'SIGTERM')
    // Its pipes stay open while it cleans up, since a write to a closed one would end it.
    for (const pipe of [child.stdout, child.stderr]) pipe?.removeAllListeners('data').resume()
    if (child.exitCode === null && child.signalCode === null) child.once('exit', () => dropPipes(child))
    else dropPipes(child)
  }

  #force(child: ChildProcess): void {
    signalGroup(child, 'SIGKILL')
    dropPipes(child)
    this.#forget(child)
  }

  #forget(child: ChildProcess): void {
    clearTimeout(this.#ending.get(child))
    this.#ending.delete(child)
    this.#watchExit()
  }

  #watchExit(): void {
    process.off('exit', this.killAll)
    if (this.#children.size + this.#ending.size > 0) process.on('exit', this.killAll)
  }
}
