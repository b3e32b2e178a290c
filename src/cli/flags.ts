import { type Command, InvalidArgumentError, Option } from 'commander'
import {
  type AgentOptions,
  DEFAULT_MAX_REQUESTS,
  DEFAULT_MAX_UNATTENDED,
  DEFAULT_MODEL,
  PERMISSION_MODES,
  SPEND_RULES,
} from '../agent/options.ts'
import type { TranscriptOptions } from '../session/transcripts/transcripts.ts'
import { once } from './placement.ts'

export interface SessionFlags extends Omit<AgentOptions, 'tools'>, TranscriptOptions {
  readonly pluginDir?: readonly string[]
  readonly settings?: string
  readonly settingSources?: readonly string[]
  readonly mcpConfig?: readonly string[]
  readonly strictMcpConfig?: boolean
  readonly modelScript?: string
  readonly deny?: readonly string[]
  /** In seconds. */
  readonly stallLimit?: number
}

export const repeated = (value: string, earlier: readonly string[] = []): string[] => [...earlier, value]

const wholeFrom =
  (least: number) =>
  (text: string): number => {
    if (/^\d+$/.test(text) && Number(text) >= least) return Number(text)
    throw new InvalidArgumentError(`It must be a whole number, ${least} or more.`)
  }

function seconds(text: string): number {
  if (Number(text) >= 0.1 && Number(text) <= 3600) return Number(text)
  throw new InvalidArgumentError('It must be a number of seconds from 0.1 to 3600.')
}

export const denyOption = (): Option =>
  new Option('--deny <calls>', 'refuse these nouns or methods to every mod: process,http,fs.write').argParser(repeated)

function addSessionFlags(command: Command): Command {
  return command
    .option('--plugin-dir <dir>', 'load the mod in this folder; repeat it for more, outermost first', repeated)
    .option('--settings <file-or-json>', "settings on top of the user's and the project's", once)
    .option(
      '--setting-sources <list>',
      'trust these with hooks, servers, env and allow rules: user,project,local',
      repeated,
    )
    .option('-c, --continue', "go on with this folder's latest conversation")
    .option('-r, --resume <id>', 'go on with the conversation that has this id', once)
    .option('--session-id <uuid>', 'the id of the new conversation', once)
    .option('--no-session-persistence', 'write no transcript')
    .option('--mcp-config <files-or-json...>', 'start these MCP servers')
    .option('--strict-mcp-config', "start no other MCP server, a plugin's or the project's")
    .option('--model <name>', `haiku, sonnet, opus, fable or a model's id (default: ${DEFAULT_MODEL})`)
    .option('--model-script <file>', 'play scripted replies in place of a model', once)
    .option('--max-turns <n>', 'end a turn after this many replies', wholeFrom(1))
    .option('--allowed-tools, --allowedTools <rules...>', 'tool calls that need no permission: Edit "Bash(git log *)"')
    .option('--disallowed-tools, --disallowedTools <rules...>', 'tool calls that are always refused')
    .addOption(new Option('--permission-mode <mode>', 'what else needs no permission').choices(PERMISSION_MODES))
    .addOption(new Option('--spend <rule>', 'which model requests mods may make (default: any)').choices(SPEND_RULES))
    .option(
      '--max-requests <n>',
      `requests for each mod in one command or turn (default: ${DEFAULT_MAX_REQUESTS})`,
      wholeFrom(0),
    )
    .option(
      '--max-unattended <n>',
      `unattended requests for each mod in any hour (default: ${DEFAULT_MAX_UNATTENDED})`,
      wholeFrom(0),
    )
    .addOption(denyOption())
    .option('--stall-limit <seconds>', 'unload a mod that runs this long without a pause (default: 3)', seconds)
}

export function addRunFlags(command: Command): Command {
  const choice = (flags: string, description: string, ...choices: string[]): Option =>
    new Option(flags, description).choices(choices).default(choices[0])
  return addSessionFlags(
    command.option('-p, --print', 'run one prompt or /command with no screen, and print the result'),
  )
    .addOption(choice('--output-format <format>', 'with -p', 'text', 'json', 'stream-json'))
    .addOption(choice('--input-format <format>', 'with -p; stream-json runs until input ends', 'text', 'stream-json'))
    .addOption(
      new Option('--permission-prompt-tool <tool>', 'with stream-json input, ask the host for permission').choices([
        'stdio',
      ]),
    )
    .option('--debug', 'with -p, print every event, call and tick on stderr')
    .addOption(new Option('--verbose', 'Claude Code needs it for stream-json; here it changes nothing').hideHelp())
}
