// Runs a stranger's mod in a process that has no secrets and may change nothing.
import { fork } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { fileURLToPath } from 'node:url'
import type { Plugin } from '../../plugin/plugin.ts'
import { initialValues } from '../../simulate/findings/initial-values.ts'
import type { ChildMessage } from './child.ts'
import { serializePlugin } from './serialize.ts'

const HEAP_MB = 512
const TIME_LIMIT_S = 120

/** Node's flags for a process that may read these folders, and may not write, spawn, or load an addon. */
export function confinement(readable: readonly string[]): string[] {
  const permission = process.allowedNodeEnvironmentFlags.has('--permission')
    ? '--permission'
    : '--experimental-permission'
  const folders = new Set(readable.flatMap(folder => [folder, fs.realpathSync(folder)]))
  return [
    permission,
    ...[...folders].map(folder => `--allow-fs-read=${folder}`),
    `--max-old-space-size=${HEAP_MB}`,
    '--no-warnings',
  ]
}

/** A plugin with no code has no outcome. */
export async function runConfined(plugin: Plugin): Promise<ChildMessage> {
  const serialized = serializePlugin(plugin, initialValues(plugin))
  if (!serialized) return {}
  // To Node, a star in a readable path stands for anything.
  if (plugin.root.includes('*')) return { error: '--run cannot confine a folder with * in its path; rename it' }

  const script = fileURLToPath(new URL('./audit-process.mjs', import.meta.url))
  const child = fork(script, {
    cwd: plugin.root,
    env: {},
    execArgv: confinement([path.dirname(script), plugin.root]),
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    timeout: TIME_LIMIT_S * 1000,
    killSignal: 'SIGKILL',
  })
  let stderr = ''
  const answer: ChildMessage = {}
  child.stderr?.setEncoding('utf8').on('data', (text: string) => {
    stderr = (stderr + text).slice(-20_000)
  })
  child.on('message', message => Object.assign(answer, message))
  // A child that dies before it has read this is reported below.
  child.send(serialized, () => {})
  await new Promise((resolve, reject) => child.once('close', resolve).once('error', reject))

  if (child.exitCode === 0) return answer
  if (child.killed) return { ...answer, error: `the simulations were stopped after ${TIME_LIMIT_S} s` }
  const cause = /out of memory|invalid (size|table size)/i.test(stderr)
    ? `the mod filled a heap of ${HEAP_MB} MB`
    : (/^\w*Error.*/m.exec(stderr)?.[0] ?? child.signalCode ?? `exit ${child.exitCode}`)
  return { ...answer, error: `the simulations ended early: ${cause}` }
}
