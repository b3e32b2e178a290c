import type { Fields } from '../api/methods.ts'
import { Cause } from '../kernel/cause.ts'
import type { Kernel } from '../kernel/kernel.ts'
import type { OptionSpec } from '../plugin/manifest.ts'
import { faultOfOption } from '../plugin/options.ts'
import type { PluginList } from './plugin-list.ts'

export interface ConfigRow {
  /** `<mod>.<option>`. */
  readonly key: string
  readonly label: string
  readonly description?: string
  readonly kind: 'boolean' | 'choice' | 'text' | 'number'
  readonly value: unknown
  readonly options?: readonly string[]
  readonly provider: { readonly plugin: string; readonly tier: string }
  readonly isLocked: boolean
}

export type ConfigOutcome = { readonly value: unknown; readonly deny?: undefined } | { readonly deny: string }

interface Setting {
  readonly row: ConfigRow
  readonly option: string
  readonly spec: OptionSpec
}

const kindOf = ({ type, options }: OptionSpec): ConfigRow['kind'] =>
  options ? 'choice' : type === 'boolean' || type === 'number' ? type : 'text'

/** The mods' options as rows. A change reloads its mod and lasts for the session: no settings file is written. */
export class Config {
  constructor(
    private readonly kernel: Kernel,
    private readonly plugins: PluginList,
    private readonly onChange: (mod: string) => void,
  ) {
    kernel.intercept({
      'config.set': (e: Fields, { mod }, proceed) =>
        proceed(this.#completed({ ...e, origin: { kind: 'plugin', name: mod.name } })),
    })
    kernel.serveUnchecked({ 'config.list': () => this.list(), 'config.set': (e: Fields) => this.#write(e) })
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
      const shown = await this.kernel.raiseUnchecked<typeof e>('config.describe', e, { core: passed => passed })
      if (!shown.isHidden) rows.push({ ...row, label: shown.label, description: shown.description })
    }
    return rows
  }

  /** The person's own change. */
  async set(key: string, value: unknown): Promise<ConfigOutcome> {
    const e = this.#completed({ key, value, origin: { kind: 'composer' } })
    return this.kernel.raiseUnchecked<ConfigOutcome>('config.set', e, { cause: Cause.unattended('/config') })
  }

  #settings(): Setting[] {
    return this.kernel.mods.flatMap(({ name, tier, slot }) =>
      Object.entries(slot.plugin?.manifest.userConfig ?? {}).map(([option, spec]) => {
        const value = spec.sensitive ? '' : (this.plugins.overrides.get(name)?.[option] ?? slot.options?.[option])
        const { title: label, description, options } = spec
        const row = { key: `${name}.${option}`, label, description, kind: kindOf(spec), value, options }
        return { option, spec, row: { ...row, provider: { plugin: name, tier }, isLocked: false } }
      }),
    )
  }

  #find(key: unknown): Setting {
    const setting = this.#settings().find(({ row }) => row.key === key)
    if (!setting) throw new Error(`no /config row has the key ${key}; $.config.list names them`)
    return setting
  }

  #completed(e: Fields): Fields {
    const { row, spec } = this.#find(e.key)
    if (spec.sensitive) this.kernel.trace.secrets.add(e.value)
    const { value: previous, provider } = row
    return { ...e, previous, provider }
  }

  #write({ key, value }: Fields): ConfigOutcome {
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
