// Runs a stranger's mod in a process that has no secrets and may change nothing.
import { fork } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { fileURLToPath } from 'node:url'
import { InputError } from '../../api/errors.ts'
import type { Plugin } from '../../plugin/plugin.ts'
import { initialValues } from '../../simulate/findings/initial-values.ts'
import type { Answer } from './child.ts'
import { pack } from './parcel.ts'
import type { TrialsOutcome } from './trials.ts'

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

/** Gives nothing for a plugin with no code. */
export async function runConfined(plugin: Plugin): Promise<TrialsOutcome | undefined> {
  const parcel = pack(plugin, initialValues(plugin))
  if (!parcel) return undefined
  // To Node, a star in a readable path stands for anything.
  if (plugin.root.includes('*')) throw new InputError('--run cannot confine a folder with * in its path; rename it')

  const script = fileURLToPath(new URL('./audit-process.js', import.meta.url))
  const child = fork(script, {
    cwd: plugin.root,
    env: {},
    execArgv: confinement([path.dirname(script), plugin.root]),
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    timeout: TIME_LIMIT_S * 1000,
    killSignal: 'SIGKILL',
  })
  let stderr = ''
  let answer: Answer | undefined
  child.stderr?.setEncoding('utf8').on('data', (text: string) => {
    stderr = (stderr + text).slice(-20_000)
  })
  child.once('message', message => {
    answer = message as Answer
  })
  // A child that dies before it has read this is reported below.
  child.send(parcel, () => {})
  await new Promise((resolve, reject) => child.once('close', resolve).once('error', reject))

  if (answer && 'outcome' in answer) return answer.outcome
  if (answer) throw new InputError(answer.error)
  if (child.killed) throw new InputError(`the simulations were stopped after ${TIME_LIMIT_S} s`)
  if (/out of memory|invalid (size|table size)/i.test(stderr))
    throw new InputError(`the mod filled a heap of ${HEAP_MB} MB`)
  throw new InputError(
    `the simulations ended early: ${/^\w*Error.*/m.exec(stderr)?.[0] ?? child.signalCode ?? `exit ${child.exitCode}`}`,
  )
}
