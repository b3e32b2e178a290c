import type { ConfigRow, ConfigSetArgs, ConfigSetInput, ConfigSetResult, ConfigValue } from 'claude-code'
import { Cause } from '../kernel/cause.ts'
import type { Handlers, Methods } from '../kernel/events.ts'
import type { Kernel } from '../kernel/kernel.ts'
import type { OptionSpec } from '../plugin/manifest.ts'
import { faultOfOption } from '../plugin/options.ts'
import type { PluginList } from './plugin-list.ts'

interface Setting {
  readonly row: ConfigRow
  readonly option: string
  readonly spec: OptionSpec
}

const kindOf = ({ type, options }: OptionSpec): ConfigRow['kind'] =>
  options ? 'choice' : type === 'boolean' || type === 'number' ? type : 'text'

/** The mods' options as rows. A change reloads its mod and lasts for the session: no settings file is written. */
export class Config {
  readonly handlers = { 'config.list': () => this.list(), 'config.set': e => this.#write(e) } satisfies Handlers
  readonly methods = { 'config.set': { prepare: (args, call) => this.#prepare(args, call.origin) } } satisfies Methods

  constructor(
    private readonly kernel: Kernel,
    private readonly plugins: PluginList,
    private readonly onChange: (mod: string) => void,
  ) {}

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
      const shown = await this.kernel.raise('config.describe', e, { core: passed => passed })
      if (!shown.isHidden) rows.push({ ...row, label: shown.label, description: shown.description })
    }
    return rows
  }

  /** The person's own change. */
  async set(key: string, value: ConfigValue): Promise<ConfigSetResult> {
    const e = this.#prepare({ key, value }, { kind: 'composer' })
    return this.kernel.raise('config.set', e, { cause: Cause.unattended('/config') })
  }

  #settings(): Setting[] {
    return this.kernel.mods.flatMap(({ name, tier, slot }) =>
      Object.entries(slot.plugin?.manifest.userConfig ?? {}).map(([option, spec]) => {
        const value = spec.sensitive ? '' : (this.plugins.overrides.get(name)?.[option] ?? slot.options?.[option])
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
    if (spec.sensitive) this.kernel.trace.secrets.add(e.value)
    const { value: previous, provider } = row
    return { ...e, origin, previous, provider }
  }

  #write({ key, value }: ConfigSetArgs): ConfigSetResult {
    const { row, option, spec } = this.#find(key)
    const isUnlisted = spec.options && ![value].flat().every(item => spec.options?.includes(item as string))
    const fault = isUnlisted ? `one of ${spec.options?.join(', ')}` : faultOfOption(spec, value)
    if (fault) return { deny: `${key} must be ${fault}` }
    const { plugin } = row.provider
    this.plugins.overrides.set(plugin, { ...this.plugins.overrides.get(plugin), [option]: value })
    this.onChange(plugin)
    return { value }
  }
}
