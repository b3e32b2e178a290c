// Usage: npm run bench:scale [-- growth | audits | night | reloads | ticks | idle | runaways]
// How cost grows with size, and whether a long session stays flat. It needs Linux and GNU time.
import { spawn } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import readline from 'node:readline'
import { setTimeout } from 'node:timers/promises'
import { busMod } from './large-mod.js'
import { copyMod, dirs, env, median, peakMb, suiteOf, TICKOVER, time, work } from './support.js'

const STREAM = ['-p', '--input-format', 'stream-json', '--output-format', 'stream-json', '--verbose']
const times = (count, make) => Array.from({ length: count }, (_, n) => make(n))

/** A mod whose one command, `/go` by default, runs `command`. */
function writeMod(name, { top = '', start = '', verb = 'go', command = "return { text: 'done' }" }) {
  copyMod('calls', name)
  fs.writeFileSync(
    path.join(work, name, 'hooks/register.ts'),
    `${top}
export const register = on => {
  on('session.start', async ($, e, next) => { await $.command.register({ name: '${verb}', description: 'Go' }); ${start}; return next(e) })
  on('command.run', { command: '${verb}' }, async $ => { ${command} })
}`,
  )
  return name
}

const go = name => ({ args: ['-p', '/go', ...dirs([name])], prints: /done/ })
const sized = {
  mods: [
    10,
    count => ({
      args: ['-p', '/calls 100', ...dirs([...times(count, n => copyMod('relay', `relay-${n}`)), copyMod('calls')])],
      prints: /100 answered/,
    }),
  ],
  timers: [
    1500,
    count =>
      go(
        writeMod('timers', {
          command: `await Promise.all(Array.from({ length: ${count} }, () => new Promise(fire => $.clock.after(1, fire)))); return { text: 'done' }`,
        }),
      ),
  ],
  'test files': [10, count => ({ args: ['plugin', 'test', suiteOf(count, `suite-${count}`)], prints: / 0 fail/ })],
  'module lines': [
    1200,
    count =>
      go(
        writeMod('large', {
          top: times(count, n => `export function f${n}(a: number): number { return a * ${n} + 1 }`).join('\n'),
        }),
      ),
  ],
}

function growth() {
  for (const [name, [size, workload]] of Object.entries(sized)) {
    const [small, large] = [size, size * 10].map(count => {
      const run = workload(count)
      return median(times(5, () => time(TICKOVER, run).ms))
    })
    console.log(
      `${name}: ${size} in ${small.toFixed(0)} ms, ${size * 10} in ${large.toFixed(0)} ms (${(large / small).toFixed(1)} times)`,
    )
  }
}

function audits() {
  for (const isBroadcast of [false, true]) {
    const figures = [1500, 5000, 15_000].map(lines => {
      fs.writeFileSync(path.join(work, copyMod('calls', 'bus'), 'hooks/register.ts'), busMod(lines, isBroadcast))
      const run = { args: ['audit', 'bus'], prints: /bus: unattended/ }
      const ms = median(times(3, () => time(TICKOVER, run).ms))
      return `${lines} lines in ${ms.toFixed(0)} ms and ${peakMb(TICKOVER, run).toFixed(0)} MB`
    })
    console.log(`audit, with a bus of ${isBroadcast ? 'one list' : 'topics'}: ${figures.join(', ')}`)
  }
}

function night() {
  const name = writeMod('polling', { start: "$.clock.every(30_000, () => $.process.run(['git', 'status']))" })
  for (const days of [1, 30]) {
    const run = { args: ['simulate', name, '--for', `${days}d`, '--json'], prints: RegExp(`"ticks": ${days * 2880}`) }
    const ms = median(times(5, () => time(TICKOVER, run).ms))
    console.log(`simulate --for ${days}d: ${ms.toFixed(0)} ms, ${peakMb(TICKOVER, run).toFixed(0)} MB`)
  }
}

function openSession(...names) {
  const [program, ...lead] = TICKOVER
  const child = spawn(program, [...lead, ...STREAM, ...dirs(names)], {
    cwd: work,
    env,
    stdio: 'pipe',
  })
  const lines = readline.createInterface(child.stdout)[Symbol.asyncIterator]()
  const proc = file => fs.readFileSync(`/proc/${child.pid}/${file}`, 'utf8')
  return {
    async send(content) {
      child.stdin.write(`${JSON.stringify({ type: 'user', message: { role: 'user', content } })}\n`)
      for (;;) {
        const line = JSON.parse((await lines.next()).value)
        if (line.type === 'result') return line.result
      }
    },
    stopped: new Promise(resolve => child.stderr.on('data', text => /was stopped/.test(text) && resolve())),
    megabytes: () => Math.round(proc('status').match(/VmRSS:\s+(\d+)/)[1] / 1024),
    cpuMs: () =>
      fs
        .readdirSync(`/proc/${child.pid}/task`)
        .reduce((ns, id) => ns + Number(proc(`task/${id}/schedstat`).split(' ')[0]), 0) / 1e6,
    close: () => child.stdin.end(),
  }
}

async function reloads() {
  const write = n => writeMod('reloading', { top: `const version = ${n}`, start: '$.clock.every(50, () => version)' })
  const session = openSession(write(0))
  const sizes = []
  for (let n = 1; n <= 1000; n++) {
    write(n)
    await session.send('/reload-plugins')
    if (n % 200 === 0) sizes.push(session.megabytes())
  }
  console.log(`MB after each 200 of 1,000 reloads: ${sizes.join(', ')}`)
  session.close()
}

async function ticks() {
  const start = 'for (let n = 0; n < 500; n++) $.clock.every(1, async () => { await $.clock.now(); count++ })'
  const session = openSession(
    writeMod('ticking', { top: 'let count = 0', start, command: 'return { text: String(count) }' }),
  )
  const sizes = []
  while (sizes.length < 5) {
    await setTimeout(100)
    if ((await session.send('/go')).split(' ')[1] >= (sizes.length + 1) * 200_000) sizes.push(session.megabytes())
  }
  console.log(`MB after each 200,000 of a million ticks: ${sizes.join(', ')}`)
  session.close()
}

async function idle() {
  const session = openSession(writeMod('idle', { start: '$.clock.every(3_600_000, () => {})' }))
  await session.send('/go')
  // V8 tidies up for a while after any start.
  await setTimeout(25_000)
  const before = session.cpuMs()
  await setTimeout(10_000)
  console.log(`CPU in 10 s between two ticks: ${(session.cpuMs() - before).toFixed(1)} ms`)
  session.close()
}

const RUNAWAYS = {
  'loop in a hook': 'for (;;);',
  'loop in a timer': '$.clock.after(1, () => { for (;;); })',
  microtasks: 'for (;;) await 0',
  RegExp: "/(a+)+$/.test('a'.repeat(60) + 'b')",
  'memory at once': 'for (const kept = []; ; ) kept.push(new Array(1e6).fill(1.5))',
  'memory on each tick': 'const kept = []; $.clock.every(5, () => kept.push(new Uint8Array(1e7).fill(1)))',
}

async function runaways() {
  const healthy = writeMod('healthy', { top: 'let n = 0', verb: 'count', command: 'return { text: String(++n) }' })
  for (const [name, fault] of Object.entries(RUNAWAYS)) {
    const session = openSession(writeMod('faulty', { command: `${fault}; return { text: '' }` }), healthy)
    await session.send('/count')
    const began = performance.now()
    await session.send('/go')
    await session.stopped
    const answer = await session.send('/count')
    console.log(`${name}: "${answer}" after ${((performance.now() - began) / 1000).toFixed(1)} s`)
    session.close()
  }
}

const chosen = process.argv.slice(2)
for (const measure of [growth, audits, night, reloads, ticks, idle, runaways]) {
  if (chosen.length === 0 || chosen.includes(measure.name)) await measure()
}
