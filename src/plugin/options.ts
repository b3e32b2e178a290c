import { InputError } from '../base/errors.ts'
import type { Manifest, OptionSpec } from './manifest.ts'

export type Options = Readonly<Record<string, unknown>>

/** What an option's value should be, when it is not that. */
export function faultOfOption(spec: OptionSpec, value: unknown): string | undefined {
  const type = spec.type === 'number' || spec.type === 'boolean' ? spec.type : 'string'
  const isList = spec.multiple && Array.isArray(value)
  if (!(isList ? value : [value]).every(item => typeof item === type)) {
    return spec.multiple ? `a list of ${type}s` : `a ${type}`
  }
  if (typeof value !== 'number') return undefined
  if (spec.min !== undefined && value < spec.min) return `at least ${spec.min}`
  if (spec.max !== undefined && value > spec.max) return `at most ${spec.max}`
  return undefined
}

/** The given values that a mod would get, but for secrets. Throws on a wrong value. */
export function configuredOptions(manifest: Manifest, given: Options): Options {
  const specs = Object.entries(manifest.userConfig ?? {}).filter(([key, { sensitive }]) => !sensitive && key in given)
  return resolveOptions(
    { ...manifest, userConfig: Object.fromEntries(specs) },
    Object.fromEntries(specs.map(([key]) => [key, given[key]])),
  )
}

/** The manifest with these values as its defaults, so that whatever reads or runs the mod takes them. */
export function withDefaults(manifest: Manifest, values: Options): Manifest {
  const specs = Object.entries(manifest.userConfig ?? {})
  const changed = specs.flatMap(([key, spec]) =>
    Object.hasOwn(values, key) ? [[key, { ...spec, default: values[key] }]] : [],
  )
  return changed.length > 0
    ? { ...manifest, userConfig: { ...manifest.userConfig, ...Object.fromEntries(changed) } }
    : manifest
}

/** What `register` gets as `options`: the given values over the manifest's defaults. Throws on a wrong value. */
export function resolveOptions(manifest: Manifest, given: Options = {}): Options {
  const declared = Object.entries(manifest.userConfig ?? {}).map(([key, spec]) => {
    const value = Object.hasOwn(given, key) ? given[key] : undefined
    const isUnlisted = typeof value === 'string' && spec.options?.includes(value) === false
    const isUnset = value === undefined || isUnlisted
    if (spec.required && (isUnset ? (spec.default ?? '') : value) === '') {
      throw new InputError(
        `option "${key}" of ${manifest.name} is required; set it under pluginConfigs in your own settings or --settings`,
      )
    }
    if (isUnset) return [key, spec.default ?? '']
    const fault = value === '' ? undefined : faultOfOption(spec, value)
    if (fault) {
      const found = spec.sensitive ? '' : `, not ${JSON.stringify(value)}`
      throw new InputError(`option "${key}" of ${manifest.name} must be ${fault}${found}`)
    }
    return [key, value]
  })
  return { ...given, ...Object.fromEntries(declared) }
}
