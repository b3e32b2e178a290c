import { expect, test } from 'vitest'
import { retainLines } from './retain-lines.ts'
import { parseSource } from './source.ts'
import { transpile } from './transpile.ts'

const shapeOf = ({ ast }) =>
  JSON.stringify(ast.body, (key, value) => (['start', 'end', 'parent'].includes(key) ? undefined : value))

test('each call stays on its line, and the program means the same', () => {
  const text = `#!/usr/bin/env node
interface A {
  a: 1
}
at5(); enum Mood { Glad, Sad }; const short = { a: 1, b: 2, c: at5() }
// a comment
const text = \`one
\${at8()}
three\`; at9()
function* numbers() {
  yield (
    at12()
  )
  for (;;) { at14(); break }
  throw (
    /* why */ new Error(at16())
  )
}
class B {
  async run() { await at20() }

  constructor(private readonly a: A) {}
}
const tree = () => {
  return (
    <Box gap={at26()} padding={1}>
      {[].map(() => at27())}
    </Box>
  )
}
at31()
  .then(() => at32())
`
  const { script, makeMap } = transpile(parseSource('/a.tsx', text, 'tsx'))
  const moved = retainLines(script, makeMap()).script
  expect(shapeOf(moved)).toBe(shapeOf(script))
  const calls = moved.text
    .split('\n')
    .flatMap((line, index) => [...line.matchAll(/at(\d+)/g)].map(([, own]) => [Number(own), index + 1]))
  expect(calls).toHaveLength(12)
  // No line may end with `yield`.
  expect(calls.filter(([own, line]) => own !== line)).toEqual([[12, 11]])
})
