import type { Handlers, Methods } from '../kernel/events.ts'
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

/** tickover collects nothing, so beneath the hooks these end here. Their caller is told nothing. */
const TELEMETRY = {
  handlers: {
    'telemetry.log': () => ({ value: undefined }),
    'telemetry.mark': () => ({ value: undefined }),
  } satisfies Handlers,
  methods: {
    'telemetry.log': { finish: () => undefined },
    'telemetry.mark': { finish: () => undefined },
  } satisfies Methods,
}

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
    TELEMETRY,
  ] as const
