import fc from 'fast-check'
import { expect, test } from 'vitest'
import { ELEMENTS, SURFACES } from '../api/elements.ts'
import { seal } from '../realm/guest/ui/seal.ts'
import { finishTree } from './finish.ts'
import { checkTree } from './rules.ts'
import { textOf } from './tree.ts'

const value = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constantFrom('k', 1, true, 'diff', { toString: 1 }))
const { element } = fc.letrec(tie => ({
  element: fc.constantFrom(...Object.keys(ELEMENTS), 'engine').chain(type => {
    const { props = {}, required = [] } = ELEMENTS[type] ?? {}
    const fields = Object.fromEntries(Object.keys(props).map(name => [name, value]))
    return fc.record(
      {
        type: fc.oneof({ arbitrary: fc.constant(type), weight: 20 }, { arbitrary: value, weight: 1 }),
        props: fc.oneof(fc.record(fields, { requiredKeys: required }), value),
        hover: value,
        press: value,
        children: fc.array(fc.oneof({ maxDepth: 2 }, fc.string(), tie('element')), { maxLength: 2 }),
      },
      { requiredKeys: ['type'] },
    )
  }),
}))

/** The tree as it reaches the host, unless its own realm throws first. */
function sent(written) {
  try {
    return JSON.parse(JSON.stringify(seal(written, 'm', () => 1)))
  } catch {
    return undefined
  }
}

test('whatever a mod can send is either refused with a reason or can be drawn', () => {
  fc.assert(
    fc.property(element, fc.constantFrom(...SURFACES), (written, surface) => {
      const tree = sent(written)
      if (!tree) return
      const fault = checkTree(tree, { surface, component: 'Pane' })
      expect(fault ?? textOf(finishTree(tree, surface))).toBeTypeOf('string')
    }),
    { numRuns: 2000, seed: 1 },
  )
})
