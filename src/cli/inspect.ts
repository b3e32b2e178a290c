import inspector from 'node:inspector'
import { debugging } from '../base/debugging.ts'
import { InputError } from '../base/errors.ts'
import type { InspectFlags } from './inspect-flags.ts'

const LOOPBACK = /^(localhost|127(\.\d+){3}|::1)$/

/** Opens Node's inspector and, for `--inspect-brk`, waits for a debugger. */
export function inspect(flags: InspectFlags): void {
  const address = flags.inspectBrk ?? flags.inspect
  if (!address) return
  const { host, port } = address
  // It is open already where Node itself was started under a debugger.
  if (!inspector.url()) {
    inspector.open(port, host)
    if (!inspector.url())
      throw new InputError(`a debugger cannot attach at ${host}:${port}; --inspect=0 takes any free port`)
    if (!LOOPBACK.test(host)) console.error(`tickover: whoever can reach ${host} can run any code as you`)
    if (flags.inspectBrk) inspector.waitForDebugger()
  }
  debugging.start({ pausesFirst: flags.inspectBrk !== undefined })
}
