import path from 'node:path'
import type { Model } from '../model.ts'
import type { World } from '../world.ts'
import { VirtualClock } from './clock.ts'
import { VirtualFiles } from './files.ts'
import { seededIds } from './ids.ts'
import { unscaledImage } from './images.ts'
import { type McpScript, virtualMcp } from './mcp.ts'
import { type NetworkScript, VirtualNetwork } from './network.ts'
import { type ProcessScript, VirtualProcesses } from './processes.ts'
import { MemoryStore } from './store.ts'
import { virtualTranscripts } from './transcripts.ts'

export interface VirtualWorldOptions {
  /** Where the clock starts, in milliseconds since the epoch. */
  readonly from?: number
  readonly seed?: number
  /** Absolute paths of the folders whose files can be read from the disk. Nothing else is there. */
  readonly readable?: readonly string[]
  readonly env?: Readonly<Record<string, string | undefined>>
  readonly processes?: ProcessScript
  readonly network?: NetworkScript
  readonly mcp?: McpScript
  readonly model?: Model
}

export interface VirtualWorld extends World {
  readonly clock: VirtualClock
  readonly files: VirtualFiles
  readonly store: MemoryStore
  /** Of `Math.random` and `crypto` in a mod. */
  readonly seed: number
  model: Model | undefined
}

const unscripted = (): undefined => undefined

/** A world with no real effect. Time passes only in `clock.advance`. */
export function virtualWorld(options: VirtualWorldOptions = {}): VirtualWorld {
  const { from = 0, seed = 0, readable = [], processes = unscripted, network = unscripted } = options
  const clock = new VirtualClock(from)
  const files = new VirtualFiles(clock, readable)
  const home = options.env?.HOME ?? '/home/user'
  return {
    clock,
    files,
    processes: new VirtualProcesses(clock, processes),
    network: new VirtualNetwork(clock, network),
    mcp: virtualMcp(clock, options.mcp),
    store: new MemoryStore(),
    transcripts: virtualTranscripts(files, path.resolve('/', home, '.tickover', 'projects')),
    model: options.model,
    env: { ...options.env },
    // The same on every computer, so that a run repeats there too.
    machine: {
      platform: 'linux',
      home,
      dataFolder: path.resolve('/', home, '.tickover', 'data'),
      pid: 1000,
      uname: () => ({ sysname: 'Linux', release: '6.1.0', machine: 'x86_64' }),
    },
    fitImage: unscaledImage,
    seed,
    randomUUID: seededIds(seed),
  }
}

/** The world of another session on the same machine: all is shared but the environment and the mods' randomness. */
export const neighbourOf = (world: VirtualWorld, index = 0): VirtualWorld => ({
  ...world,
  env: { ...world.env },
  seed: world.seed + index,
})
