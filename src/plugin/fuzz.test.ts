import { execFileSync } from 'node:child_process'
import path from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { folder } from '../../test/support/cli.ts'
import { runProgram } from '../../test/support/program.ts'
import { InputError } from '../base/errors.ts'
import { linkProgram } from './link.ts'
import { inlinePlugin } from './plugin.ts'

const seed = 20_358

const EXPORTS = [
  n => `export const f${n} = () => ++v${n}`,
  n => `export function f${n}() { return this ?? ++v${n} }`,
  n => `export { local as f${n} }\nfunction local() { return ++v${n} }`,
]
const DEFAULTS = [n => `() => ${n}`, n => `function () { return ${n} }`, n => `function named() { return ${n} }`]
const USES = [
  (to, as) => [`import { f${to} as ${as} } from './${to}.mjs'`, `${as}()`],
  (to, as) => [`import { v${to} as ${as} } from './${to}.mjs'`, `seen.push({ ${as} }, (${as} => ${as})('hidden'))`],
  (to, as) => [`import ${as} from './${to}.mjs'`, `seen.push(${as}())`],
  (to, as) => [
    `import * as ${as} from './${to}.mjs'`,
    `seen.push(Object.entries(${as}).filter(([k]) => k[0] === 'v').sort())`,
  ],
  to => [`export * from './${to}.mjs'`, ''],
  (to, as) => [`export { v${to} as v_${as} } from './${to}.mjs'`, ''],
  to => [`import './${to}.mjs'`, ''],
]

const pick = list => fc.constantFrom(...list)
const moduleShape = fc.record({
  exported: pick(EXPORTS),
  fallback: pick(DEFAULTS),
  uses: fc.array(fc.tuple(pick(USES), fc.nat(4)), { maxLength: 4 }),
  newline: pick(['\n', '\r\n', ';']),
  hasCycles: fc.boolean(),
})

/** Five modules that note the order in which they run, and later what they see of each other. */
function filesOf(shapes) {
  const files = shapes.map(({ exported, fallback, uses, newline }, n) => {
    const allowed = uses.filter(([, to]) => shapes[0].hasCycles || to > n)
    const parts = allowed.map(([use, to], index) => use(to, `i${n}_${index}`))
    const lines = [
      `seen.push('ran ${n}')`,
      ...parts.map(([statement]) => statement),
      `export let v${n} = 0`,
      exported(n),
      `export default ${fallback(n)}`,
      `later.push(() => {${parts.map(([, statement]) => statement).join(newline)}})`,
    ]
    return [`${n}.mjs`, lines.join(newline)]
  })
  return Object.fromEntries(files)
}

test("a linked program does what Node's own modules do, in cycles too", async () => {
  const programs = fc.sample(fc.array(moduleShape, { minLength: 5, maxLength: 5 }), { seed, numRuns: 150 }).map(filesOf)
  const root = folder({
    ...Object.fromEntries(
      programs.flatMap((files, index) => Object.entries(files).map(([name, text]) => [`${index}/${name}`, text])),
    ),
    'run.mjs': `for (let index = 0; index < ${programs.length}; index++) {
      Object.assign(globalThis, { seen: [], later: [] })
      await import(\`./\${index}/0.mjs\`)
      for (const step of [...later, ...later]) step()
      console.log(JSON.stringify(seen))
    }`,
  })
  const expected = execFileSync(process.execPath, [path.join(root, 'run.mjs')], { encoding: 'utf8' }).split('\n')
  for (const [index, files] of programs.entries()) {
    const globals = { seen: [], later: [] }
    await runProgram(linkProgram(root, `${index}/0.mjs`, {}), { globals })
    for (const step of [...globals.later, ...globals.later]) step()
    expect(JSON.stringify(globals.seen), JSON.stringify(files, null, 1)).toBe(expected[index])
  }
})

const ATOMS = [
  '$',
  '$.fs',
  '$.fs.read',
  '$.fs.read("a")',
  '$.ui.log(e)',
  '$.plugin.name',
  'next',
  'next(e)',
  'on',
  'e',
  '"$.a.b()"',
]
const WRAPS = [
  a => `[${a}]`,
  a => `({ a: ${a} })`,
  a => `(${a} as any)`,
  a => `(${a})!`,
  a => `(() => ${a})()`,
  a => `(x => x)(${a})`,
  a => `($ => ${a})`,
  a => `\`\${${a}}\``,
  a => `(${a})?.fs`,
  a => `(${a}).fs`,
  a => `(${a}).list`,
  a => `(${a})()`,
  a => `(${a})['fs']`,
  a => `(e ? ${a} : 0)`,
  a => `(0, ${a})`,
  a => `(typeof (${a}))`,
  a => `<e a={${a}}/>`,
  a => `(class { static a = ${a} })`,
  a => `(({ a = ${a} }) => a)({})`,
]
const expression = fc
  .tuple(pick(ATOMS), fc.array(pick(WRAPS), { maxLength: 4 }))
  .map(([atom, wraps]) => wraps.reduce((inner, wrap) => wrap(inner), atom))

function loadOrRefuse(source) {
  try {
    return inlinePlugin({ name: 'fuzz', root: import.meta.dirname, source })
  } catch (error) {
    if (error instanceof InputError && error.position) return undefined
    throw error
  }
}

test('a module that passes the scan calls nothing on $ that the scan did not list', async () => {
  let accepted = 0
  const property = fc.asyncProperty(fc.array(expression, { minLength: 1, maxLength: 2 }), async expressions => {
    const body = expressions.map(one => `try { const kept = ${one}; kept.fs.remove() } catch {}`).join('\n')
    const plugin = loadOrRefuse(`on => { on('turn.start', ($, e, next) => { ${body} }) }`)
    if (!plugin) return
    accepted++
    const called = []
    const noun = name => new Proxy({}, { get: (_, method) => () => void called.push(`${name}.${method}`) })
    const $ = new Proxy({}, { get: (_, name) => (name === 'plugin' ? { name: 'fuzz' } : noun(name)) })
    const { register } = await runProgram(plugin.program, { globals: { h: (_, props) => props.a } })
    register((_, hook) => hook($, {}, () => {}))
    expect(plugin.scan.calls).toEqual(expect.arrayContaining(called))
  })
  await fc.assert(property, { seed, numRuns: 600 })
  expect(accepted).toBeGreaterThan(100)
})

test('damaged source loads, or is refused with its place', () => {
  const source = `async (on: On) => { const A = { plugin: 'p', key: 'k' } as const; enum E { a }
    on('ui.render', { component: ['Pane'], props: { a: /x/ } }, async ($, e, next) => {
      await $.state.set(A, await $.env.get('HOME'), { lasts: 'transcript' })
      return e.a ? next.to(e, 'core') : <Client module="./c.tsx" key={E.a} />
    }).catch(($, e, next) => next(e)) }`
  const tokens = source.split(/(\W)/).filter(token => token)
  const edit = fc.tuple(fc.nat(tokens.length), fc.nat(4), pick([...tokens, '', '...', '?.', '\r\n', '😀']))
  let loaded = 0
  const property = fc.property(fc.array(edit, { minLength: 1, maxLength: 2 }), edits => {
    const damaged = edits.reduce((all, [at, count, token]) => all.toSpliced(at, count, token), tokens)
    if (loadOrRefuse(damaged.join(''))) loaded++
  })
  fc.assert(property, { seed, numRuns: 1500 })
  expect(loaded).toBeGreaterThan(50)
})
