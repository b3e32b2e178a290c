import fc from 'fast-check'
import { expect, test } from 'vitest'
import { Series, timesOf } from './series.ts'

function seriesOf(times, grain = 0) {
  const series = new Series(grain)
  for (const time of times) series.add(time)
  return series
}

test('a series gives back every time that it was given', () => {
  fc.assert(
    fc.property(fc.array(fc.nat(3), { maxLength: 50, size: 'max' }), gaps => {
      const times = gaps.map((_, index) => gaps.slice(0, index + 1).reduce((sum, gap) => sum + gap))
      expect([...timesOf(seriesOf(times).runs)]).toEqual(times)
    }),
    { seed: 1 },
  )
})

test('a steady timer takes three numbers', () => {
  expect(seriesOf(Array.from({ length: 1000 }, (_, index) => 30 * (index + 1))).runs).toEqual([30, 30, 1000])
})

test('with a grain it keeps one time for each stretch, and counts them all', () => {
  const series = seriesOf([0, 3, 9, 10, 35, 36], 10)
  expect([[...timesOf(series.runs)], series.count]).toEqual([[0, 10, 30], 6])
})
