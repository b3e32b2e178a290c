import fc from 'fast-check'
import { expect, test } from 'vitest'
import { reworded } from './redraw.ts'

const some = (...values) => fc.constantFrom(...values)
const { element } = fc.letrec(tie => ({
  element: fc.record(
    {
      type: some('Box', 'Text'),
      props: some({}, { a: 1 }, { a: [1] }, { a: { 0: 1 } }, { b: 1 }, { a: undefined }, undefined),
      hover: some({ a: 1 }, undefined),
      press: some({ plugin: 'm', handle: 1 }, { plugin: 'm', handle: 2 }, { plugin: 'other', handle: 1 }),
      children: fc.array(fc.oneof({ maxDepth: 1 }, some('a', 'b'), tie('element')), { maxLength: 1 }),
    },
    { requiredKeys: ['type'], noNullPrototype: true },
  ),
}))

const withoutWords = ({ children, press, ...rest }) => ({
  ...rest,
  ...(press && { press: press.plugin }),
  ...(children && { children: children.map(child => (typeof child === 'string' ? '' : withoutWords(child))) }),
})

test('it gives the new tree, and only where that differs in texts and handlers alone', () => {
  let alike = 0
  fc.assert(
    fc.property(element, element, (tree, sound) => {
      const made = reworded(tree, sound)
      if (!made) return
      alike++
      expect(made).toStrictEqual(tree)
      expect(withoutWords(tree)).toStrictEqual(withoutWords(sound))
    }),
    { seed: 1, numRuns: 30_000 },
  )
  expect(alike).toBeGreaterThan(20)
})

test('what is unchanged is shared', () => {
  const treeOf = text => ({ type: 'Box', children: [{ type: 'Text', children: ['fixed'] }, text] })
  const sound = treeOf('1 s')
  expect(reworded(treeOf('1 s'), sound)).toBe(sound)
  expect(reworded(treeOf('2 s'), sound).children[0]).toBe(sound.children[0])
  expect(sound).toEqual(treeOf('1 s'))
})
