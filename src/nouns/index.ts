import type { Kernel } from '../kernel/kernel.ts'
import type { World } from '../worlds/world.ts'
import { AUDIO_HANDLERS } from './audio.ts'
import type { CallOrder } from './call-order.ts'
import { clockHandlers } from './clock.ts'
import { envHandlers } from './env.ts'
import { fsHandlers } from './fs.ts'
import { httpHandlers } from './http.ts'
import { processOwners } from './process.ts'
import { storeHandlers } from './store.ts'
import { telemetryOwner } from './telemetry.ts'

/** What a world answers. `fileCalls` is the line in which calls on files stand. */
export const worldOwners = (
  kernel: Kernel,
  world: World,
  cwd: string,
  folder: { readonly path: string },
  fileCalls: CallOrder,
) =>
  [
    { handlers: clockHandlers(kernel.clock) },
    { handlers: envHandlers(world, kernel.trace.secrets) },
    { handlers: fsHandlers(kernel, world.files, cwd, fileCalls) },
    { handlers: httpHandlers(kernel, world) },
    ...processOwners(kernel, world, () => folder.path),
    { handlers: storeHandlers(world.store) },
    { handlers: AUDIO_HANDLERS },
    telemetryOwner(kernel.clock),
  ] as const
