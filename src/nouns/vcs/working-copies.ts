import path from 'node:path'
import type { EventOf, ResultOf, VcsListedCopy, VcsWorkingCopy } from 'claude-code'
import { messageOf } from '../../base/errors.ts'
import type { Call } from '../../kernel/chain/call.ts'
import type { Kernel } from '../../kernel/kernel.ts'
import type { World } from '../../worlds/world.ts'
import { exists } from '../fs.ts'
import { diffOf, statusOf } from './changes.ts'
import { detectGit } from './detect.ts'
import { Git } from './git.ts'

interface Worktree {
  /** The mod that asked for it. Unset for the engine's. */
  readonly owner: string | undefined
  readonly mainRoot: string
  readonly branch: string
  readonly revision: string | undefined
}

const NAME_PART = /^(?!\.+$)[\w.][\w.-]*$/
const SHOWN_BRANCH = /^[\w./@#:+-]{1,100}$/
const ELSEWHERE = "not a folder of this session's Git repository"

/** Git's answers to `vcs.*`. It removes only the worktrees that it made. */
export class WorkingCopies {
  readonly #made = new Map<string, Worktree>()

  constructor(
    private readonly kernel: Kernel,
    private readonly world: World,
    private readonly cwd: string,
  ) {}

  async diff(e: EventOf['vcs.diff'], call: Call): Promise<ResultOf['vcs.diff']> {
    const copy = e.vcs === 'git' ? await detectGit(this.world.files, e.path) : null
    if (!copy) return { unknown: null }
    if (copy.branch && !copy.revision) return { unknown: 'no commits yet' }
    return await diffOf(this.#git(call, copy.root), e, copy.defaultBranch).catch(unknown)
  }

  async status(e: EventOf['vcs.status'], call: Call): Promise<ResultOf['vcs.status']> {
    const copy = (e.vcs ?? 'git') === 'git' ? await this.#ownCopy(e.path) : undefined
    if (!copy) return { unknown: ELSEWHERE }
    return await statusOf(this.#git(call, copy.root), this.#made.get(copy.root)?.revision ?? e.since).catch(unknown)
  }

  async list(e: EventOf['vcs.list'], call: Call): Promise<ResultOf['vcs.list']> {
    const copy = await this.#ownCopy(e.path)
    if (!copy) return []
    const git = this.#git(call, copy.root)
    const copies: VcsListedCopy[] = []
    for (const record of (await git.run('worktree', 'list', '--porcelain').catch(() => '')).split('\n\n')) {
      const folder = /^worktree ([^<>\p{C}]+)$/mu.exec(record)?.[1]
      if (!folder || /^(bare|prunable)\b/m.test(record) || !(await git.isVisible(folder))) continue
      const branch = /^branch refs\/heads\/(.+)/m.exec(record)?.[1] ?? ''
      copies.push({ path: path.resolve(folder), vcs: 'git', ...(SHOWN_BRANCH.test(branch) && { branch }) })
    }
    return copies
  }

  async isolate({ name, from, base }: EventOf['vcs.isolate'], call: Call): Promise<ResultOf['vcs.isolate']> {
    const owner = call.caller?.name
    if (!name.split('/').every(part => NAME_PART.test(part)) || (owner && /^agent-a?[0-9a-f]{7,}$/.test(name))) {
      return { deny: `"${name}" cannot name a worktree` }
    }
    const copy = await this.#ownCopy(from)
    if (!copy) return { deny: `${from} is ${ELSEWHERE}` }
    const mainRoot = copy.mainRoot ?? copy.root
    const flat = name.replaceAll('/', '+')
    const folder = path.join(mainRoot, '.claude', 'worktrees', flat)
    const answer = ({ branch, revision }: Worktree) => ({ path: folder, vcs: 'git', branch, revision })
    if (await exists(this.world.files, folder)) {
      const made = this.#made.get(folder)
      return made && made.owner === owner ? answer(made) : { deny: `the name "${name}" is taken` }
    }
    try {
      await this.#refuseLinks(mainRoot, folder)
      const git = this.#git(call, copy.root)
      const mainLine = base === 'fresh' && copy.defaultBranch && `refs/remotes/origin/${copy.defaultBranch}`
      const revision = (mainLine && (await git.commit(mainLine))) || (copy.revision ?? (await git.commit('HEAD')))
      const made = { owner, mainRoot, branch: `worktree-${flat}`, revision }
      await git.run('worktree', 'add', '--quiet', '--no-track', '-b', made.branch, folder, revision ?? 'HEAD')
      // A virtual world's Git does nothing.
      await this.world.files.makeFolder?.(folder)
      this.#made.set(folder, made)
      return answer(made)
    } catch (error) {
      return { deny: messageOf(error) }
    }
  }

  async release(e: EventOf['vcs.release'], call: Call): Promise<ResultOf['vcs.release']> {
    const folder = path.resolve(e.path)
    const made = this.#made.get(folder)
    if (!made || made.owner !== call.caller?.name) return { kept: 'the caller did not have this worktree made' }
    const git = this.#git(call, made.mainRoot)
    try {
      if (!e.isDiscard) {
        const { changes, unpublished, unknown } = await statusOf(git.in(folder), made.revision)
        // The branch can hold commits although another is checked out.
        const hasMoved = ((await git.commit(`refs/heads/${made.branch}`)) ?? made.revision) !== made.revision
        if (unknown !== undefined) return { kept: unknown }
        if (changes.length > 0 || unpublished > 0 || hasMoved) return { kept: 'it holds work' }
      }
      await git.run('worktree', 'remove', ...(e.isDiscard ? ['--force'] : []), folder)
    } catch (error) {
      return { kept: messageOf(error) }
    }
    this.#made.delete(folder)
    return await git.run('branch', '-D', made.branch).then(
      () => ({ isReleased: true }),
      () => ({ isReleased: true, note: `the branch ${made.branch} was not deleted` }),
    )
  }

  #git(call: Call, folder: string): Git {
    return new Git(this.kernel, this.world, call, folder)
  }

  /** The copy that holds a folder, if it is of the session's repository. */
  async #ownCopy(folder: string): Promise<VcsWorkingCopy | undefined> {
    const { files } = this.world
    if (!(await exists(files, folder))) return undefined
    const [copy, own] = [await detectGit(files, folder), await detectGit(files, this.cwd)]
    if (!copy?.mainRoot || !own?.mainRoot) return undefined
    return (await files.realPath(copy.mainRoot)) === (await files.realPath(own.mainRoot)) ? copy : undefined
  }

  /** A repository could otherwise have its files checked out anywhere. */
  async #refuseLinks(root: string, folder: string): Promise<void> {
    const { files } = this.world
    for (let above = path.dirname(folder); above !== root; above = path.dirname(above)) {
      if ((await exists(files, above)) && (await files.stat(above)).isLink) throw new Error(`${above} is a link`)
    }
  }
}

const unknown = (error: unknown): { unknown: string } => ({ unknown: messageOf(error) })
