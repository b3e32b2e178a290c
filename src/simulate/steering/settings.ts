// Options and environment variables other than the defaults.
import type { OptionSpec } from '../../plugin/manifest.ts'
import type { Plugin } from '../../plugin/plugin.ts'
import type { Scenario } from '../scenario/schema.ts'
import type { Clue } from './clues.ts'
import { textFor } from './values.ts'

const MOST_SETTINGS = 3

function otherValues(key: string, spec: OptionSpec, compared: readonly string[]): unknown[] {
  if (spec.type === 'boolean') return [!spec.default]
  if (spec.type === 'number') return spec.default ? [] : [Math.min(spec.min || 1, spec.max ?? Infinity)]
  const madeUp = spec.default ? [] : [textFor(spec.type === 'string' ? key : spec.type)]
  const values = (spec.options ?? (compared.length > 0 ? compared : madeUp)).filter(value => value !== spec.default)
  return spec.multiple ? values.map(value => [value]) : values
}

/** A few settings which between them give each option and variable its other values. */
export function otherSettings(
  { name, manifest, scan }: Plugin,
  clues: readonly Clue[],
): Pick<Scenario, 'options' | 'env'>[] {
  const compared = (kind: Clue['kind'], key: string): string[] =>
    clues.filter(clue => clue.kind === kind && clue.name === key).map(({ text }) => text)
  const options = Object.entries(manifest.userConfig ?? {}).map(
    ([key, spec]) => [key, otherValues(key, spec, compared('option', key))] as const,
  )
  const env = scan.env.reads.filter(key => key !== 'HOME').map(key => [key, compared('env', key)] as const)
  const length = Math.min(Math.max(0, ...[...options, ...env].map(([, values]) => values.length)), MOST_SETTINGS)
  const nth = <T>(lists: readonly (readonly [string, readonly T[]])[], index: number) =>
    Object.fromEntries(lists.flatMap(([key, values]) => (index < values.length ? [[key, values[index] as T]] : [])))
  return Array.from({ length }, (_, index) => ({ options: { [name]: nth(options, index) }, env: nth(env, index) }))
}

/** Gives a value to each option without which the mod does not load, where the scenario has none. */
export function withRequiredOptions(scenario: Scenario, { name, manifest }: Plugin): Scenario {
  const required = Object.entries(manifest.userConfig ?? {}).filter(
    ([, spec]) => spec.required && (spec.default ?? '') === '',
  )
  if (required.length === 0) return scenario
  const values = Object.fromEntries(required.map(([key, spec]) => [key, otherValues(key, spec, [])[0]]))
  return { ...scenario, options: { [name]: { ...values, ...scenario.options?.[name] } } }
}
