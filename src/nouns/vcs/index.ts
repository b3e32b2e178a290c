import path from 'node:path'
import type { SessionRepo, VcsDetectResult } from 'claude-code'
import type { Call } from '../../kernel/chain/call.ts'
import { dispatchCall } from '../../kernel/chain/call-path.ts'
import { NOWHERE } from '../../kernel/chain/sink.ts'
import type { Handlers, Methods } from '../../kernel/events.ts'
import type { Kernel } from '../../kernel/kernel.ts'
import { attempt } from '../../kernel/loop/sync-promise.ts'
import type { World } from '../../worlds/world.ts'
import { detectGit, withoutCredentials } from './detect.ts'
import type { WorkingCopies } from './working-copies.ts'

/** `$.vcs`, and `$.session.repo`, which reads `vcs.detect`. What runs Git loads at the first call. */
export function vcsOwner(kernel: Kernel, world: World, cwd: string) {
  let loaded: PromiseLike<WorkingCopies> | undefined
  const git = async (): Promise<WorkingCopies> => {
    loaded ??= kernel.scheduler
      .track(import('./working-copies.ts'))
      .then(({ WorkingCopies }) => new WorkingCopies(kernel, world, cwd))
    return await loaded
  }
  const resolved = <E extends { path: string }>(e: E): E => ({ ...e, path: path.resolve(cwd, e.path) })
  const folderOf = (file: string) =>
    attempt(() => world.files.stat(file)).map(
      ({ kind }) => (kind === 'dir' ? file : path.dirname(file)),
      () => file,
    )

  async function repo(_: unknown, call: Call): Promise<SessionRepo | null> {
    const inner = call.derive({ method: 'vcs.detect' })
    call.onCancel(() => inner.cancel())
    const copy = (await dispatchCall(kernel, inner, { path: cwd }, NOWHERE)) as VcsDetectResult
    const remote = copy?.remote ? withoutCredentials(copy.remote) : null
    return copy && { root: copy.mainRoot ?? copy.root, remote, internal: false, name: null }
  }

  return {
    methods: {
      'vcs.detect': {
        prepare: resolved,
        send: async (e, _, proceed) => await proceed({ ...e, path: await folderOf(e.path) }),
      },
      'vcs.diff': { prepare: resolved },
      'vcs.list': { prepare: resolved },
    } satisfies Methods,
    handlers: {
      'session.repo': repo,
      'vcs.detect': e => detectGit(world.files, e.path),
      'vcs.diff': async (e, call) => await (await git()).diff(e, call),
      'vcs.isolate': async (e, call) => await (await git()).isolate(e, call),
      'vcs.list': async (e, call) => await (await git()).list(e, call),
      'vcs.release': async (e, call) => await (await git()).release(e, call),
      'vcs.status': async (e, call) => await (await git()).status(e, call),
    } satisfies Handlers,
  }
}
