import { METHODS } from '../../api/methods.ts'
import { InputError, type Position } from '../../base/errors.ts'
import type { FieldPath } from '../../base/schema.ts'
import { formatDuration } from '../../base/units.ts'
import type { Scenario } from './schema.ts'

/** Finds a field in the file that a scenario came from. */
export type Locate = (path: FieldPath) => Position | undefined

/** Each session runs every mod again. */
const MAX_SESSIONS = 16

/** Throws at a mistake that the schema cannot see, because it depends on the mods or on other fields. */
export function checkScenario(scenario: Scenario, duration: number, mods: readonly string[], locate: Locate): void {
  const refuse = (path: FieldPath, message: string): never => {
    throw new InputError(`${path.join('.')}: ${message}`, locate(path))
  }
  const checkName = (name: unknown, path: FieldPath): void => {
    if (typeof name === 'string' && !mods.includes(name))
      refuse(path, `no mod is named ${name}; use ${mods.join(' or ')}`)
  }
  const checkKeys = (byMod: object | undefined, ...path: FieldPath): void => {
    for (const name of Object.keys(byMod ?? {})) checkName(name, [...path, name])
  }

  checkKeys(scenario.store, 'store')
  checkKeys(scenario.options, 'options')
  checkKeys(scenario.expect?.mods, 'expect', 'mods')
  for (const [name, { calls = {} }] of Object.entries(scenario.expect?.mods ?? {})) {
    // A noun that a mod adds to `$` is not in the table, so only the engine's own nouns can be misspelt here.
    const misspelt = Object.keys(calls).find(
      call => !(call in METHODS) && Object.keys(METHODS).some(method => method.split('.')[0] === call.split('.')[0]),
    )
    if (misspelt) refuse(['expect', 'mods', name, 'calls', misspelt], '$ has no such method')
  }

  let sessions = 1
  const inOrder = [...(scenario.events ?? []).entries()].sort(([, a], [, b]) => a.at - b.at)
  for (const [index, event] of inOrder) {
    const at = (name: string): FieldPath => ['events', index, name]
    if (event.at > duration) refuse(at('at'), `the run ends before this, at ${formatDuration(duration)}`)
    if (event.until !== undefined && event.every === undefined) refuse(at('until'), 'until needs every beside it')
    if (event.open) sessions += event.every ? 1 + Math.floor(((event.until ?? duration) - event.at) / event.every) : 1
    if (event.open && sessions > MAX_SESSIONS) refuse(at('open'), `a run has ${MAX_SESSIONS} sessions at most`)
    if ((event.session ?? 1) > sessions)
      refuse(at('session'), 'that session has not opened yet; add an event with open: true')
    for (const action of ['reload', 'disable', 'enable'] as const) checkName(event[action], at(action))
    checkKeys(event.options, ...at('options'))
  }
}
