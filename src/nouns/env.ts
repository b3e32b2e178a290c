import type { Kernel } from '../kernel/kernel.ts'
import type { World } from '../worlds/world.ts'

export function serveEnv(kernel: Kernel, { env }: World): void {
  kernel.serve({
    'env.get': ({ name }: { name: string }) => (Object.hasOwn(env, name) ? env[name] : undefined),
    'env.set': ({ name, value }: { name: string; value?: string }) => {
      if (value === undefined) delete env[name]
      else env[name] = value
      return {}
    },
  })
}
