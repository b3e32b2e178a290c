// The dialogs: a mod's question, a tool's permission, and /config.

import type { ConfigRow } from 'claude-code'
import type { Fields } from '../api/methods.ts'
import { paintCode } from '../paint/code.ts'
import { align, clean, hangText, oneLine, wrap } from '../paint/lines.ts'
import type { Theme } from '../paint/theme.ts'
import type { Question } from '../ui/screen.ts'
import type { DialogSpec } from './dialog.ts'

export interface PermissionAsk {
  readonly tool: string
  readonly input: Fields
  readonly reason?: string
  answer(choice: 'once' | 'always' | 'no'): void
}

const PERMISSIONS = ['once', 'always', 'no'] as const
const DIFF_SIGNS: Record<string, string> = { old_string: '-', new_string: '+', content: '+' }

export function askDialog(question: Question): DialogSpec {
  const { plugin, header, options, descriptions, multiSelect } = question
  return {
    title: `${plugin} asks · ${header}`,
    body: width => wrap(clean(question.question), width),
    options: options.map((label, index) => [label, descriptions[index]].filter(Boolean).join(' · ')),
    multiSelect,
    free: { placeholder: 'Something else' },
    answer: (chosen, text) =>
      question.answer([...chosen.map(index => options[index]), text].filter(Boolean).join(', ')),
    dismiss: () => question.dismiss(),
  }
}

/** Every argument is shown whole: the person allows what they can read. */
export function permissionDialog({ tool, input, reason, answer }: PermissionAsk, theme: Theme): DialogSpec {
  const paintArgument = (name: string, value: unknown, width: number): string[] => {
    const text = typeof value === 'string' ? value : String(JSON.stringify(value))
    const sign = Object.hasOwn(DIFF_SIGNS, name) && DIFF_SIGNS[name]
    if (!sign) return hangText(theme.dim(`${oneLine(name)}: `), clean(text), width)
    return paintCode({ source: text.replace(/\n$/, '').replace(/^/gm, `${sign} `), format: 'diff' }, width, theme)
  }
  return {
    title: `Allow ${tool}?`,
    body: width => [
      ...Object.entries(input).flatMap(([name, value]) => paintArgument(name, value, width)),
      ...(reason ? wrap(theme.dim(clean(reason)), width) : []),
    ],
    options: ['Yes', 'Yes, and do not ask again in this session', 'No'],
    answer: ([index = -1]) => answer(PERMISSIONS[index] ?? 'no'),
    dismiss: () => answer('no'),
  }
}

/** Shows a dialog, and resolves to its answer, or to nothing when it is dismissed. */
export type Ask = (spec: Omit<DialogSpec, 'answer' | 'dismiss'>) => Promise<[number[], string] | undefined>

export async function pickOption(rows: readonly ConfigRow[], ask: Ask): Promise<ConfigRow | undefined> {
  const answer = await ask({
    title: 'Options',
    body: width => wrap('A change reloads its mod and lasts for this session.', width),
    options: align(rows.map(({ key, value, label }) => [key, JSON.stringify(value) ?? '', label].map(oneLine))),
  })
  return rows[answer?.[0][0] ?? -1]
}

export async function askForValue(row: ConfigRow, ask: Ask): Promise<string | undefined> {
  const options = row.kind === 'boolean' ? ['true', 'false'] : (row.options ?? [])
  const answer = await ask({
    title: row.key,
    body: width => wrap(clean(row.description ?? row.label), width),
    options,
    selected: Math.max(0, options.indexOf(String(row.value))),
    free: options.length > 0 ? undefined : { placeholder: row.kind, text: String(row.value ?? '') },
  })
  return answer && (options[answer[0][0] ?? -1] ?? answer[1])
}
