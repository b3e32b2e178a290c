import { spawn } from 'node:child_process'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'

const TIMEOUT_MS = 60_000
const POLL_MS = 25

const running = new Set()
process.on('exit', () => {
  for (const child of running) child.kill()
})

/** One run of the CLI, in a process group of its own so that whatever it started ends with it. */
class Child {
  stdout = ''
  stderr = ''
  /** The exit status, or the signal's name; undefined while it runs. */
  exit

  constructor([program, ...args], options) {
    this.process = spawn(program, args, { ...options, detached: true })
    this.process.stdout.setEncoding('utf8').on('data', text => (this.stdout += text))
    this.process.stderr.setEncoding('utf8').on('data', text => (this.stderr += text))
    this.process.stdin.on('error', () => {})
    this.process.on('error', error => (this.stderr += error.message))
    this.done = new Promise(resolve => {
      this.process.on('close', (code, signal) => {
        this.exit = code ?? signal
        resolve(this.exit)
      })
    })
    running.add(this)
  }

  kill() {
    running.delete(this)
    try {
      if (this.process.pid) process.kill(-this.process.pid, 'SIGKILL')
    } catch {
      // The whole group has already exited.
    }
  }
}

/** A temporary copy of one case, with a fresh home and an empty working folder. */
export class Sandbox {
  /** What was observed, line by line, for --show. */
  trace = []
  /** What the case is busy with, for the message of a timeout. */
  doing = 'running'
  #children = []
  #cleanups = []
  #isDisposed = false

  constructor(caseDir, cli) {
    this.cli = cli
    this.source = caseDir
    this.root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'case-')))
    this.caseDir = path.join(this.root, 'case', path.basename(caseDir))
    fs.cpSync(caseDir, this.caseDir, { recursive: true, verbatimSymlinks: true })
    for (const name of ['home', 'tmp', 'work']) fs.mkdirSync(path.join(this.root, name))
    this.work = path.join(this.root, 'work')
    // Built from nothing, so that no case can read a real key or reach a real model.
    this.env = {
      PATH: process.env.PATH,
      LANG: 'C.UTF-8',
      HOME: path.join(this.root, 'home'),
      TMPDIR: path.join(this.root, 'tmp'),
      ANTHROPIC_API_KEY: 'placeholder',
      ANTHROPIC_BASE_URL: 'http://127.0.0.1:9',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    }
  }

  /** A mod from outside the case, such as one that the project ships, is copied in too. */
  folderOf(mod) {
    const copy = path.join(this.caseDir, mod.startsWith('..') ? path.basename(mod) : mod)
    if (mod.startsWith('..')) fs.cpSync(path.join(this.source, mod), copy, { recursive: true })
    return copy
  }

  start(args) {
    if (this.#isDisposed) throw new Error('the case is over')
    const child = new Child([...this.cli, ...args], { cwd: this.work, env: this.env })
    this.#children.push(child)
    return child
  }

  /** Runs the CLI to its end with nothing on standard input. */
  async run(args) {
    const child = this.start(args)
    child.process.stdin.end()
    await child.done
    this.trace.push(`exit ${child.exit}`, `stdout ${child.stdout.trim()}`, `stderr ${child.stderr.trim()}`)
    return child
  }

  /** Calls `check` until it stops throwing; after `ms` its last error stands. */
  async eventually(ms, check) {
    const deadline = Date.now() + ms
    for (;;) {
      try {
        return await check()
      } catch (error) {
        if (error.isFinal || this.#isDisposed || Date.now() > deadline) throw error
      }
      await sleep(POLL_MS)
    }
  }

  async within(ms = TIMEOUT_MS, task) {
    const late = new Promise((_, reject) => {
      const timer = setTimeout(() => reject(new Error(`timed out after ${ms} ms (${this.doing})`)), ms)
      this.onDispose(() => clearTimeout(timer))
    })
    await Promise.race([task(), late])
  }

  onDispose(cleanup) {
    this.#cleanups.push(cleanup)
  }

  async dispose() {
    this.#isDisposed = true
    for (const child of this.#children) child.kill()
    for (const cleanup of this.#cleanups) cleanup()
    await fs.promises.rm(this.root, { recursive: true, force: true, maxRetries: 5 })
  }
}
