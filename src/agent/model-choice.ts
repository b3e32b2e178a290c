// The model and the effort that a session asks for.

import { EFFORTS, type Effort, factsOf, modelIdOf } from '../api/models.ts'
import type { AgentHost } from './context.ts'
import { type AgentOptions, DEFAULT_MODEL } from './options.ts'

type Sources = Pick<AgentHost, 'world' | 'settings'>

export const effortNamed = (name: unknown): Effort | undefined =>
  EFFORTS.find(level => level === String(name).trim().toLowerCase())

export function startingModel({ world: { env }, settings }: Sources, options: AgentOptions): string {
  const names = [options.model, env.ANTHROPIC_MODEL, settings.merged.model]
  const name = names.find((one): one is string => typeof one === 'string' && one.trim() !== '')
  return modelIdOf(name ?? DEFAULT_MODEL, env)
}

/** The level that a request to `model` carries, if any. `chosen` outranks the setting, and the variable outranks both. */
export function effortFor({ world, settings }: Sources, model: string, chosen: Effort | undefined): Effort | undefined {
  const { efforts, defaultEffort } = factsOf(model)
  const { effortLevel, maxEffortLevel } = settings.merged
  const variable = world.env.CLAUDE_CODE_EFFORT_LEVEL
  const cap = effortNamed(maxEffortLevel)
  const isLeftToModel = /^\s*(unset|auto)\s*$/i.test(variable ?? '')
  if (efforts.length === 0 || (isLeftToModel && !cap)) return undefined
  const asked = isLeftToModel ? undefined : (effortNamed(variable) ?? chosen ?? effortNamed(effortLevel))
  const wanted = asked ?? defaultEffort
  const level = cap && EFFORTS.indexOf(cap) < EFFORTS.indexOf(wanted) ? cap : wanted
  return efforts.includes(level) ? level : 'high'
}
