// Runs the commands that must start quickly, so that they leave their bytecode in dist. See src/base/bytecode.ts.
import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'

const root = path.resolve(import.meta.dirname, '..')
const home = fs.mkdtempSync(path.join(os.tmpdir(), 'tickover-'))
const mod = path.join(home, 'sample')
// None of these is a benchmark's mod, or its figures would be better than those of other mods.
const RUNS = [
  ['new', 'sample'],
  ['plugin', 'validate', mod],
  ['-p', '/sample', '--plugin-dir', mod, '--spend', 'none'],
  // This time from the cache.
  ['-p', '/sample', '--plugin-dir', mod, '--spend', 'none'],
  ['plugin', 'test', mod],
  ['plugin', 'test', path.join(root, 'templates/starter-mod')],
  ['plugin', 'test', path.join(root, 'mods/guard')],
  ['simulate', mod, '--for', '10m'],
  ['preview', path.join(root, 'examples/greeter'), '--run', '/greet'],
]

for (const args of RUNS) {
  const env = { HOME: home, TICKOVER_HOME: home, TICKOVER_TRAINING: '1' }
  const ran = spawnSync(process.execPath, [path.join(root, 'dist/cli.js'), ...args], { cwd: home, env, input: '' })
  if (ran.status !== 0) {
    console.error(`tickover ${args.join(' ')} failed:\n${ran.stdout}${ran.stderr}`)
    process.exitCode = 1
  }
}
fs.rmSync(home, { recursive: true, force: true })
