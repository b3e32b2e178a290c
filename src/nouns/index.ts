import type { Kernel } from '../kernel/kernel.ts'
import type { World } from '../worlds/world.ts'
import { CallOrder } from './call-order.ts'
import { serveClock } from './clock.ts'
import { serveEnv } from './env.ts'
import { serveFs } from './fs.ts'
import { serveHttp } from './http.ts'
import { serveProcess } from './process.ts'
import { serveStore } from './store.ts'

/** Puts a world beneath a kernel's chain, and gives the line in which calls on files stand. */
export function serveWorld(kernel: Kernel, world: World, cwd: string): CallOrder {
  const fileCalls = new CallOrder()
  serveClock(kernel)
  serveEnv(kernel, world)
  serveFs(kernel, world.files, cwd, fileCalls)
  serveHttp(kernel, world)
  serveProcess(kernel, world, cwd)
  serveStore(kernel, world.store)
  // Claude Code too skips a clip where the terminal has no player, as on Linux and Windows.
  kernel.serve({ 'audio.play': () => undefined })
  // tickover collects nothing, so beneath the hooks these end here.
  kernel.serveUnchecked({ 'telemetry.log': () => undefined, 'telemetry.mark': () => undefined })
  return fileCalls
}
