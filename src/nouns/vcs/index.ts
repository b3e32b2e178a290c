import path from 'node:path'
import type { SessionRepo, VcsDetectResult } from 'claude-code'
import type { Call } from '../../kernel/chain/call.ts'
import { dispatchCall } from '../../kernel/chain/call-path.ts'
import { NOWHERE } from '../../kernel/chain/sink.ts'
import type { Handlers, Methods } from '../../kernel/events.ts'
import type { Kernel } from '../../kernel/kernel.ts'
import { attempt } from '../../kernel/loop/sync-promise.ts'
import type { Mod } from '../../kernel/mods/mod.ts'
import type { World } from '../../worlds/world.ts'
import type { WorkingCopies } from './working-copies.ts'

/** Hooks hear absolute paths, in a test too. `baseOf` gives the folder that a mod's relative paths start from. */
export function vcsMethods(baseOf: (mod: Mod) => string) {
  const prepare = <E extends { path: string }>(e: E, { mod }: Call): E => ({
    ...e,
    path: path.resolve(baseOf(mod), e.path),
  })
  return { 'vcs.detect': { prepare }, 'vcs.diff': { prepare }, 'vcs.list': { prepare } } satisfies Methods
}

/** `$.vcs`, and `$.session.repo`, which reads `vcs.detect`. What runs Git loads at the first call. */
export function vcsOwner(kernel: Kernel, world: World, folder: { readonly path: string }, isAttended: boolean) {
  const methods = vcsMethods(() => folder.path)
  const cwd = folder.path
  let loaded: PromiseLike<WorkingCopies> | undefined
  const git = async (): Promise<WorkingCopies> => {
    loaded ??= kernel.scheduler
      .track(import('./working-copies.ts'))
      .then(({ WorkingCopies }) => new WorkingCopies(kernel, world, cwd))
    return await loaded
  }
  const detection = () => kernel.scheduler.track(import('./detect.ts'))
  const folderOf = (file: string) =>
    attempt(() => world.files.stat(file)).map(
      ({ kind }) => (kind === 'dir' ? file : path.dirname(file)),
      () => file,
    )

  async function repo(_: unknown, call: Call): Promise<SessionRepo | null> {
    const inner = call.derive({ method: 'vcs.detect' })
    call.onCancel(() => inner.cancel())
    const copy = (await dispatchCall(kernel, inner, { path: folder.path }, NOWHERE)) as VcsDetectResult
    const { withoutCredentials } = await detection()
    const remote = copy?.remote ? withoutCredentials(copy.remote) : null
    return copy && { root: copy.mainRoot ?? copy.root, remote, internal: false, name: null }
  }

  return {
    methods: {
      ...methods,
      'vcs.detect': {
        ...methods['vcs.detect'],
        send: async (e, _, proceed) => await proceed({ ...e, path: await folderOf(e.path) }),
      },
    } satisfies Methods,
    handlers: {
      'session.repo': repo,
      'vcs.detect': async e => await (await detection()).detectGit(world.files, e.path),
      'vcs.diff': async (e, call) => await (await git()).diff(e, call),
      'vcs.isolate': async (e, call) => await (await git()).isolate(e, call),
      // As in Claude Code, a headless session lists none.
      'vcs.list': async (e, call) => (isAttended ? await (await git()).list(e, call) : []),
      'vcs.release': async (e, call) => await (await git()).release(e, call),
      'vcs.status': async (e, call) => await (await git()).status(e, call),
    } satisfies Handlers,
  }
}
