// Which of the declared hooks take an event.
import path from 'node:path'
import * as v from 'valibot'
import { pathMatcher } from '../../agent/permissions/path-rules.ts'
import { fitsCommand, namesTool, parseRule } from '../../agent/permissions/rules.ts'
import { effectsOfLine } from '../../agent/tools/builtin/shell-effects.ts'
import type { Tool } from '../../agent/tools/tool.ts'
import type { Fields } from '../../api/methods.ts'
import { checkBySchema, formatMistake } from '../../base/schema.ts'
import { isAdmitted } from '../../kernel/mods/plugin-facts.ts'
import { hookEntryOf } from '../../plugin/hook-entries.ts'
import type { PluginEntry } from '../plugin-list.ts'
import type { CommandHookHost, CommandHooks, Declared } from './index.ts'

const Group = v.looseObject({ matcher: v.nullish(v.string()), hooks: v.array(v.looseObject({ type: v.string() })) })

const COMMON = {
  /** In seconds. */
  timeout: v.optional(v.pipe(v.number(), v.gtValue(0))),
  if: v.optional(v.string()),
}

const Command = v.object({
  type: v.literal('command'),
  command: v.pipe(v.string(), v.nonEmpty('a command is not empty')),
  /** With these, `command` is a program, and no shell reads either. */
  args: v.optional(v.array(v.string())),
  shell: v.optional(v.picklist(['bash', 'powershell'])),
  ...COMMON,
  async: v.optional(v.boolean()),
  asyncRewake: v.optional(v.boolean()),
})

const Http = v.object({
  type: v.literal('http'),
  url: v.pipe(v.string(), v.regex(/^https?:\/\//i, 'an address begins with http:// or https://')),
  headers: v.optional(v.record(v.string(), v.string())),
  /** The variables that `headers` may name. */
  allowedEnvVars: v.optional(v.array(v.string())),
  ...COMMON,
})

type Owned = { readonly owner: PluginEntry | undefined }
export type CommandHook = v.InferOutput<typeof Command> & Owned
export type HttpHook = v.InferOutput<typeof Http> & Owned
export type Hook = CommandHook | HttpHook

/** The field that a matcher is tried on, and the events that have it. Other events ignore a matcher. */
const SUBJECTS = {
  tool_name: 'PreToolUse PostToolUse PostToolUseFailure PermissionRequest PermissionDenied PreSkillShellCommand',
  source: 'SessionStart ConfigChange DirectoryAdded',
  reason: 'SessionEnd',
  trigger: 'PreCompact PostCompact Setup',
  agent_type: 'SubagentStart SubagentStop',
  notification_type: 'Notification',
  error: 'StopFailure',
  load_reason: 'InstructionsLoaded',
  command_name: 'UserPromptExpansion',
  mcp_server_name: 'Elicitation ElicitationResult',
  to_model: 'PreModelSwitch PostModelSwitch',
  file_path: 'FileChanged',
}

function subjectOf(input: Fields): string | undefined {
  const [field] =
    Object.entries(SUBJECTS).find(([, events]) => events.split(' ').includes(`${input.hook_event_name}`)) ?? []
  if (field === undefined) return undefined
  return field === 'file_path' ? path.basename(`${input[field]}`) : `${input[field]}`
}

/** Plain names, apart by `|` or commas, match whole. Anything else is a regular expression, which may throw. */
function matches(matcher: string, subject: string): boolean {
  if (!/^[\w\s,|-]+$/.test(matcher)) return new RegExp(matcher).test(subject)
  // Older files call the Agent tool Task.
  return matcher.split(/[|,]/).some(name => name.trim() === subject || (name.trim() === 'Task' && subject === 'Agent'))
}

/** `if` is a permission rule, so it holds only for an event about a tool call. */
async function holds(condition: string, input: Fields, { world, cwd }: CommandHookHost): Promise<boolean> {
  const rule = parseRule(condition, { name: 'if', root: cwd })
  if (!rule || typeof input.tool_name !== 'string' || !namesTool(rule, { name: input.tool_name } as Tool)) return false
  const { pattern } = rule
  if (pattern === undefined) return true
  const { command, file_path, notebook_path, skill, subagent_type } = Object(input.tool_input)
  const folders = { cwd, home: world.machine.home }
  const file = file_path ?? notebook_path
  if (typeof file === 'string') {
    return Boolean(
      (await pathMatcher([rule], { ...folders, files: world.files, allows: false }))(path.resolve(cwd, file)),
    )
  }
  const texts = typeof command === 'string' ? effectsOfLine(command, folders).commands : [`${skill ?? subagent_type}`]
  return texts.some(text => fitsCommand(pattern, text))
}

/** A hook that cannot be read is named and skipped, and the others still run. One that stands twice runs once. */
export async function hooksFor(all: CommandHooks, declared: readonly Declared[], input: Fields): Promise<Hook[]> {
  const subject = subjectOf(input)
  const found = new Map<string, Hook>()
  for (const { groups, owner } of declared) {
    const skip = (why: string): undefined =>
      void all.tellOnce(
        `a ${input.hook_event_name} hook of ${owner?.plugin?.name ?? 'the settings'} is skipped: ${why}`,
      )
    const checked = <S extends v.GenericSchema>(schema: S, value: unknown): v.InferOutput<S> | undefined => {
      const { output, mistakes } = checkBySchema(schema, value)
      return mistakes[0] ? skip(formatMistake(mistakes[0])) : output
    }
    const takes = (matcher: string): boolean | undefined => {
      try {
        return subject === undefined || matcher === '' || matcher === '*' || matches(matcher, subject)
      } catch {
        return skip(`its matcher ${JSON.stringify(matcher)} is not a regular expression`)
      }
    }
    for (const given of checked(v.array(v.unknown()), groups) ?? []) {
      const group = checked(Group, given)
      for (const each of group && takes(group.matcher ?? '') ? group.hooks : []) {
        const entry = hookEntryOf(`${input.hook_event_name}`, group?.matcher, each)
        if (!isAdmitted(owner?.mod?.slot.narrowed, 'hooks', entry)) continue
        if (each.type === 'http' && input.hook_event_name === 'SessionStart') {
          skip('as in Claude Code, this event takes no http hook')
          continue
        }
        const schema = each.type === 'command' ? Command : each.type === 'http' && Http
        const hook = schema
          ? checked(schema, each)
          : skip(`its type is ${each.type}, and only command and http run here`)
        if (!hook || (hook.if !== undefined && !(await holds(hook.if, input, all.host)))) continue
        found.set(JSON.stringify([owner?.dir, hook.type === 'http' ? hook.url : [hook.command, hook.args], hook.if]), {
          ...hook,
          owner,
        })
      }
    }
  }
  return [...found.values()]
}
