import { isDeepStrictEqual } from 'node:util'
import type { ConfigRow, ConfigSetArgs, ConfigSetInput, ConfigSetResult, ConfigValue } from 'claude-code'
import { Cause } from '../kernel/cause.ts'
import type { Call } from '../kernel/chain/call.ts'
import { runsAbove } from '../kernel/chain/frame.ts'
import type { Handlers, Methods } from '../kernel/events.ts'
import type { Kernel } from '../kernel/kernel.ts'
import type { OptionSpec } from '../plugin/manifest.ts'
import { faultOfOption } from '../plugin/options.ts'
import type { Settings } from '../plugin/settings.ts'
import { ENGINE_OPTIONS, firstValueOf } from './engine-options.ts'
import type { PluginList } from './plugin-list.ts'

interface Setting {
  readonly row: ConfigRow
  readonly option: string
  readonly spec: OptionSpec
}

interface ConfigHost {
  readonly kernel: Kernel
  readonly plugins: PluginList
  readonly settings: Settings
  reload(mod: string): Promise<void>
}

type EngineKey = keyof typeof ENGINE_OPTIONS

const ENGINE = { plugin: 'engine', tier: 'core' } as const

const kindOf = ({ type, options }: OptionSpec): ConfigRow['kind'] =>
  options ? 'choice' : type === 'boolean' || type === 'number' ? type : 'text'

/** The mods' options and the engine's, as rows. A change reloads its mod and lasts for the session: no settings file is written. */
export class Config {
  readonly handlers = {
    'config.list': () => this.list(),
    'config.set': (e, call) => this.#write(e, call),
  } satisfies Handlers
  readonly methods = { 'config.set': { prepare: (args, call) => this.#prepare(args, call.origin) } } satisfies Methods

  readonly #engineValues = new Map<string, ConfigValue>()

  constructor(private readonly host: ConfigHost) {}

  engineValue(key: EngineKey): ConfigValue {
    return this.#engineValues.get(key) ?? firstValueOf(ENGINE_OPTIONS[key], this.host.settings)
  }

  async list(): Promise<ConfigRow[]> {
    const rows = []
    for (const { row } of this.#settings()) {
      const e = {
        key: row.key,
        label: row.label,
        description: row.description,
        isHidden: false,
        provider: row.provider,
      }
      const shown = await this.host.kernel.raise('config.describe', e, { core: passed => passed })
      if (!shown.isHidden) rows.push({ ...row, label: shown.label, description: shown.description })
    }
    return rows
  }

  /** The person's own change. */
  async set(key: string, value: ConfigValue): Promise<ConfigSetResult> {
    const e = this.#prepare({ key, value }, { kind: 'composer' })
    return this.host.kernel.raise('config.set', e, { cause: Cause.unattended('/config') })
  }

  #settings(): Setting[] {
    const ofEngine = (Object.keys(ENGINE_OPTIONS) as EngineKey[]).map(key => {
      const spec: OptionSpec = { description: '', ...ENGINE_OPTIONS[key] }
      const { title: label, options } = spec
      const row = { key, label, kind: kindOf(spec), value: this.engineValue(key), options }
      return { option: key, spec, row: { ...row, provider: ENGINE, isLocked: false } }
    })
    return [...this.#ofMods(), ...ofEngine]
  }

  #ofMods(): Setting[] {
    return this.host.kernel.mods.flatMap(({ name, tier, slot }) =>
      Object.entries(slot.plugin?.manifest.userConfig ?? {}).map(([option, spec]) => {
        const value = spec.sensitive ? '' : (this.host.plugins.overrides.get(name)?.[option] ?? slot.options?.[option])
        const { title: label, description, options } = spec
        const row = {
          key: `${name}.${option}`,
          label,
          description,
          kind: kindOf(spec),
          value: value as ConfigValue,
          options,
        }
        return { option, spec, row: { ...row, provider: { plugin: name, tier }, isLocked: false } }
      }),
    )
  }

  #find(key: unknown): Setting {
    const setting = this.#settings().find(({ row }) => row.key === key)
    if (!setting) throw new Error(`no /config row has the key ${key}; $.config.list names them`)
    return setting
  }

  #prepare(e: ConfigSetArgs, origin: ConfigSetInput['origin']): ConfigSetInput {
    const { row, spec } = this.#find(e.key)
    if (spec.sensitive) this.host.kernel.trace.secrets.add(e.value)
    const { value: previous, provider } = row
    return { ...e, origin, previous, provider }
  }

  #write({ key, value }: ConfigSetArgs, call: Call): ConfigSetResult {
    const { row, option, spec } = this.#find(key)
    const isUnlisted = spec.options && ![value].flat().every(item => spec.options?.includes(item as string))
    const fault = isUnlisted ? `one of ${spec.options?.join(', ')}` : faultOfOption(spec, value)
    if (fault) return { deny: `${key} must be ${fault}` }
    if (row.provider === ENGINE) {
      this.#engineValues.set(key, value)
      return { value }
    }
    const { overrides } = this.host.plugins
    const { plugin } = row.provider
    overrides.set(plugin, { ...overrides.get(plugin), [option]: value })
    // A mod that sets its option at every start would otherwise reload for ever.
    if (spec.sensitive || !isDeepStrictEqual(value, row.value)) this.#reloadAfter(call, plugin)
    return { value }
  }

  /** A reload ends the mod's running hooks, so the one that set the option answers first. */
  #reloadAfter(call: Call, mod: string): void {
    const { kernel } = this.host
    const reload = (): void => void this.host.reload(mod)
    const open = [...runsAbove(call.facts.frame)].filter(run => run.isOpen)
    if (open.length === 0) {
      kernel.scheduler.whenIdle(reload)
      return
    }
    const stop = kernel.trace.listen(() => {
      if (open.some(run => run.isOpen)) return
      stop()
      reload()
    }, ['dispatched'])
  }
}
