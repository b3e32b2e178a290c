import { isEngineEvent } from '../../api/events.ts'
import { isStreamingEvent } from '../../api/patterns.ts'
import { LIMITS } from '../../base/limits.ts'
import type { Thrown } from '../../realm/protocol.ts'
import type { Failure } from '../trace.ts'
import type { HookRun } from './hook-run.ts'

/** How a hook failed. */
export interface Fault extends Pick<Failure, 'kind' | 'code' | 'error'> {
  /** Where it began, however many of the plugin's hooks it has risen through since. */
  readonly run: HookRun
  readonly thrown?: Thrown
  readonly isSync?: boolean
  /** The rejection from beneath its plugin, where the hook only let that through. */
  readonly passedOn?: Error | undefined
}

export const faultOf = (run: HookRun, kind: Fault['kind'], message: string): Fault => ({
  run,
  kind,
  error: { name: '', message, stack: '' },
})

/** Rejects the `next` of the same plugin's outer hook, which gets the very value that the inner one threw. */
export class InnerFault extends Error {
  constructor(readonly fault: Fault) {
    super(fault.error.message)
  }
}

/** What a handler reads on `next`. */
export function describeToHandler({ run, kind, error, isSync }: Fault, called: boolean): string {
  const { event } = run.dispatch
  // Claude Code puts the error's name first only where a plugin's outermost hook on an engine event rejected.
  const isNamed = error.name && !isSync && !run.outer && isEngineEvent(event) && !isStreamingEvent(event)
  const message = isNamed ? `${error.name}: ${error.message}` : error.message
  const told = { kind: kind === 'timeout' ? 'timeout' : 'throw', message, budget: LIMITS.handlerMs }
  return JSON.stringify({ error: told, called })
}

export function report({ run, kind, code, error }: Fault, isCaught: boolean): void {
  const where = run.caught === undefined ? 'hook' : 'handler'
  run.mod.report({ where, kind, code, error, event: run.dispatch.event, cause: run.cause, isCaught }, run.site)
}
