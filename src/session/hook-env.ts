import path from 'node:path'
import type { RenderSurface } from 'claude-code'
import type { World } from '../worlds/world.ts'

export interface HookEnvHost {
  readonly world: World
  readonly id: string
  readonly cwd: string
  readonly surface: RenderSurface | null
}

/** The variables of a command hook, which `$.process.hookEnv` gives too. It makes the plugin's data folder. */
export async function hookEnv(
  { world, id, cwd, surface }: HookEnvHost,
  plugin?: { readonly name: string; readonly root: string },
): Promise<Record<string, string>> {
  const ofSession = {
    CLAUDECODE: '1',
    CLAUDE_CODE_SESSION_ID: id,
    CLAUDE_CODE_CHILD_SESSION: '1',
    CLAUDE_CODE_SESSION_ATTENDED: surface ? '1' : '0',
    CLAUDE_PID: String(world.machine.pid),
    CLAUDE_PROJECT_DIR: cwd,
  }
  if (!plugin) return ofSession
  // Escaped, so that no two names share a folder and `..` stays inside.
  const data = path.join(world.machine.dataFolder, encodeURIComponent(plugin.name).replaceAll('.', '%2E'))
  await world.files.makeFolder?.(data)
  return { ...ofSession, CLAUDE_PLUGIN_ROOT: plugin.root, CLAUDE_PLUGIN_DATA: data }
}
