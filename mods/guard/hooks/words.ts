import type { Counts } from '../types/index.d.ts'
import type { Activity, Frequencies } from './activity.ts'

const ACTIVITY_LABELS = { refused: 'refused', timers: 'timers', programs: 'ran', skipped: 'skipped', slow: 'slow' }

export function formatPeriod(ms: number): string {
  if (ms < 1000) return `${ms} ms`
  return ms < 120_000 ? `${+(ms / 1000).toFixed(1)} s` : `${+(ms / 60_000).toFixed(1)} min`
}

const formatTokens = (tokens: number): string =>
  tokens < 1e4 ? `${tokens}` : tokens < 1e6 ? `${Math.round(tokens / 1e3)}k` : `${(tokens / 1e6).toFixed(1)}M`

export function formatCost({ usd, unpriced }: Counts): string {
  const dollars = usd > 0 && usd < 0.01 ? '<$0.01' : `$${usd.toFixed(2)}`
  return unpriced === 0 ? dollars : usd > 0 ? `${dollars} + ?` : '$?'
}

export function formatCounts(counts: Counts): string {
  const { requests, tokens, refused } = counts
  const sent = `${requests} ${requests === 1 ? 'request' : 'requests'}, ${formatTokens(tokens)} tokens, ${formatCost(counts)}`
  return [requests > 0 && sent, refused > 0 && `${refused} refused`].filter(Boolean).join(', ') || 'nothing'
}

const listed = (frequencies: Frequencies): string =>
  [...frequencies].map(([name, times]) => (times > 0 ? `${name} ×${times}` : name)).join(', ')

export function describeActivity(activity: Activity): [kind: keyof Activity, text: string][] {
  const kinds = Object.keys(ACTIVITY_LABELS) as (keyof Activity)[]
  return kinds
    .filter(kind => activity[kind].size > 0)
    .map(kind => [kind, `${ACTIVITY_LABELS[kind]}: ${listed(activity[kind])}`])
}

/** An installed mod's folder is `cache/MARKET/NAME/VERSION`. */
export function seatingAdvice(root: string): string {
  const market = /[\\/]cache[\\/]([^\\/]+)[\\/]guard[\\/]/.exec(root)?.[1] ?? 'tickover'
  const how = `add "prependPlugins": ["guard@${market}"] to ~/.claude/settings.json, or give it as the first --plugin-dir`
  return `The guard cannot hear the commands of mods loaded before it, so it trusts them while any command runs. To load it first, ${how}`
}
