import { printable } from '../../base/text.ts'

/** Text that is already markup. */
export class Markup {
  constructor(readonly text: string) {}
}

type Hole = string | number | Markup | readonly Hole[]

function fill(hole: Hole): string {
  if (hole instanceof Markup) return hole.text
  if (typeof hole === 'object') return hole.map(fill).join('')
  return printable(String(hole)).replace(/[&<>"']/g, character => `&#${character.charCodeAt(0)};`)
}

/** A template whose holes are escaped, unless they are markup themselves. */
export const html = (strings: TemplateStringsArray, ...holes: Hole[]): Markup =>
  new Markup(String.raw({ raw: strings }, ...holes.map(fill)))
