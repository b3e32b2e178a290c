import type { Handlers } from '../kernel/events.ts'
import type { Secrets } from '../kernel/secrets.ts'
import type { World } from '../worlds/world.ts'

export function envHandlers({ env }: World, secrets: Secrets) {
  secrets.addVariables(env)
  return {
    'env.get': ({ name }) => (Object.hasOwn(env, name) ? env[name] : undefined),
    'env.set': ({ name, value }) => {
      // With one, no child could start.
      if (value?.includes('\0')) throw new Error('a value cannot hold a NUL character')
      if (value === undefined) delete env[name]
      else env[name] = value
      secrets.addVariables({ [name]: value })
      return {}
    },
  } satisfies Handlers
}
