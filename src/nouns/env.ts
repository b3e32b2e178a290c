import type { Kernel } from '../kernel/kernel.ts'
import type { World } from '../worlds/world.ts'

export function serveEnv(kernel: Kernel, { env }: World): void {
  const { secrets } = kernel.trace
  secrets.addVariables(env)
  kernel.serve({
    'env.get': ({ name }: { name: string }) => (Object.hasOwn(env, name) ? env[name] : undefined),
    'env.set': ({ name, value }: { name: string; value?: string }) => {
      if (value === undefined) delete env[name]
      else env[name] = value
      secrets.addVariables({ [name]: value })
      return {}
    },
  })
}
