export interface Alarm {
  readonly due: number
  /** Breaks ties: the alarm that was set first fires first. */
  readonly order: number
  readonly callback: () => void
  /** Its place in the heap, or -1 outside it. */
  index: number
}

const isBefore = (a: Alarm, b: Alarm): boolean => a.due < b.due || (a.due === b.due && a.order < b.order)

/** A binary heap whose items know their place, so that a cancelled alarm leaves at once and holds no memory. */
export class AlarmHeap {
  readonly #items: Alarm[] = []

  get first(): Alarm | undefined {
    return this.#items[0]
  }

  add(alarm: Alarm): void {
    this.#settle(alarm, this.#items.length)
  }

  remove(alarm: Alarm): void {
    const { index } = alarm
    if (index < 0) return
    alarm.index = -1
    const last = this.#items.pop()
    if (last && last !== alarm) this.#settle(last, index)
  }

  /** Moves the hole at `from` up or down to where `alarm` belongs, and fills it. */
  #settle(alarm: Alarm, from: number): void {
    const items = this.#items
    let hole = from
    const fillWith = (other: Alarm): void => {
      const vacated = other.index
      items[hole] = other
      other.index = hole
      hole = vacated
    }
    while (hole > 0) {
      const parent = items[(hole - 1) >> 1]
      if (!parent || !isBefore(alarm, parent)) break
      fillWith(parent)
    }
    for (;;) {
      const left = items[2 * hole + 1]
      const right = items[2 * hole + 2]
      const child = left && right && isBefore(right, left) ? right : left
      if (!child || !isBefore(child, alarm)) break
      fillWith(child)
    }
    fillWith(alarm)
  }
}
