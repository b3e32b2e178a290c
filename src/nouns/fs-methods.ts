import path from 'node:path'
import type { EventOf } from 'claude-code'
import type { Call } from '../kernel/chain/call.ts'
import type { Methods } from '../kernel/events.ts'
import type { Mod } from '../kernel/mods/mod.ts'
import { versioned } from './versions.ts'

/** A hook that guards `text` must not be blind to a write of bytes. */
function withText(args: EventOf['fs.write']): EventOf['fs.write'] {
  if (typeof args.text === 'string') return args
  const { base64 }: { base64: string } = args.text
  return { ...args, text: Buffer.from(base64, 'base64').toString(), base64 }
}

const finish = (answer: unknown, { ifVersion }: { ifVersion?: number }): unknown =>
  ifVersion === undefined ? answer : versioned(answer)

/** `baseOf` gives the folder that a mod's relative paths start from. */
export function fsMethods(baseOf: (mod: Mod) => string): Methods {
  /** A plugin hears only absolute paths, from the caller or from a plugin above, so its guards can compare them. */
  const resolving = (...fields: string[]) => ({
    preparesRewrites: true as const,
    prepare<E extends object>(args: E, { mod }: Call): E {
      const e = { ...args }
      for (const field of fields) {
        const given: unknown = Reflect.get(args, field)
        if (typeof given === 'string') Reflect.set(e, field, path.resolve(baseOf(mod), given))
      }
      return e
    },
  })
  const atPath = resolving('path')
  const moving = resolving('from', 'to')
  return {
    'fs.ancestors': resolving('of'),
    'fs.copy': moving,
    'fs.exists': atPath,
    'fs.list': atPath,
    'fs.read': atPath,
    'fs.remove': { ...atPath, finish },
    'fs.rename': moving,
    'fs.stat': atPath,
    'fs.write': { ...atPath, prepare: (args, call) => atPath.prepare(withText(args), call), finish },
  }
}
