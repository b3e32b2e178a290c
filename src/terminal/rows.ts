// How a failure looks in the transcript. All text from outside is cleaned here.

import type { Position } from '../base/errors.ts'
import { shorten } from '../chat/looks.ts'
import type { Failure } from '../kernel/trace.ts'
import { paintCode } from '../paint/code.ts'
import { clean, hang, hangText, widthOf } from '../paint/lines.ts'
import type { Theme } from '../paint/theme.ts'
import { sourceLineAt } from '../plugin/files.ts'
import { describeFailure } from '../session/failures.ts'
import type { PaintLines } from './row-painter.ts'

export class Rows {
  constructor(
    private readonly theme: Theme,
    private readonly cwd: string,
  ) {}

  failure(failure: Failure): PaintLines {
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
