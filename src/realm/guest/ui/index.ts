import { SURFACES, type Surface } from '../../../api/elements.ts'
import type { Fields } from '../../../api/methods.ts'
import { watch } from '../changes.ts'
import type { Adapter } from '../hooks.ts'
import { buildTable, type Table } from './constructors.ts'
import type { Draft } from './jsx.ts'
import { restyle } from './restyle.ts'
import { seal } from './seal.ts'
import { fillSlots, withSlots } from './slots.ts'

export { Fragment, h } from './jsx.ts'

interface Runtime {
  readonly plugin: { readonly name: string; readonly root: string }
  expose(listener: (...args: never[]) => unknown): number
  ask(service: string, args: unknown): Promise<unknown>
  site(): string | undefined
}

export interface Ui {
  /** `$.ui.resolve`. */
  resolve(e: { readonly surface?: unknown } | undefined): Table
  /** `$.ui.render`. */
  render(args: unknown): Promise<unknown>
  /** A `ui.render` hook's result as plain data. The screen releases its handles when the drawing is replaced. */
  sealResult(tree: unknown): unknown
  /** What `next(e)` gives a `ui.render` hook. */
  openResult(tree: unknown): unknown
  /** A table crosses as the handle of a function that applies it to a tree. */
  readonly tableAdapter: Adapter
}

const stepsOf = (path: string): string[] => path.split(/[\\/]/).filter(step => step !== '' && step !== '.')

/** The path from `root` of what `file` calls `relative`. */
function pathFrom(root: string, file: string, relative: string): string {
  const steps = stepsOf(file).slice(stepsOf(root).length, -1)
  for (const step of stepsOf(relative)) {
    if (step === '..' && steps.length > 0 && steps.at(-1) !== '..') steps.pop()
    else steps.push(step)
  }
  return steps.join('/')
}

const takesPart = ({ type, props, press }: Draft): boolean =>
  type === 'Box' || type === 'Text' || (type === 'Markdown' && props?.key !== undefined && !press)

/** `onUndrawable` hears of an element that the surface lacks, made with no children to stand in for it. */
export function installUi(
  { plugin, expose, ask, site }: Runtime,
  onUndrawable: (element: string, surface: Surface) => void,
): Ui {
  const tables = new Map<unknown, Table>()
  /** Trees that a hook got from beneath. Passed on as they are, they stay their author's. */
  const received = new WeakSet<object>()

  function tableFor(surface: Surface): Table {
    const told = new Set<string>()
    const tellOnce = (type: string): void => {
      if (!told.has(type)) onUndrawable(type, surface)
      told.add(type)
    }
    return buildTable(surface, path => pathFrom(plugin.root, site() ?? '', path), tellOnce)
  }

  const answered = new Map<unknown, Table>()
  const ui: Ui = {
    tableAdapter: {
      open: result => answered.get((result as Fields).handle) ?? ui.resolve(result as Fields),
      seal(table) {
        if (typeof table !== 'object' || table === null) throw new TypeError('a ui.resolve hook returns a table')
        const apply = (tree: Draft, surface: Surface): Draft =>
          seal(restyle(tree, plugin.name, table, ui.resolve({ surface })), plugin.name, expose)
        const handle = expose(apply)
        answered.set(handle, table as Table)
        return { handle }
      },
    },

    resolve(e) {
      const surface = e?.surface as Surface
      if (!SURFACES.includes(surface)) {
        throw new TypeError(`$.ui.resolve takes a render hook's e, whose surface is one of ${SURFACES.join(', ')}`)
      }
      const table = tables.get(surface) ?? tableFor(surface)
      tables.set(surface, table)
      watch(table)
      return table
    },

    async render(args) {
      const slots: unknown[] = []
      return fillSlots(await ask('ui.render', withSlots(args, slots)), slots)
    },

    sealResult(tree) {
      const sealed = seal(tree, plugin.name, expose)
      if (takesPart(sealed) && !received.has(tree as object)) sealed.part = { plugin: plugin.name }
      return sealed
    },

    openResult(tree) {
      if (typeof tree === 'object' && tree !== null) received.add(tree)
      return tree
    },
  }
  return ui
}
