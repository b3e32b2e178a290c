import * as v from 'valibot'
import { about, defineTool, filePath } from '../define.ts'
import type { ToolContext } from '../tool.ts'
import { bytesOf, exactText, save } from './files.ts'
import { cellIds, isNotebook, joined, languageOf, type Notebook, parseNotebook } from './notebook.ts'

const cellType = v.picklist(['code', 'markdown'])

const parameters = {
  notebook_path: filePath,
  cell_id: v.optional(about(v.string(), 'The cell, as Read names it. A new cell goes after it, or else first')),
  new_source: about(v.string(), 'All that the cell should hold'),
  cell_type: v.optional(about(cellType, 'Needed for a new cell')),
  edit_mode: v.optional(about(v.picklist(['replace', 'insert', 'delete']), 'replace by default')),
}
type Input = v.InferOutput<v.ObjectSchema<typeof parameters, undefined>>

/** Finds the cell, or throws where the edit cannot be made. */
async function open({ notebook_path: file, cell_id, cell_type, edit_mode }: Input, { world, seen }: ToolContext) {
  if (!isNotebook(file)) throw new Error(`${file} is not a Jupyter notebook. Use Edit.`)
  if (edit_mode === 'insert' && !cell_type) throw new Error('A new cell needs a cell_type')
  if (edit_mode !== 'insert' && cell_id === undefined) throw new Error('cell_id is needed, except for a new cell')
  const bytes = await bytesOf(world.files, file)
  if (!bytes) throw new Error(`File does not exist: ${file}`)
  await seen?.check(file, bytes, 'cell')
  const text = exactText(bytes, file)
  const notebook = parseNotebook(text, file)
  const named = cellIds(notebook).indexOf(cell_id ?? '')
  const index = named >= 0 ? named : Number(/^cell-(\d+)$/.exec(cell_id ?? '')?.[1] ?? -1)
  if (cell_id !== undefined && !notebook.cells[index]) throw new Error(`${file} has no cell ${cell_id}`)
  return { text, notebook, index }
}

/** What a code cell printed belongs to its old source. */
function withSource(cell: Partial<Notebook['cells'][number]>, cell_type: string, source: string) {
  const { outputs: _, execution_count: __, ...plain } = cell
  return cell_type === 'code'
    ? { ...cell, cell_type, source, outputs: [], execution_count: null }
    : { ...plain, cell_type, source }
}

export const notebookEdit = defineTool(parameters, {
  name: 'NotebookEdit',
  description: 'Replaces, inserts or deletes one cell of a Jupyter notebook. Read the notebook first.',
  actsAs: 'fs.write',
  pathOf: input => input.notebook_path,
  shape: v.object({
    ...{ new_source: v.string(), cell_type: v.string(), language: v.string(), edit_mode: v.string() },
    ...{ notebook_path: v.string(), original_file: v.string(), updated_file: v.string() },
  }),
  validate: open,
  async run(input, context) {
    const { notebook_path, new_source, edit_mode = 'replace' } = input
    const { text: original_file, notebook, index } = await open(input, context)
    const { cells, nbformat, nbformat_minor } = notebook
    const old = edit_mode === 'insert' ? undefined : cells[index]
    const cell_type = input.cell_type ?? old?.cell_type ?? 'code'
    const hasIds = Number(nbformat) > 4 || Number(nbformat_minor) >= 5
    const cell_id = old ? input.cell_id : hasIds ? context.world.randomUUID().replaceAll('-', '').slice(-8) : undefined
    const idsBefore = cellIds(notebook)
    if (!old) cells.splice(index + 1, 0, withSource({ id: cell_id, metadata: {} }, cell_type, new_source))
    else if (edit_mode === 'delete') cells.splice(index, 1)
    else cells[index] = withSource(old, cell_type, new_source)

    const updated_file = `${JSON.stringify(notebook, null, 1)}${original_file.endsWith('\n') ? '\n' : ''}`
    // Cells that go by place have moved, so the model must read them again before it names one.
    const hasMoved = edit_mode !== 'replace' && idsBefore.slice(index + 1).some(id => /^cell-\d+$/.test(id))
    await save(notebook_path, Buffer.from(updated_file), context, !hasMoved)
    return {
      ...{ new_source, cell_type, language: languageOf(notebook), edit_mode, cell_id, error: '' },
      ...(old && { old_source: joined(old.source), old_cell_type: old.cell_type }),
      ...{ notebook_path, original_file, updated_file },
    }
  },
  render: ({ edit_mode, cell_id }) =>
    `${{ replace: 'Updated', insert: 'Inserted', delete: 'Deleted' }[edit_mode]} ${cell_id ? `cell ${cell_id}` : 'a cell'}`,
})
