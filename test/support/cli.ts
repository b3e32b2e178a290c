import { spawn } from 'node:child_process'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { onTestFinished } from 'vitest'

export const ROOT = path.resolve(import.meta.dirname, '../..')
export const CLI = path.join(ROOT, 'dist/cli.js')

/** A folder that lasts for one test, holding the given files. */
export function folder(files = {}) {
  const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'tickover-')))
  onTestFinished(() => fs.rmSync(root, { recursive: true, force: true, maxRetries: 5 }))
  writeFiles(root, files)
  return root
}

export function writeFiles(root, files) {
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(root, name)), { recursive: true })
    fs.writeFileSync(path.join(root, name), content)
  }
}

/** A mod's folder, with `source` as hooks/mod.tsx. */
export function mod(name, source, { manifest = {}, files = {} } = {}) {
  return folder({
    '.claude-plugin/plugin.json': JSON.stringify({ name, version: '1.0.0', ...manifest }),
    'hooks/hooks.json': JSON.stringify({ modules: ['./mod.tsx'] }),
    'hooks/mod.tsx': source,
    ...files,
  })
}

/** An environment built from nothing: no key, no settings, a home of its own. */
export const cleanEnv = (env = {}) => ({ PATH: process.env.PATH, LANG: 'C.UTF-8', HOME: folder(), ...env })

/** Starts the built CLI. `stdout` and `stderr` grow while it runs. */
export function start(args, { cwd = folder(), env = {} } = {}) {
  const child = spawn(process.execPath, [CLI, ...args], { cwd, env: cleanEnv(env) })
  const run = { child, stdout: '', stderr: '', exited: new Promise(resolve => child.on('close', resolve)) }
  for (const stream of ['stdout', 'stderr']) {
    child[stream].setEncoding('utf8').on('data', text => {
      run[stream] += text
    })
  }
  child.stdin.on('error', () => {})
  onTestFinished(() => void child.kill('SIGKILL'))
  return run
}

/** Runs the built CLI to its end. */
export async function tickover(args, { input = '', ...options } = {}) {
  const run = start(args, options)
  run.child.stdin.end(input)
  const status = await run.exited
  return { status, stdout: run.stdout, stderr: run.stderr }
}

/** A killed process that nobody has waited for yet is a zombie, which is not running. */
export function isRunning(pid) {
  try {
    process.kill(pid, 0)
    return !(fs.existsSync('/proc/self') && /\) Z/.test(fs.readFileSync(`/proc/${pid}/stat`, 'utf8')))
  } catch {
    return false
  }
}
