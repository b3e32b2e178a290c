import { spawn } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import path from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { build } from 'rolldown'
import { expect, test } from 'vitest'
import { RealStore } from '../src/worlds/real/store.ts'
import { folder, ROOT, tickover } from './support/cli.ts'
import { commandMod } from './support/session.ts'

test('two processes that write at once lose no key, and ifVersion loses no count', async () => {
  const body = `if (!e.args) return [(await $.store.keys()).length, await $.store.get('count')]
    for (let n = 0; n < 40; n++) {
      await $.store.set(e.args + n, n)
      for (let isSet = false; !isSet; ) {
        const { value = 0, version } = await $.store.get('count', { isVersioned: true })
        isSet = (await $.store.set('count', value + 1, { ifVersion: version })).isSet
      }
    }`
  const dir = commandMod('a', body)
  const env = { TICKOVER_HOME: folder() }
  const run = line => tickover(['-p', line, '--plugin-dir', dir], { env })
  await Promise.all([run('/a left'), run('/a right')])
  expect((await run('/a')).stdout).toBe('a: {"value":[81,80]}\n')
})

/** Writes without end, and prints each number once it is acknowledged. Only the store, so that it starts quickly. */
const WRITER = `
import { writeSync } from 'node:fs'
import { RealStore } from ${JSON.stringify(path.join(ROOT, 'src/worlds/real/store.ts'))}
const [folder, key] = process.argv.slice(2)
const store = new RealStore(folder, text => writeSync(2, text))
for (let n = 1; ; n++) {
  await store.change('a', shelf => {
    shelf.entries.set('ballast', { json: JSON.stringify('x'.repeat(2e5)), version: ++shelf.version })
    shelf.entries.set(key, { json: String(n), version: ++shelf.version })
  })
  writeSync(1, n + '\\n')
}`

test('200 kills in mid-write lose no acknowledged write', { timeout: 300_000 }, async () => {
  const root = folder({ 'writer.js': WRITER })
  const writer = path.join(root, 'built/writer.mjs')
  await build({
    input: path.join(root, 'writer.js'),
    platform: 'node',
    output: { file: writer, codeSplitting: false, banner: 'const __filename = import.meta.filename' },
  })
  const home = path.join(root, 'store')
  const acknowledged = {}
  let locksLeft = 0

  for (let round = 0; round < 200; round++) {
    const child = spawn(process.execPath, [writer, home, `round ${round}`], { stdio: ['ignore', 'pipe', 'inherit'] })
    let printed = ''
    child.stdout.on('data', text => {
      printed += text
    })
    await once(child.stdout, 'data')
    await setTimeout(round % 7)
    child.kill('SIGKILL')
    await once(child, 'close')
    acknowledged[`round ${round}`] = Number(printed.trim().split('\n').at(-1))
    // The first lock that a dead writer leaves is waited out for real. The others are made to look as old.
    const lock = path.join(home, 'a.json.lock')
    if (fs.existsSync(lock) && ++locksLeft > 1) fs.utimesSync(lock, 0, 0)
  }

  const { entries } = await new RealStore(home, expect.unreachable).read('a')
  expect(Object.entries(acknowledged).filter(([key, n]) => !(Number(entries.get(key)?.json) >= n))).toEqual([])
  expect(locksLeft).toBeGreaterThan(20)
  expect(fs.readdirSync(home).filter(name => !name.endsWith('.lock')).length).toBeLessThanOrEqual(2)
})

test("an unchanged store is not parsed again, and another writer's change is seen at once", async () => {
  const home = folder()
  const [reader, writer] = [0, 1].map(() => new RealStore(home, expect.unreachable))
  for (const json of ['1', '2', '3']) {
    await writer.change('a', shelf => shelf.entries.set('key', { json, version: ++shelf.version }))
    const shelf = await reader.read('a')
    expect(shelf.entries.get('key').json).toBe(json)
    expect(await reader.read('a')).toBe(shelf)
  }
})
