import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'

export const TICKOVER = [process.execPath, path.resolve(import.meta.dirname, '../dist/cli.js')]

/** The folder that the workloads run in. It is also their home. */
export const work = fs.mkdtempSync(path.join(os.tmpdir(), 'tickover-bench-'))
process.on('exit', () => fs.rmSync(work, { recursive: true, force: true }))

/** No real key and no real endpoint, so that no workload can spend anything. */
export const env = {
  PATH: process.env.PATH,
  HOME: work,
  LANG: 'C.UTF-8',
  ANTHROPIC_API_KEY: 'placeholder',
  ANTHROPIC_BASE_URL: 'http://127.0.0.1:9',
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  DISABLE_AUTOUPDATER: '1',
}

export const dirs = names => names.flatMap(name => ['--plugin-dir', name])
export const median = values => values.toSorted((a, b) => a - b)[values.length >> 1]

/** Copies one of bench/mods into the work folder, under another name if one is given. */
export function copyMod(source, name = source) {
  fs.cpSync(path.join(import.meta.dirname, 'mods', source), path.join(work, name), { recursive: true })
  const manifest = path.join(work, name, '.claude-plugin/plugin.json')
  fs.writeFileSync(manifest, JSON.stringify({ ...JSON.parse(fs.readFileSync(manifest, 'utf8')), name }))
  return name
}

/** A copy of the counter mod with that many test files, of ten tests each. */
export function suiteOf(files, name) {
  const tests = path.join(work, copyMod('counter', name), 'tests')
  for (let n = 1; n < files; n++) fs.copyFileSync(path.join(tests, 'counter.test.ts'), path.join(tests, `${n}.test.ts`))
  return name
}

/** Times a whole process. A run counts only if it exits 0 and prints the right answer. */
export function time([program, ...lead], { args, prints, more }) {
  const began = performance.now()
  const ran = spawnSync(program, [...lead, ...args], {
    cwd: work,
    env: { ...env, ...more },
    encoding: 'utf8',
    maxBuffer: Infinity,
    stdio: ['ignore', 'pipe', 'pipe'],
  })
  const ms = performance.now() - began
  const output = `${ran.stdout}${ran.stderr}`
  if (ran.status === 0 && prints.test(output)) return { ms, output }
  console.error(`${output.slice(-600)}\nwrong answer from: ${[program, ...lead, ...args].join(' ')}`)
  process.exit(1)
}

export const GNU_TIME = '/usr/bin/time'

export const peakMb = (command, workload) =>
  time([GNU_TIME, '-f', 'peak %M', ...command], workload).output.match(/peak (\d+)/)[1] / 1024
