// Changes to the permissions during a session: those that a question suggests, and those that come with an allow.
import path from 'node:path'
import type { PermissionRuleValue, PermissionUpdate } from 'claude-code'
import { isRecord } from '../../api/checks.ts'
import type { Fields } from '../../api/methods.ts'
import { decodeText } from '../../base/decode.ts'
import { LIMITS } from '../../base/limits.ts'
import { exists } from '../../nouns/fs.ts'
import type { Files } from '../../worlds/world.ts'
import { PERMISSION_MODES } from '../options.ts'
import type { Tool } from '../tools/tool.ts'
import { commandsOf } from './rules.ts'

const ACCEPT_EDITS = { type: 'setMode', mode: 'acceptEdits', destination: 'session' } as const

const allowing = (toolName: string, contents: (string | undefined)[], destination: 'session' | 'localSettings') =>
  ({
    ...{ type: 'addRules', behavior: 'allow', destination },
    rules: contents.map(ruleContent => ({ toolName, ...(ruleContent !== undefined && { ruleContent }) })),
  }) as PermissionUpdate

/** `npm run *` where the second word is a subcommand, and else the command as it is. */
const ruleForCommand = (command: string): string => command.replace(/^([\w.-]+ [a-z][a-z0-9-]*)(\s.*)?$/s, '$1 *')

/** `outside` is the file that the call touches, where that is in no working folder. */
export function suggestionsFor(
  tool: Tool,
  input: Fields,
  mode: string,
  outside: string | undefined,
): PermissionUpdate[] {
  if (tool.asksPerson) return []
  if (tool.commandOf) {
    return [allowing(tool.name, [...new Set(commandsOf(tool.commandOf(input)).map(ruleForCommand))], 'localSettings')]
  }
  if (!tool.pathOf) return [allowing(tool.name, [tool.hostOf && `domain:${tool.hostOf(input)}`], 'localSettings')]
  const folders =
    outside === undefined ? [] : [tool.name === 'Read' || !tool.isReadOnly ? path.dirname(outside) : outside]
  if (tool.isReadOnly) return folders.map(folder => allowing('Read', [`/${path.posix.join(folder, '**')}`], 'session'))
  return [
    ...(mode === 'default' ? [ACCEPT_EDITS] : []),
    ...folders.map(
      folder => ({ type: 'addDirectories', directories: [folder], destination: 'session' }) as PermissionUpdate,
    ),
  ]
}

const isListOf = (value: unknown, fits: (item: Fields) => boolean): boolean => Array.isArray(value) && value.every(fits)

export function isUpdate(update: unknown): update is PermissionUpdate {
  const { type, mode, rules, behavior, directories } = Object(update)
  if (type === 'setMode') return PERMISSION_MODES.includes(mode)
  if (/^(add|remove)Directories$/.test(type)) return isListOf(directories, folder => typeof folder === 'string')
  const hasRules = isListOf(rules, rule => typeof rule?.toolName === 'string')
  return /^(add|remove|replace)Rules$/.test(type) && /^(allow|ask|deny)$/.test(behavior) && hasRules
}

const ruleText = ({ toolName, ruleContent }: PermissionRuleValue): string =>
  ruleContent ? `${toolName}(${ruleContent})` : toolName

/** Changes a `permissions` object, as a settings file has it. */
export function updated<Written extends Fields>(permissions: Written, update: PermissionUpdate): Written {
  if (update.type === 'setMode') return { ...permissions, defaultMode: update.mode }
  const [key, given] =
    'rules' in update ? [update.behavior, update.rules.map(ruleText)] : ['additionalDirectories', update.directories]
  const kept = update.type === 'replaceRules' ? [] : [permissions[key] ?? []].flat()
  const others = kept.filter(entry => !given.includes(entry as string))
  return { ...permissions, [key]: update.type.startsWith('remove') ? others : [...others, ...given] }
}

/** A file that is not a JSON object is left as it is. */
export async function saveUpdate(files: Files, file: string, update: PermissionUpdate): Promise<void> {
  const text = (await exists(files, file)) ? decodeText(await files.read(file, 0, LIMITS.bytes)) : ''
  const settings: unknown = JSON.parse(text.trim() || '{}')
  if (!isRecord(settings)) throw new Error('it does not hold an object')
  const permissions = updated(Object(settings.permissions), update)
  await files.write(file, Buffer.from(`${JSON.stringify({ ...settings, permissions }, null, 2)}\n`), { isShared: true })
}
