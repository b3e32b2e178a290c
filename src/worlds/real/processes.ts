import { type ChildProcess, spawn } from 'node:child_process'
import type { Processes, ProcessListener, ProcessRequest, RunningProcess } from '../world.ts'

const isWindows = process.platform === 'win32'

function killTree(child: ChildProcess): void {
  if (child.pid === undefined) return
  try {
    if (isWindows) spawn('taskkill', ['/pid', String(child.pid), '/t', '/f'], { stdio: 'ignore' }).on('error', () => {})
    else process.kill(-child.pid, 'SIGKILL')
  } catch {
    // It has ended by itself.
  }
  // Something that left the group may still hold the pipes open.
  child.stdout?.destroy()
  child.stderr?.destroy()
}

export class RealProcesses implements Processes {
  readonly #children = new Set<ChildProcess>()

  readonly killAll = (): void => {
    for (const child of this.#children) killTree(child)
  }

  start({ argv: [program = '', ...args], cwd, env, input }: ProcessRequest, listener: ProcessListener): RunningProcess {
    let child: ChildProcess
    try {
      // A group of its own, so that what it starts can be ended with it.
      child = spawn(program, args, { cwd, env, detached: !isWindows, windowsHide: true })
    } catch (error) {
      listener.error(error as Error)
      return { kill() {}, setPaused() {} }
    }
    if (this.#children.size === 0) process.on('exit', this.killAll)
    this.#children.add(child)
    const isFirstEnd = (): boolean => {
      const wasRunning = this.#children.delete(child)
      if (this.#children.size === 0) process.off('exit', this.killAll)
      return wasRunning
    }

    child.on('error', (error: NodeJS.ErrnoException) => {
      const hint = error.code === 'ENOENT' ? `ENOENT: no program "${program}", or no folder ${cwd}` : error.message
      if (isFirstEnd()) listener.error(new Error(hint))
    })
    child.on('close', (code, signal) => isFirstEnd() && listener.exit(code, signal))
    const streams = (['stdout', 'stderr'] as const).map(name =>
      child[name]?.setEncoding('utf8').on('data', (text: string) => listener.output(name, text)),
    )
    // A program need not read its input.
    child.stdin?.on('error', () => {}).end(input)

    return {
      kill: () => void (this.#children.has(child) && killTree(child)),
      setPaused(isPaused) {
        for (const stream of streams) isPaused ? stream?.pause() : stream?.resume()
      },
    }
  }
}
