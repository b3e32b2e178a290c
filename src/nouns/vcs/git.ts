import path from 'node:path'
import type { Call } from '../../kernel/chain/call.ts'
import { dispatchCall } from '../../kernel/chain/call-path.ts'
import { NOWHERE } from '../../kernel/chain/sink.ts'
import type { Kernel } from '../../kernel/kernel.ts'
import { SyncPromise } from '../../kernel/loop/sync-promise.ts'
import type { World } from '../../worlds/world.ts'
import { environmentFor } from '../git.ts'

const TIMEOUT_MS = 120_000
const MAX_OUTPUT = 64 * 2 ** 20
const NO_OUTPUT = { exitCode: 0, stdout: '', stderr: '', isStdoutTruncated: false, isStderrTruncated: false }

/** Git in one folder, for one call. A mod's call learns nothing that other mods' guards would keep from it. */
export class Git {
  #switches: string[] | undefined

  constructor(
    private readonly kernel: Kernel,
    private readonly world: World,
    private readonly call: Call,
    readonly folder: string,
  ) {}

  in(folder: string): Git {
    return new Git(this.kernel, this.world, this.call, folder)
  }

  /** Gives its output, or rejects with its complaint. */
  async run(...words: string[]): Promise<string> {
    const argv = ['git', ...words]
    let hasPassed = !this.#isGuarded('process.run')
    if (!hasPassed) {
      await this.#ask('process.run', { argv, init: { cwd: this.folder } }, passed => {
        hasPassed = JSON.stringify(passed.argv) === JSON.stringify(argv)
        return NO_OUTPUT
      })
    }
    if (!hasPassed) throw new Error(`a hook changed or answered git ${words[0]}`)
    this.#switches ??= await this.#filtersOff()
    return await this.#start([...this.#switches, ...words])
  }

  /** The commit that a name stands for, if any. */
  async commit(name: string): Promise<string | undefined> {
    const found = await this.run('rev-parse', '--verify', '--quiet', '--end-of-options', `${name}^{commit}`).catch(
      () => '',
    )
    return found.trim() || undefined
  }

  /** Whether the caller would find a file through `$.fs.list`. */
  async isVisible(file: string): Promise<boolean> {
    if (!this.#isGuarded('fs.list')) return true
    const whole = path.resolve(this.folder, file)
    const [parent, name] = [path.dirname(whole), path.basename(whole)]
    const isLeaf = !path.isAbsolute(file) && !file.endsWith('/')
    const entry = { name, kind: isLeaf ? 'file' : 'dir', size: 0, mtimeMs: 0, isLink: false }
    try {
      const listed = (await this.#ask('fs.list', { path: parent }, () => [entry])) as { name: string }[]
      if (!listed.some(other => other.name === name)) return false
    } catch {
      return false
    }
    const above = path.relative(this.folder, parent)
    return path.isAbsolute(file) || above === '' || (await this.isVisible(`${above}/`))
  }

  #isGuarded(method: string): boolean {
    return this.call.caller !== undefined && this.kernel.isHooked(method)
  }

  #ask(method: string, e: object, core: (passed: { argv?: unknown }) => unknown): SyncPromise<unknown> {
    const inner = this.call.derive({ method })
    this.call.onCancel(() => inner.cancel())
    return dispatchCall(this.kernel, inner, e, NOWHERE, core)
  }

  /** Reading a file can start a filter. The person's own, such as Git LFS, stay on; the repository's do not. */
  async #filtersOff(): Promise<string[]> {
    const listed = await this.#start(['config', '--list', '--show-scope', '--name-only'])
    const keys = [...listed.matchAll(/^(?:local|worktree)\t(filter\.[^\n]+\.(?:clean|smudge|process|required))$/gm)]
    return keys.flatMap(([, key = '']) => {
      if (key.includes('=')) throw new Error(`the repository's ${key} cannot be switched off`)
      return ['-c', `${key}=`]
    })
  }

  #start(words: readonly string[]): SyncPromise<string> {
    const argv = ['git', ...words]
    // Inside one of Git's own hooks these name another repository.
    const { GIT_DIR, GIT_WORK_TREE, GIT_INDEX_FILE, GIT_COMMON_DIR, ...inherited } = this.world.env
    const env = environmentFor(argv, inherited, { GIT_OPTIONAL_LOCKS: '0' })
    const done = new SyncPromise<string>()
    const printed = { stdout: '', stderr: '' }
    const stop = (why: string): void => {
      done.reject(new Error(why))
      child.kill()
    }
    const child = this.world.processes.start(
      { argv, cwd: this.folder, env, input: '' },
      {
        output(stream, text) {
          if (printed[stream].length > MAX_OUTPUT) stop('git printed too much')
          else printed[stream] += text
        },
        exit: code =>
          code === 0 ? done.resolve(printed.stdout) : done.reject(new Error(printed.stderr.trim() || 'git failed')),
        error: error => done.reject(new Error(`git failed to start: ${error.message}`)),
      },
    )
    const cancelTimeout = this.kernel.budgets.deadline(TIMEOUT_MS, () => stop(`git took over ${TIMEOUT_MS}ms`))
    done.listen(cancelTimeout, cancelTimeout)
    this.call.onCancel(() => stop('its caller stopped waiting'))
    return done
  }
}
