import path from 'node:path'
import type { RenderSurface, SessionInfo, SettingsReadArgs } from 'claude-code'
import type { Agent } from '../agent/agent.ts'
import type { Handlers, Methods } from '../kernel/events.ts'
import type { Kernel } from '../kernel/kernel.ts'
import { exists } from '../nouns/fs.ts'
import type { Settings, SettingsSource } from '../plugin/settings.ts'
import type { Screen } from '../ui/screen.ts'
import type { World } from '../worlds/world.ts'
import { hookEnv } from './hook-env.ts'
import { redact } from './redact.ts'

/** The Claude Code whose behaviour tickover follows. Mods compare this to choose what they use. */
export const REFERENCE_VERSION = '2.1.358'
const REFERENCE_BUILT_AT = '2026-12-24T01:13:09Z'

export interface Facts {
  readonly kernel: Kernel
  readonly world: World
  readonly screen: Screen
  readonly id: string
  readonly cwd: string
  readonly folder: { readonly path: string }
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

/** The getters of `$.session`, `$.settings.read` and `$.process.hookEnv`. */
export function factHandlers(session: Facts) {
  const { world, cwd, surface } = session
  return {
    'prompt.suggest': ({ text }) => ({ isShown: !session.agent.isWorking && session.screen.composer.suggest(text) }),
    'session.id': () => session.id,
    'session.cwd': () => session.folder.path,
    'session.root': () => cwd,
    'session.surface': () => surface,
    'session.surfaces': () => (surface ? [surface] : []),
    'session.redact': ({ text }) => redact(session.kernel.trace.secrets, text),
    // No mod is lent the person's key.
    'session.authorize': () => null,
    'session.identity': () => ({ deny: 'only a mod that managed settings enable may ask who is signed in' }),
    'process.hookEnv': (_, { mod }) => hookEnv(session, mod.slot.plugin),
    'session.version': () => ({ version: REFERENCE_VERSION, base: REFERENCE_VERSION, builtAt: REFERENCE_BUILT_AT }),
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
