import type { Fields } from '../../api/methods.ts'
import { textOf } from '../../base/text.ts'
import type { RecordedCall, RecordedResult } from './entries.ts'

const listOf = (text: string): string[] => (/^No (files|matches) found/.test(text) ? [] : text.split('\n'))

const SHAPES = new Map<string, (input: Fields, text: string) => unknown>(
  Object.entries({
    Bash: (_, stdout) => ({ stdout, stderr: '', interrupted: false, isImage: false }),
    Read({ file_path: filePath }, text) {
      const lines = [...text.matchAll(/^ *(\d+)[\t→](.*)$/gm)]
      const [startLine, totalLines] = [Number(lines[0]?.[1] ?? 1), Number(lines.at(-1)?.[1] ?? 0)]
      const content = lines.map(([, , line]) => line).join('\n')
      return { type: 'text', file: { filePath, content, numLines: lines.length, startLine, totalLines } }
    },
    Write: ({ file_path: filePath, content }, text) => ({
      ...{ type: text.startsWith('File created') ? 'create' : 'update', filePath, content },
      ...{ structuredPatch: [], originalFile: null },
    }),
    Edit: ({ file_path: filePath, old_string: oldString, new_string: newString, replace_all }) => ({
      ...{ filePath, oldString, newString, replaceAll: replace_all === true },
      ...{ originalFile: null, structuredPatch: [], userModified: false },
    }),
    Glob: (_, text) => ({ filenames: listOf(text), numFiles: listOf(text).length, durationMs: 0, truncated: false }),
    Grep({ output_mode: mode = 'files_with_matches' }, text) {
      if (mode !== 'files_with_matches') return { mode, numFiles: 0, filenames: [], content: text }
      const filenames = listOf(text.replace(/^Found \d+ files?.*\n/, ''))
      return { mode, numFiles: filenames.length, filenames }
    },
  } satisfies Record<string, (input: Fields, text: string) => unknown>),
)

/** What hooks hear of a call. Where only the model's text was recorded, the tool's own shape is made from that. */
export const resultOf = ({ name, input }: RecordedCall, { result, content }: RecordedResult): unknown =>
  result ?? SHAPES.get(name)?.(input, textOf(content)) ?? content
