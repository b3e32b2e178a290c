import collector from 'core-js/internals/export.js'
import type { Polyfill } from '../built-ins.ts'

/** What the core-js modules imported so far would have added to the built-ins. */
export function collected(): Polyfill {
  const polyfill: Polyfill = {}
  for (const [{ target = 'globalThis', proto }, members] of collector.definitions) {
    const owner = proto ? `${target}.prototype` : target
    polyfill[owner] = { ...polyfill[owner], ...members }
  }
  return polyfill
}
