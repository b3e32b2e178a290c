// How each kind of thing looks in the transcript. All text from outside is cleaned here.

import path from 'node:path'
import manifest from '../../package.json' with { type: 'json' }
import type { Fields } from '../api/methods.ts'
import type { Position } from '../base/errors.ts'
import type { Failure } from '../kernel/trace.ts'
import { paintCode } from '../paint/code.ts'
import { clean, hang, hangText, oneLine, truncate, widthOf, wrap } from '../paint/lines.ts'
import { paintMarkdown } from '../paint/markdown.ts'
import type { Theme } from '../paint/theme.ts'
import { sourceLineAt } from '../plugin/files.ts'
import { describeFailure } from '../session/failures.ts'
import type { TranscriptRow } from './transcript.ts'

export interface ToolUse {
  readonly tool: string
  readonly input: Fields
  /** Unset while it runs. */
  readonly outcome?: { readonly text: string; readonly isError?: boolean }
}

const RESULT_LINES = 3
/** The argument that says most about a call, in order of preference. */
const SUBJECTS = ['command', 'pattern', 'file_path', 'path', 'url', 'description']

/** From the working folder, for a file inside it. */
export function shorten(file: string, cwd: string): string {
  const relative = path.relative(cwd, path.resolve(cwd, file))
  return relative.startsWith('..') || relative === '' ? file : relative
}

export class Rows {
  constructor(
    private readonly theme: Theme,
    private readonly cwd: string,
  ) {}

  welcome(mods: readonly string[], advice: readonly string[]): TranscriptRow {
    const { theme } = this
    const title = `${theme.style('tickover', { bold: true, color: 'claude' })} ${theme.dim(manifest.version)}`
    return width => wrap(`${title}  ${oneLine(mods.join(', '))}\n${theme.dim(clean(advice.join('\n')))}`, width)
  }

  prompt(text: string, mod?: string): TranscriptRow {
    const { theme } = this
    const sender = mod === undefined ? '' : `${theme.tint('merged', `sent by ${oneLine(mod)}`)}\n`
    return width => hangText(theme.dim('❯ '), sender + theme.bold(clean(text)), width)
  }

  reply(text: string): TranscriptRow {
    return width => hang('● ', paintMarkdown(text, width - 2, this.theme))
  }

  output(text: string, isError = false): TranscriptRow {
    return width => hangText(this.theme.dim('  └ '), this.theme.tint(isError ? 'error' : 'text', clean(text)), width)
  }

  note(text: string): TranscriptRow {
    return width => hangText(this.theme.dim('· '), this.theme.dim(clean(text)), width)
  }

  tool({ tool, input, outcome }: ToolUse): TranscriptRow {
    const { theme } = this
    const name = SUBJECTS.find(key => typeof input[key] === 'string')
    const given = name ? String(input[name]) : JSON.stringify(input).slice(1, -1)
    const subject = oneLine((name?.endsWith('path') ? shorten(given, this.cwd) : given).slice(0, 500))
    const mark = !outcome ? theme.dim('○') : outcome.isError ? theme.tint('error', '✗') : theme.tint('success', '✓')
    const lines = outcome?.text.trimEnd().split('\n') ?? []
    const shown = lines.slice(0, RESULT_LINES).map(line => oneLine(line.trimEnd().slice(0, 500)))
    if (lines.length > RESULT_LINES) shown.push(`… ${lines.length - RESULT_LINES} more`)
    const result = hang('  └ ', shown).map(line => (outcome?.isError ? theme.tint('error', line) : theme.dim(line)))
    return width => [`${mark} ${theme.bold(oneLine(tool))}(${subject})`, ...result].map(line => truncate(line, width))
  }

  /** `doing` is its latest tool call while it runs. */
  subagent(title: string, status: string, toolUses: number, doing?: ToolUse): TranscriptRow {
    const { theme } = this
    const head = theme.dim(`  ◇ ${oneLine(title)} · ${status} · ${toolUses} tool call${toolUses === 1 ? '' : 's'}`)
    return width => [truncate(head, width), ...(doing ? hang('    ', this.tool(doing)(width - 4)) : [])]
  }

  failure(failure: Failure): TranscriptRow {
    const { theme } = this
    const { position } = failure
    const place = position && { ...position, file: shorten(position.file, this.cwd) }
    const message = clean(describeFailure({ ...failure, position: place }))
    const source = position && sourceLineAt(position)
    return width => [
      ...hangText(theme.tint('error', '✗ '), theme.tint('error', message), width),
      ...(position && source !== undefined ? hang('  ', this.#excerpt(source, position, width - 2)) : []),
    ]
  }

  #excerpt(source: string, { file, line, column }: Position, width: number): string[] {
    const { theme } = this
    const gutter = `${' '.repeat(String(line).length)} │ `
    // A long line is shown from a little before the fault.
    const before = source.slice(0, (column ?? 1) - 1)
    const isFar = widthOf(clean(before)) > width - gutter.length - 10
    const lead = isFar ? `…${before.slice(-(width >> 2))}` : before.trimStart()
    const shown = lead + source.slice(before.length, before.length + width)
    const code = paintCode({ source: shown, path: file, startLine: line, wrap: 'truncate-end' }, width, theme)
    const caret = theme.dim(gutter) + ' '.repeat(widthOf(clean(lead))) + theme.tint('error', '^')
    return column === undefined ? code : [...code, caret]
  }
}
