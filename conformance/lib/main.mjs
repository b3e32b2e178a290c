import fs from 'node:fs'
import path from 'node:path'
import { parseArgs } from 'node:util'
import { findCases, runCase } from './cases.mjs'

const AT_ONCE = 2
const home = path.resolve(import.meta.dirname, '..')

const { values, positionals } = parseArgs({
  options: { cli: { type: 'string' }, show: { type: 'boolean' } },
  allowPositionals: true,
})
const cli = values.cli?.split(' ').map(word => (fs.existsSync(word) ? path.resolve(word) : word)) ?? [
  process.execPath,
  path.join(home, '../dist/cli.js'),
]

for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1))

const queue = findCases(home, positionals)
const total = queue.length
let passed = 0

async function work() {
  for (let found = queue.shift(); found; found = queue.shift()) {
    const { failure, observed } = await runCase(found, cli)
    if (failure === undefined) passed += 1
    else console.log(`FAIL ${found.id}: ${failure}`)
    if (values.show) console.log(`--- ${found.id}\n${observed.join('\n')}`)
  }
}
await Promise.all(Array.from({ length: AT_ONCE }, work))

if (total === 0) console.log('no case matched')
console.log(`${passed} passed, ${total - passed} failed`)
process.exitCode = total > 0 && passed === total ? 0 : 1
