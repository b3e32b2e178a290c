// `/model` and `/effort`. Each lasts for the session.

import type { CommandRunResult } from 'claude-code'
import { costOf, EFFORTS, modelIdOf } from '../../api/models.ts'
import type { Cause } from '../../kernel/cause.ts'
import { raiseClassic } from '../context.ts'
import type { AgentLoop } from '../loop/agent-loop.ts'
import { effortNamed } from '../model-choice.ts'
import { sumUsage, totalTokens } from '../spending/usage.ts'

/** What a switch would forfeit, as its two events tell it. */
function factsOfSwitch({ model, conversation }: AgentLoop, name: string, to: string) {
  const usage = conversation.cache.usage ?? sumUsage()
  const { isWarm = false, ttl = '5m' } = conversation.cache.read() ?? {}
  const tokens = totalTokens(usage)
  const usd = costOf(to, sumUsage({ cache_creation_input_tokens: tokens }), ttl === '1h' ? tokens : 0)
  return {
    ...{ from_model: model, to_model: to, requested_model: name.toLowerCase() === 'default' ? null : name },
    ...{ context_tokens: tokens, prompt_cache_warm: isWarm, cache_ttl: ttl },
    estimated_cache_write_usd: Number((usd ?? 0).toFixed(4)),
    pricing: usd === undefined ? 'default' : 'catalog',
    source: 'command',
  } as const
}

export async function switchModel(loop: AgentLoop, args: string, cause: Cause): Promise<CommandRunResult> {
  const { context } = loop
  const name = args.trim()
  const choices = 'haiku, sonnet, opus, fable, default or an id'
  if (name === '') return { text: `The model is ${loop.model}. /model takes ${choices}.` }
  if (/\s/.test(name)) return { text: `"${name}" is no model. /model takes ${choices}.`, exitCode: 1 }
  const to = modelIdOf(name, context.world.env)
  if (to === loop.model) return { text: `The model is ${to}.` }

  const facts = factsOfSwitch(loop, name, to)
  const answer = await raiseClassic(context, 'PreModelSwitch', facts, { cause })
  // An `ask` has no dialog to go to, so it holds the switch back too.
  if (answer.block !== undefined || (answer.permissionDecision ?? 'allow') !== 'allow') {
    const reason = answer.block ?? answer.permissionDecisionReason
    return { text: `A PreModelSwitch hook blocked the switch to ${to}${reason ? `: ${reason}` : '.'}` }
  }
  loop.model = to
  const { additionalContext } = await raiseClassic(context, 'PostModelSwitch', facts, { cause })
  await loop.conversation.appendContext(additionalContext, cause, 'PostModelSwitch')
  const caveat = facts.pricing === 'default' ? ' tickover does not know it, so its requests have no price.' : ''
  return { text: `The model is now ${to}.${caveat}` }
}

export function setEffort(loop: AgentLoop, args: string): CommandRunResult {
  const name = args.trim()
  const level = effortNamed(name)
  if (level || name.toLowerCase() === 'auto') loop.chosenEffort = level
  else if (name) return { text: `"${name}" is no effort. /effort takes ${EFFORTS.join(', ')} or auto.`, exitCode: 1 }
  return { text: loop.effort ? `The effort is ${loop.effort}.` : `No effort is sent to ${loop.model}.` }
}
