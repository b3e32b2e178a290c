// Usage: npm run bench -- PATH_OF_CLAUDE_CODE [--runs N] [WORKLOAD...]
// Times each workload as a whole process, tickover and Claude Code in turn, and prints the median ratio.
import fs from 'node:fs'
import path from 'node:path'
import { parseArgs } from 'node:util'
import { copyMod, dirs, GNU_TIME, median, peakMb, suiteOf, TICKOVER, time } from './support.js'

const { values, positionals } = parseArgs({
  options: { runs: { type: 'string', default: '9' } },
  allowPositionals: true,
})
const [given, ...chosen] = positionals
if (!given || !fs.existsSync(given)) {
  console.error('Give the path of a Claude Code executable: npm run bench -- PATH [--runs N] [WORKLOAD...]')
  process.exit(1)
}
const reference = [path.resolve(given)]

const relays = Array.from({ length: 10 }, (_, n) => copyMod('relay', `relay-${n}`))
const calls = copyMod('calls')
const wake = copyMod('wake')
const oneHour = { args: ['plugin', 'test', copyMod('ticker')], prints: / 1 pass/ }
const workloads = {
  start: { args: ['-p', '/reads', ...dirs([suiteOf(10, 'counter')])], prints: /counter: 0 reads/, target: 0.45 },
  // A JavaScript mod: on TypeScript, Claude Code also runs type diagnostics, which is other work.
  validate: { args: ['plugin', 'validate', relays[0]], prints: /Validation passed/, target: 0.45 },
  suite: { args: ['plugin', 'test', 'counter'], prints: / 100 pass/, target: 0.25 },
  day: { args: ['plugin', 'test', copyMod('day')], prints: / 1 pass/, target: 0.15 },
  calls: { args: ['-p', '/calls 20000', ...dirs([calls])], prints: /20000 answered/, target: 0.15 },
  chain: {
    args: ['-p', '/calls 3000', ...dirs([...relays, calls])],
    prints: /answered(, 3000 heard){10}/,
    target: 0.25,
  },
  // The size of a usual public mod and its suite.
  mod: { args: ['plugin', 'test', wake], prints: / 13 pass/, target: 0.28 },
  // The same with no compile cache, as in CI.
  cold: { args: ['plugin', 'test', wake], prints: / 13 pass/, more: { TICKOVER_CACHE: '0' } },
  // Claude Code cannot simulate, so these two stand against one hour of the same mod in its test kit.
  redraws: { args: ['simulate', 'ticker', '--for', '24h'], prints: /86400 s since/, theirs: oneHour, target: 0.6 },
  check: { args: ['check', 'ticker'], prints: /trials ran/, theirs: oneHour, target: 1 },
}

function compare(name, measure, unit, target) {
  // The first pair warms caches.
  const pairs = Array.from({ length: Number(values.runs) + 1 }, () => [TICKOVER, reference].map(measure)).slice(1)
  const ratio = median(pairs.map(([ours, theirs]) => ours / theirs))
  const [ours, theirs] = [0, 1].map(side => `${median(pairs.map(pair => pair[side])).toFixed(0)} ${unit}`.padStart(9))
  console.log(
    `${name.padEnd(9)}${ours}   Claude Code${theirs}   ratio ${ratio.toFixed(3)}${target ? `   target ${target}` : ''}`,
  )
  if (ratio > target) process.exitCode = 1
}

const isChosen = name => chosen.length === 0 || chosen.includes(name)
for (const [name, workload] of Object.entries(workloads)) {
  const measure = command => time(command, (command === reference && workload.theirs) || workload).ms
  if (isChosen(name)) compare(name, measure, 'ms', workload.target)
}
if (isChosen('memory') && process.platform === 'linux' && fs.existsSync(GNU_TIME)) {
  compare('memory', command => peakMb(command, workloads.start), 'MB', 0.6)
}
