import { expect, test } from 'vitest'
import { mod } from '../../test/support/cli.ts'
import { ref, run, start } from '../../test/support/simulate.ts'
import { readPlugin } from './plugin.ts'
import { withProbes } from './probes.ts'

test('each call on $ is marked once, the calls of the state library too', () => {
  const body = `await $.clock.now().then(String); await update($, ${ref('n')}, () => 1); [].push(1)`
  const source = `import { update } from 'claude-code'\ntype Unused = 1\nexport const register = on => {${start(body)}}`
  const [{ code }] = withProbes(readPlugin(mod('probe', source))).program.modules
  expect(code.match(/__module\.calling\(/g)).toHaveLength(2)
})

test.each([
  [`$.fs.write('~/a', 'x')`],
  [`$.fs.write('~/a', (0, 'x'), /* , */)`],
  [`$.fs.write(...['~/a', 'x'])`],
  [`$.fs.write('~/a', String(await $.clock.now()))`],
  [`$.fs.write('~/a', [1].map(n => $.ui.log('n') ?? n).join())`],
])('%s keeps its line and its arguments', async call => {
  const report = await run(start(`await $.fs.write('a', 'x')\nawait ${call} // here`), { for: '1s' })
  expect(report.findings).toMatchObject([{ rule: 'tilde-path', line: report.markedLine }])
})

test('an error quotes a marked call as it was written', async () => {
  const { findings } = await run(start(`$.store.keys().map(String)`), { for: '1s' })
  expect(findings[0].message).toContain('$.store.keys(...).map is not a function')
})
