import os from 'node:os'
import path from 'node:path'
import { homeFolder } from '../../base/home.ts'
import { randomUUID } from '../../base/stand-ins.ts'
import type { Model } from '../model.ts'
import type { Machine, World } from '../world.ts'
import { realClock } from './clock.ts'
import { RealFiles } from './files.ts'
import { fitImage } from './images.ts'
import { RealProcesses } from './processes.ts'
import { RealStore } from './store.ts'
import { RealTranscripts } from './transcripts.ts'
import { ignoringCase } from './windows.ts'

export interface RealWorldOptions {
  readonly env: Record<string, string | undefined>
  readonly model?: Model | undefined
  /** Tells the person something that no mod's call should fail for. */
  warn(text: string): void
}

export interface RealWorld extends World {
  /** Ends every child, and finishes the writes that have begun. */
  close(): Promise<void>
}

// The SDK is large, and most sessions have no server.
const mcp: World['mcp'] = { connect: async (request, via) => (await import('./mcp.ts')).connect(request, via) }

const request: World['network']['request'] = async given => (await import('./network.ts')).request(given)

const uname: Machine['uname'] = () => ({ sysname: os.type(), release: os.release(), machine: os.machine() })

export function realWorld({ env, model, warn }: RealWorldOptions): RealWorld {
  const home = homeFolder(env)
  const files = new RealFiles()
  const processes = new RealProcesses()
  const store = new RealStore(path.join(home, 'store'), warn)
  const transcripts = new RealTranscripts(path.join(home, 'projects'), warn)
  return {
    ...{ clock: realClock, files, processes, network: { request }, mcp, store, transcripts, model },
    env: process.platform === 'win32' ? ignoringCase(env) : { ...env },
    machine: {
      platform: process.platform,
      home: os.homedir(),
      dataFolder: path.join(home, 'data'),
      pid: process.pid,
      uname,
    },
    randomUUID,
    fitImage,
    async close() {
      transcripts.close()
      await Promise.all([processes.close(), files.flushed(), store.flushed()])
    },
  }
}
