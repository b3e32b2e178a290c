// From a skill to the text that the model reads.

import type { SkillPromptInput, ToolCheckResult } from 'claude-code'
import { processDenialIn } from '../../api/denials.ts'
import type { Cause } from '../../kernel/cause.ts'
import { runToEnd } from '../../worlds/run-to-end.ts'
import { envelopeOf, raiseClassic } from '../context.ts'
import type { AgentLoop } from '../loop/agent-loop.ts'
import { parseFlag } from '../permissions/rules.ts'
import { grantsOf, listOf, type Skill } from './skill.ts'
import { fillIn } from './template.ts'

export interface Use {
  readonly skill: Skill
  readonly args: string
  readonly loop: AgentLoop
  /** Its inline commands are named after this. */
  readonly id: string
  readonly by: 'user' | 'claude' | 'other'
  readonly cause: Cause
  readonly signal: AbortSignal | undefined
}

const SHELL_SECONDS = 120
const MAX_OUTPUT = 30_000

/** Nobody is asked: a command that the rules do not allow stops the skill. */
async function refusalOf(
  { loop, skill, cause }: Use,
  command: string,
  tool_use_id: string,
): Promise<string | undefined> {
  const { kernel, ids } = loop.context
  const denial = processDenialIn(kernel.denied)
  if (denial) return `--deny ${denial} refuses it.`
  const e = { tool: 'Bash', input: { command }, tool_use_id, ...ids }
  const core = (): Promise<ToolCheckResult> => loop.tools.check(e)
  const { decision, reason = 'A hook refused it.' } = await kernel.raise('tool.check', e, { cause, core })
  if (decision !== 'ask') return decision === 'allow' ? undefined : reason
  const isLeftOut = !skill.isTrusted && listOf(skill, 'allowed-tools').length > 0
  return `${reason} ${isLeftOut ? "A project's allowed-tools count with --setting-sources project." : 'Allow it with --allowedTools.'}`
}

async function outputOf({ loop, signal }: Use, command: string): Promise<string> {
  const { world } = loop.context
  const request = {
    argv: ['bash', '--norc', '-c', command],
    cwd: envelopeOf(loop.context).cwd,
    env: world.env,
    input: '',
  }
  const { code, stdout, stderr } = await runToEnd(world, request, SHELL_SECONDS, signal)
  const whole = `${stdout}${stderr}`.trimEnd()
  const output =
    whole.length > MAX_OUTPUT ? `${whole.slice(0, MAX_OUTPUT).toWellFormed()}\n[the rest is left out]` : whole
  // For these, 1 only says that nothing was found, or that two things differ.
  const isAnswer = code === 1 && /(^|[|;&])\s*(grep|rg|diff|test|git (diff|grep)) [^|;&]*$/.test(command)
  if (code !== 0 && !isAnswer) throw new Error(`The command \`${command}\` failed with exit code ${code}: ${output}`)
  return output || '(no output)'
}

/** None runs unless all have permission. One that a hook blocks leaves the reason in its place. */
async function runCommands(use: Use, commands: readonly string[]): Promise<string[]> {
  const { loop, skill, cause, signal } = use
  const idOf = (index: number): string => `${use.id}:preamble-${index}`
  const refused = (command: string, why: string): Error => new Error(`${skill.name} may not run \`${command}\`. ${why}`)
  for (const [index, command] of commands.entries()) {
    const refusal = await refusalOf(use, command, idOf(index))
    if (refusal !== undefined) throw refused(command, refusal)
  }
  const outputs = []
  for (const [index, command] of commands.entries()) {
    const call = { tool_name: 'Bash', tool_input: { command }, tool_use_id: idOf(index) }
    const e = { ...call, command_name: skill.id, command_source: skill.source, invoked_by: use.by }
    const heard = await raiseClassic(loop.context, 'PreSkillShellCommand', e, { cause, signal })
    if (heard.preventContinuation) throw refused(command, heard.stopReason ?? 'A hook stopped it.')
    outputs.push(heard.block === undefined ? await outputOf(use, command) : `(not run: ${heard.block})`)
  }
  return outputs
}

/** Throws where an inline command is refused or fails. A trusted skill's `allowed-tools` hold for the rest of the turn. */
export async function expand(use: Use): Promise<string> {
  const { skill, loop, cause } = use
  const { kernel, sessionId, cwd: root } = loop.context
  const { frontmatter, problem, source, plugin, path, folder } = skill
  const variables = {
    ...{ CLAUDE_PROJECT_DIR: root, CLAUDE_SESSION_ID: sessionId() },
    ...{ CLAUDE_SKILL_DIR: folder, CLAUDE_PLUGIN_ROOT: plugin?.root },
  }
  const written = grantsOf(skill).map(rules =>
    Object.entries(variables).reduce(
      (text, [name, value]) => (value ? text.replaceAll(`\${${name}}`, () => value) : text),
      rules,
    ),
  )
  const { turn } = loop
  let isExpanding = true
  const isInForce = (): boolean => isExpanding || (turn !== undefined && loop.turn === turn)
  loop.permissions.allowWhile(isInForce, parseFlag({ name: `allowed-tools of ${skill.name}`, root }, written))

  const pieces = fillIn(skill, use.args, variables)
  const commands = pieces.flatMap(piece => (typeof piece === 'string' ? [] : piece.command))
  const outputs = await runCommands(use, commands).finally(() => {
    isExpanding = false
  })
  const e = {
    ...{ skill: skill.id, frontmatter, source },
    text: pieces.map(piece => (typeof piece === 'string' ? piece : outputs.shift())).join(''),
    ...(problem && { frontmatterProblem: problem }),
    ...(plugin && { pluginName: plugin.name }),
    ...(path && { path }),
  } as SkillPromptInput
  return (await kernel.raise('skill.prompt', e, { cause, core: ({ text }) => ({ text }) })).text
}
