// What the engine does otherwise under `--inspect`.
import vm from 'node:vm'
import { elapsedMs } from './stand-ins.ts'

/** Nothing tells a process that it was paused. So it looks at the time this often, and takes a longer gap for a pause. */
const LOOK_EVERY_MS = 20
const SHORTEST_PAUSE_MS = 100

const FIRST_PAUSE = '// None of your code has run yet. Set breakpoints, and then resume.\ndebugger'

class Debugging {
  isOn = false
  /** Set until the pause that `--inspect-brk` asks for. It keeps scripts alive, for the debugger to list. */
  #early: unknown[] | undefined
  #lookedAt = 0
  #pausedMs = 0

  start({ pausesFirst }: { pausesFirst: boolean }): void {
    this.isOn = true
    this.#early = pausesFirst ? [] : undefined
    this.#lookedAt = elapsedMs()
    setInterval(() => this.pausedMs(), LOOK_EVERY_MS).unref()
  }

  /** How long the process has stood still so far. */
  pausedMs(): number {
    if (!this.isOn) return 0
    const gap = Math.floor(elapsedMs() - this.#lookedAt)
    this.#lookedAt += gap
    if (gap >= SHORTEST_PAUSE_MS) this.#pausedMs += gap
    return this.#pausedMs
  }

  /** Lets the person open a module at the first pause, though no realm has loaded it yet. */
  show(filename: string, code: string): void {
    try {
      this.#early?.push(vm.compileFunction(code, [], { filename }))
    } catch {
      // The realm that loads it says what is wrong.
    }
  }

  /** Called before modules run. */
  pauseFirst(): void {
    if (this.#early) vm.runInThisContext(FIRST_PAUSE, { filename: 'tickover-start' })
    this.#early = undefined
  }
}

export const debugging = new Debugging()
