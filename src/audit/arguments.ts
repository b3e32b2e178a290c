// Reads the arguments of a call out of the cells that the flow left.
import { type Cell, isConstant, isShape, type ObjectValue, UNKNOWN } from './flow/values.ts'

export const shapesIn = (cell?: Cell): ObjectValue[] =>
  [...(cell?.values ?? [])].filter(isShape).flatMap(shape => (shape.merges ? [...shape.merges.members] : shape))

/** The texts that some cells may hold. It is never empty: what was not followed is `UNKNOWN`. */
export function textsOf(...cells: (Cell | undefined)[]): string[] {
  const texts = cells.flatMap(cell => [...(cell?.values ?? [])].filter(isConstant).map(String))
  return texts.length > 0 ? [...new Set(texts)] : [UNKNOWN]
}

/** Where the objects in a cell may hold a field. An object from outside holds anything. */
export function fieldOf(cell: Cell | undefined, name: string): Cell[] {
  if (!cell) return []
  const held = shapesIn(cell).flatMap(({ fields, anywhere }) => {
    const own = fields.get(name)
    // In `{ ...e, tool: 'Read' }` the field that is spelled out is the one that counts.
    return own?.values.size && [...anywhere.values].every(value => value === UNKNOWN)
      ? own
      : [own ?? [], anywhere].flat()
  })
  return cell.values.has(UNKNOWN) ? [...held, cell] : held
}

/** Command lines that between them show each word that a list may hold, in its place. */
export function commandLines(cells: readonly (Cell | undefined)[]): string[][] {
  const lines = cells.flatMap(shapesIn).flatMap(({ fields, known, anywhere, tail }) => {
    const places = Array.from({ length: Math.max(known, 1) }, (_, index) =>
      textsOf(fields.get(String(index)), anywhere, known === 0 ? tail : undefined),
    )
    const later = [tail, ...[...fields].flatMap(([key, cell]) => (Number(key) >= known ? cell : []))]
    const rest = later.some(cell => cell.values.size > 0) ? textsOf(...later) : []
    const usual = places.map(([first = UNKNOWN]) => first)
    const variants = places.flatMap((words, index) =>
      index === 0 ? [usual] : words.slice(1).map(word => usual.with(index, word)),
    )
    // The order of the rest is not known, so each of them takes a turn at being first.
    const endings = rest.length > 0 ? rest.map(word => [word, ...rest.filter(other => other !== word)]) : [[]]
    return (places[0] ?? []).flatMap(program =>
      variants.flatMap(line => endings.map(end => [...line.with(0, program), ...end])),
    )
  })
  const others = cells.flatMap(cell => [...(cell?.values ?? [])].filter(isConstant).map(text => [String(text)]))
  return lines.length + others.length > 0 ? [...lines, ...others] : [[UNKNOWN]]
}

/** What a field of an optional object may be set to. It is empty if the field is left out. */
export function settingsOf(cell: Cell | undefined, name: string): string[] {
  const held = fieldOf(cell, name).filter(({ values }) => values.size > 0)
  return held.length > 0 ? textsOf(...held) : []
}
