// Jupyter notebooks, as Read shows them and as NotebookEdit changes them.
import * as v from 'valibot'
import { messageOf } from '../../../base/errors.ts'

const Lines = v.union([v.string(), v.array(v.string())])
const Output = v.looseObject({
  output_type: v.string(),
  text: v.optional(Lines),
  data: v.optional(v.looseObject({ 'text/plain': v.optional(Lines) })),
  traceback: v.optional(v.array(v.string())),
})
const Cell = v.looseObject({
  id: v.optional(v.string()),
  cell_type: v.string(),
  source: Lines,
  outputs: v.optional(v.array(Output)),
})
const Notebook = v.looseObject({
  cells: v.array(Cell),
  metadata: v.optional(v.looseObject({ language_info: v.optional(v.looseObject({ name: v.optional(v.string()) })) })),
})
export type Notebook = v.InferOutput<typeof Notebook>

export const isNotebook = (file: string): boolean => /\.ipynb$/i.test(file)

export const joined = (lines: string | readonly string[] = ''): string => [lines].flat().join('')

export const languageOf = ({ metadata }: Notebook): string => metadata?.language_info?.name ?? 'python'

/** Older notebooks have no ids, so their cells go by place. */
export const cellIds = ({ cells }: Notebook): string[] => cells.map(({ id }, index) => id ?? `cell-${index}`)

export function parseNotebook(text: string, file: string): Notebook {
  try {
    const notebook: unknown = JSON.parse(text.replace(/^\ufeff/, ''))
    // Not `v.parse`, whose copy would put the keys in another order.
    v.assert(Notebook, notebook)
    return notebook
  } catch (error) {
    throw new Error(`${file} is not a Jupyter notebook: ${messageOf(error)}`)
  }
}

export function cellsOf(notebook: Notebook) {
  const ids = cellIds(notebook)
  return notebook.cells.map(({ cell_type: cellType, source, outputs = [], execution_count }, index) => ({
    ...{ cellType, source: joined(source), cell_id: ids[index] },
    ...(cellType === 'code' && { language: languageOf(notebook) }),
    ...(typeof execution_count === 'number' && { execution_count }),
    ...(outputs.length > 0 && {
      outputs: outputs.map(({ output_type, text, data, traceback }) => ({
        output_type,
        text: traceback?.join('\n') ?? joined(text ?? data?.['text/plain']),
      })),
    }),
  }))
}

export const renderCells = (cells: ReturnType<typeof cellsOf>): string =>
  cells
    .flatMap(({ cell_id, cellType, source, outputs = [] }) => [
      `<cell id="${cell_id}" type="${cellType}">\n${source}\n</cell>`,
      ...outputs.map(({ text }) => `<output>\n${text}\n</output>`),
    ])
    .join('\n') || 'The notebook has no cells.'
