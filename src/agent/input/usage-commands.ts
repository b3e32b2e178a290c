import { formatCount } from '../../base/units.ts'
import type { BuiltIn } from '../../nouns/commands.ts'
import type { Context } from '../context.ts'

function describeContext({ meter, model }: Context): string {
  const { tokens, window, percent } = meter.read().context
  const held =
    tokens === undefined
      ? `none counted yet, of ${formatCount(window)}`
      : `${formatCount(tokens)} of ${formatCount(window)} (${percent}%)`
  return `Model: ${model()}\nTokens: ${held}`
}

function describeUsage({ meter, kernel }: Context): string {
  const { cost, rateLimits } = meter.read()
  return [
    `Estimated cost: ${cost ? `$${cost.usd.toFixed(4)}` : 'unknown'}`,
    `Duration: ${Math.round((kernel.clock.now() - meter.startedAt) / 1000)} s`,
    ...rateLimits.map(({ kind, percentUsed }) => `Limit ${kind}: ${percentUsed}% used`),
  ].join('\n')
}

/** `/context` and `/usage`, which mods run to read the session's figures as text. */
export const usageCommands = (context: Context): BuiltIn[] => [
  {
    name: 'context',
    description: "Show how much of the model's window the conversation fills",
    ...(context.isInteractive && { immediate: true }),
    run: () => ({ text: describeContext(context) }),
  },
  {
    name: 'usage',
    aliases: ['cost', 'stats'],
    description: "Show the session's estimated cost and the rate limits",
    ...(context.isInteractive && { immediate: true }),
    run: () => ({ text: describeUsage(context) }),
  },
]
