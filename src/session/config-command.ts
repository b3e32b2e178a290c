import type { CommandRunResult, ConfigRow, ConfigValue } from 'claude-code'
import type { BuiltIn } from '../nouns/commands.ts'
import type { Config } from './config.ts'

/** How to ask for what the line leaves out. Each gives nothing when the person declines. */
export interface ConfigDialogs {
  pickRow(rows: readonly ConfigRow[]): Promise<ConfigRow | undefined>
  askForValue(row: ConfigRow): Promise<string | undefined>
}

function parseValue({ kind }: ConfigRow, text: string): ConfigValue {
  if (kind === 'boolean' && /^(true|false)$/.test(text)) return text === 'true'
  return kind === 'number' && Number.isFinite(Number(text || 'none')) ? Number(text) : text
}

async function configure(config: Config, args: string, dialogs: ConfigDialogs | undefined): Promise<CommandRunResult> {
  const rows = await config.list()
  const [, key, given] = /^([^\s=]+)[\s=]*(.+)?$/s.exec(args) ?? []
  const row = key ? rows.find(each => each.key === key) : await dialogs?.pickRow(rows)
  if (key && !row) {
    return { text: `There is no option ${key}. There are: ${rows.map(each => each.key).join(', ')}`, exitCode: 1 }
  }
  if (!dialogs && given === undefined) {
    return { text: (row ? [row] : rows).map(({ key, value }) => `${key}=${value ?? ''}`).join('\n') }
  }
  const text = row && (given ?? (await dialogs?.askForValue(row)))
  if (!row || text === undefined) return { text: 'Nothing changed.' }
  const outcome = await config.set(row.key, parseValue(row, text))
  if (outcome.deny !== undefined) return { text: outcome.deny, exitCode: 1 }
  return { text: `${row.key} is set for this session.`, isTextDisplayOnly: true }
}

export const configCommand = (config: Config, dialogs?: ConfigDialogs): BuiltIn => ({
  name: 'config',
  aliases: ['settings'],
  description: "Change a mod's option, or one of tickover's",
  argumentHint: '[key [value]]',
  ...(dialogs && { immediate: true }),
  run: args => configure(config, args, dialogs),
})
