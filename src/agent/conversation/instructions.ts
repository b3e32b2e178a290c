// What the model is told before the conversation begins.

import path from 'node:path'
import type { ApiContentBlock, InstructionFile, PromptComposeSection, PromptContextBlock } from 'claude-code'
import { decodeText } from '../../base/decode.ts'
import { LIMITS } from '../../base/limits.ts'
import type { Cause } from '../../kernel/cause.ts'
import type { Files } from '../../worlds/world.ts'
import type { Context } from '../context.ts'
import { textBlock } from './history.ts'

export const systemSections = ({ cwd, world }: Context): PromptComposeSection[] => [
  {
    id: 'identity',
    scope: 'shared',
    text: 'You are a coding agent in tickover, an engine that runs mods: plugins that can add tools, watch your tool calls and send you messages.',
  },
  {
    id: 'conduct',
    scope: 'shared',
    text: 'Do what the person asks, using the tools, and answer briefly. When a tool call is refused, say so; do not look for a way around the refusal.',
  },
  { id: 'environment', scope: 'session', text: `The working folder is ${cwd}, on ${world.machine.platform}.` },
]

/** Words from a mod or the engine, marked so that the model does not take them for the person's. */
export const reminder = (text: string): ApiContentBlock => textBlock(`<system-reminder>\n${text}\n</system-reminder>`)

/** Each CLAUDE.md from the root down to `folder`. */
async function instructionFilesOf(files: Files, folder: string): Promise<InstructionFile[]> {
  const parent = path.dirname(folder)
  const above = parent === folder ? [] : await instructionFilesOf(files, parent)
  const file = path.join(folder, 'CLAUDE.md')
  try {
    const { kind, size } = await files.stat(file)
    if (kind !== 'file') return above
    const content = decodeText(await files.read(file, 0, Math.min(size, LIMITS.bytes)))
    return [...above, { path: file, kind: 'project', content }]
  } catch {
    return above
  }
}

function localDate(time: number): string {
  return new Date(time - new Date(time).getTimezoneOffset() * 60_000).toISOString().slice(0, 10)
}

/** Raises `prompt.context`. */
export async function contextBlocks(
  { kernel, world, cwd }: Context,
  cause: Cause,
): Promise<readonly PromptContextBlock[]> {
  const instructionFiles = await instructionFilesOf(world.files, cwd)
  const instructions = instructionFiles.map(file => `The project's instructions in ${file.path}:\n\n${file.content}`)
  const given = [
    ...(instructions.length > 0 ? [{ name: 'claudeMd', text: instructions.join('\n\n') }] : []),
    { name: 'currentDate', text: `The date is ${localDate(world.clock.now())}.` },
  ]
  const e = { blocks: given, instructionFiles }
  const { blocks } = await kernel.raise('prompt.context', e, { cause, core: passed => passed })
  return blocks
}

/** What opens the first message. */
export function openingOf(blocks: readonly PromptContextBlock[]): ApiContentBlock[] {
  return blocks.length > 0 ? [reminder(blocks.map(({ name, text }) => `# ${name}\n${text}`).join('\n\n'))] : []
}
