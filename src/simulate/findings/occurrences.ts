import { entry } from '../../base/maps.ts'
import { times } from './wording.ts'

/** Worded at the end, when it is known how often it happened. */
export type Wording = (count: number) => string

const MAX_VARIANTS = 3

/** The times that one line broke one rule. Each variant, such as an error's text, is counted and worded apart. */
export class Occurrences {
  readonly #variants = new Map<string, { count: number; wording: Wording }>()
  #others = 0

  /** A variant is told in its latest words. */
  add(wording: Wording, variant = ''): void {
    if (this.#variants.size === MAX_VARIANTS && !this.#variants.has(variant)) {
      this.#others++
      return
    }
    const known = entry(this.#variants, variant, () => ({ count: 0, wording }))
    known.count++
    known.wording = wording
  }

  get message(): string {
    const told = [...this.#variants.values()].map(({ count, wording }) => wording(count))
    if (this.#others > 0) told.push(`It also happened ${times(this.#others)} in other ways`)
    return told.reduce((text, next) => `${text.replace(/\.$/, '')}. ${next}`)
  }
}
