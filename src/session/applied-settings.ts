import { PERMISSION_MODES, type PermissionMode } from '../agent/options.ts'
import type { Kernel } from '../kernel/kernel.ts'
import { layersOf, type Settings } from '../plugin/settings.ts'
import { defaultModeOf, describeLeftOut, environmentOf } from '../plugin/trust.ts'
import type { World } from '../worlds/world.ts'
import { noticeOnce } from './notice-once.ts'

export const permissionModeOf = (settings: Settings): PermissionMode | undefined =>
  PERMISSION_MODES.find(mode => mode === defaultModeOf(settings))

/** Puts the settings' `env` in force, and tells the person once of what does not apply. */
export class AppliedSettings {
  readonly #tell: (text: string) => void
  /** What each variable held before the settings set it. */
  #replaced: World['env'] = {}

  constructor(private readonly host: { readonly kernel: Kernel; readonly world: World; readonly settings: Settings }) {
    this.#tell = noticeOnce(host)
  }

  /** Before anything reads a variable, and whenever the settings have been read again. */
  setEnv(): void {
    const { world, settings } = this.host
    for (const [name, value] of Object.entries(this.#replaced)) {
      if (value === undefined) delete world.env[name]
      else world.env[name] = value
    }
    const env = environmentOf(settings)
    this.#replaced = Object.fromEntries(Object.keys(env).map(name => [name, world.env[name]]))
    Object.assign(world.env, env)
  }

  tellLeftOut(): void {
    const { settings } = this.host
    const leftOut = describeLeftOut(settings)
    if (leftOut !== undefined) this.#tell(leftOut)
    const mode = defaultModeOf(settings)
    if (mode !== undefined && !permissionModeOf(settings)) {
      this.#tell(
        `permissions.defaultMode ${JSON.stringify(mode)} is skipped; write one of ${PERMISSION_MODES.join(', ')}`,
      )
    }
  }

  /** Hooks hear the engine's own read. As in Claude Code, their answer changes no rule, variable or command hook. */
  async announce(): Promise<void> {
    const { kernel, settings } = this.host
    if (!kernel.isHooked('settings.read')) return
    // A hook's refusal arrives as a rejection.
    await Promise.allSettled([kernel.raiseUnchecked('settings.read', { layers: layersOf(settings) })])
  }
}
