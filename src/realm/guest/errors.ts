import type { ErrorFacts } from '../protocol.ts'
import { isModule } from './modules.ts'

export class HooksError extends Error {
  override name = 'HooksError'
}

class SiteProbe {
  declare readonly stack: string | undefined
}

const siteOf = (frame: NodeJS.CallSite): string =>
  `${frame.getFileName()}:${frame.getLineNumber()}:${frame.getColumnNumber()}`

/** Stacks show the mod's own frames and none of the host's. */
export function installStacks(): void {
  Error.stackTraceLimit = 16
  Error.prepareStackTrace = (error, frames) => {
    const own = frames.filter(frame => isModule(frame.getFileName()))
    if (error instanceof SiteProbe) return own[0] && siteOf(own[0])
    const lines = own.map(frame => `\n    at ${frame.getFunctionName() || '<anonymous>'} (${siteOf(frame)})`)
    return Error.prototype.toString.call(error) + lines.join('')
  }
}

/** The place in the mod that is calling now. */
export function site(): string | undefined {
  const probe = new SiteProbe()
  Error.captureStackTrace(probe, site)
  return probe.stack
}

/** A mod can throw anything, even something that throws when it is read. */
export function factsOf(thrown: unknown): ErrorFacts {
  try {
    if (!(thrown instanceof Error)) return { name: '', message: show(thrown), stack: '' }
    return { name: String(thrown.name), message: String(thrown.message), stack: String(thrown.stack ?? '') }
  } catch {
    return { name: '', message: 'a value that cannot be shown', stack: '' }
  }
}

/** A value as `console.log` prints it. */
export function show(value: unknown): string {
  if (typeof value !== 'object' || value === null || value instanceof Error || value instanceof RegExp) {
    return String(value)
  }
  try {
    return JSON.stringify(value, (_, item: unknown) => {
      if (item instanceof Map || item instanceof Set) return [...item]
      return typeof item === 'bigint' || item instanceof Error ? String(item) : item
    })
  } catch {
    return Object.prototype.toString.call(value)
  }
}
