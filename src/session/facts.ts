import path from 'node:path'
import type { RenderSurface, SessionInfo, SessionRepo, SettingsReadArgs } from 'claude-code'
import type { Agent } from '../agent/agent.ts'
import { LIMITS } from '../base/limits.ts'
import type { Handlers, Methods } from '../kernel/events.ts'
import { attempt } from '../kernel/loop/sync-promise.ts'
import { exists } from '../nouns/fs.ts'
import { foldersDownTo } from '../nouns/fs-ancestors.ts'
import type { Settings, SettingsSource } from '../plugin/settings.ts'
import type { Files, World } from '../worlds/world.ts'

/** The Claude Code whose behaviour tickover follows. Mods compare this to choose what they use. */
const REFERENCE_VERSION = '2.1.358'

export interface Facts {
  readonly world: World
  readonly id: string
  readonly cwd: string
  readonly surface: RenderSurface | null
  readonly settings: Settings
  readonly agent: Agent
  transcriptPath(): string
}

const PLATFORMS: Partial<Record<NodeJS.Platform, SessionInfo['platform']>> = {
  darwin: 'macos',
  win32: 'windows',
  linux: 'linux',
}

async function findRepo(files: Files, cwd: string): Promise<SessionRepo | null> {
  for (const root of foldersDownTo(cwd).reverse()) {
    if (!(await exists(files, path.join(root, '.git')))) continue
    const config = await attempt(() => files.read(path.join(root, '.git', 'config'), 0, LIMITS.bytes)).map(
      bytes => new TextDecoder().decode(bytes),
      () => '',
    )
    const url = /^\[remote "origin"\][^[]*?^\s*url\s*=\s*(\S+)/m.exec(config)?.[1]
    // A remote's address can hold a token.
    const remote = url?.replace(/(?<=^https?:\/\/)[^/@]*@/, '') ?? null
    return { root, remote, internal: false, name: null }
  }
  return null
}

async function onPath({ files, env }: World, programs: readonly string[]): Promise<string[]> {
  const folders = (env.PATH ?? env.Path ?? '').split(path.delimiter).filter(Boolean)
  const suffixes = ['', ...(env.PATHEXT?.split(';') ?? [])]
  const found = []
  for (const program of programs) {
    const places = folders.flatMap(folder => suffixes.map(suffix => path.resolve(folder, program + suffix)))
    if ((await Promise.all(places.map(place => exists(files, place)))).includes(true)) found.push(program)
  }
  return found
}

export const SETTINGS_METHODS: Methods = {
  'settings.read': {
    prepare: ({ key: _, ...args }: SettingsReadArgs & { key?: string }) => ({ layers: [], ...args }),
    finish: (settings, { key }: SettingsReadArgs & { key?: string }) =>
      key === undefined ? settings : settings?.[key],
  },
}

/** The getters of `$.session`, and `$.settings.read`. */
export function factHandlers(session: Facts) {
  const { world, cwd, surface } = session
  return {
    // The prompt box has no place for a suggestion.
    'prompt.suggest': () => ({ isShown: false }),
    'session.id': () => session.id,
    'session.cwd': () => cwd,
    'session.root': () => cwd,
    'session.surface': () => surface,
    'session.surfaces': () => (surface ? [surface] : []),
    'session.repo': () => findRepo(world.files, cwd),
    'session.version': () => ({ version: REFERENCE_VERSION, base: REFERENCE_VERSION }),
    'session.info': () => ({
      transcriptPath: session.transcriptPath(),
      ...(session.agent.promptId && { promptId: session.agent.promptId }),
      state: session.agent.context.activity.state,
      platform: PLATFORMS[world.machine.platform] ?? 'unknown',
      ...{ isHosted: false, isScreenReader: false, isWorkspaceRemote: false },
    }),
    'session.machine': async () => ({
      ...world.machine.uname(),
      packageManagers: await onPath(world, ['npm', 'yarn', 'pnpm']),
      runtimes: await onPath(world, ['bun', 'deno', 'node']),
    }),
    'settings.read': ({ source }) =>
      source ? (session.settings.bySource[source as SettingsSource] ?? {}) : session.settings.merged,
  } satisfies Handlers
}
