import fc from 'fast-check'
import { expect, test } from 'vitest'
import { IdTable } from './id-table.ts'

test('it holds what a Map would', () => {
  fc.assert(
    fc.property(fc.array(fc.option(fc.nat(8))), steps => {
      const [table, map] = [new IdTable(), new Map()]
      let last = 0
      for (const taken of steps) {
        if (taken === null) {
          table.add(++last, `value ${last}`)
          map.set(last, `value ${last}`)
        } else {
          expect([table.get(taken), table.take(taken)]).toEqual([map.get(taken), map.get(taken)])
          map.delete(taken)
        }
        expect([table.size, table.values()]).toEqual([map.size, [...map.values()]])
      }
    }),
    { seed: 1 },
  )
})
