import fs from 'node:fs'
import path from 'node:path'
import { parseArgs } from 'node:util'
import { findCases, runCase } from './cases.mjs'
import { namesOf } from './names.mjs'

const AT_ONCE = 2
const home = path.resolve(import.meta.dirname, '..')

const { values, positionals } = parseArgs({
  options: { cli: { type: 'string' }, against: { type: 'string' }, show: { type: 'boolean' } },
  allowPositionals: true,
})
const commandOf = line => line.split(' ').map(word => (fs.existsSync(word) ? path.resolve(word) : word))
const cli = values.cli ? commandOf(values.cli) : [process.execPath, path.join(home, '../dist/cli.js')]
const cases = findCases(home, positionals)

for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1))

/** How many of the cases `holds` is true of. */
async function countCases(holds) {
  const queue = [...cases]
  let count = 0
  async function work() {
    for (let found = queue.shift(); found; found = queue.shift()) if (await holds(found)) count += 1
  }
  await Promise.all(Array.from({ length: AT_ONCE }, work))
  return count
}

async function failureOf(found, command) {
  const { failure, observed } = await runCase(found, command)
  if (values.show) console.log(`--- ${found.id}\n${observed.join('\n')}`)
  return failure
}

async function test() {
  const failed = await countCases(async found => {
    const failure = await failureOf(found, cli)
    if (failure !== undefined) console.log(`FAIL ${found.id}: ${failure}`)
    return failure !== undefined
  })
  console.log(`${cases.length - failed} passed, ${failed} failed`)
  return failed
}

async function compare(other) {
  console.log(`- only in ${cli.join(' ')}\n+ only in ${other.join(' ')}`)
  const [ours, theirs] = await Promise.all([namesOf(cli), namesOf(other)])
  const names = [...new Set([...ours, ...theirs])].filter(name => ours.has(name) !== theirs.has(name)).sort()
  for (const name of names) console.log(`${ours.has(name) ? '-' : '+'} ${name}`)
  const differing = await countCases(async found => {
    const [one, two] = [await failureOf(found, cli), await failureOf(found, other)]
    const differs = (one === undefined) !== (two === undefined)
    if (differs) console.log(`${one === undefined ? '-' : '+'} passes ${found.id}; the other: ${one ?? two}`)
    else if (one !== undefined) console.log(`  both fail ${found.id}: ${two}`)
    return differs
  })
  console.log(`${names.length} names and ${differing} of ${cases.length} cases differ`)
  return names.length + differing
}

const faults = await (values.against ? compare(commandOf(values.against)) : test())
if (cases.length === 0) console.log('no case matched')
process.exitCode = cases.length > 0 && faults === 0 ? 0 : 1
