import type { BaseHookInput, ClassicHookEvent, ClassicOwnFields, ClassicResult } from 'claude-code'
import type { Kernel, RaiseOptions } from '../kernel/kernel.ts'
import type { SyncPromise } from '../kernel/loop/sync-promise.ts'

/** What every classic event says of its session. Those of a turn add `permission_mode`. */
export const envelopeOf = (id: string, cwd: string, transcriptPath = ''): BaseHookInput => ({
  session_id: id,
  transcript_path: transcriptPath,
  cwd,
})

/** Raises one of the events that settings hooks also hear. `PreToolUse` has no envelope: `raise` it. */
export function raiseClassic<Name extends Exclude<ClassicHookEvent, 'PreToolUse'>>(
  kernel: Kernel,
  envelope: BaseHookInput,
  name: Name,
  fields: ClassicOwnFields[Name],
  options?: Omit<RaiseOptions, 'core'>,
): SyncPromise<ClassicResult> {
  const e = { ...envelope, hook_event_name: name, ...fields }
  // The compiler cannot follow `Name` into a template, so the signature above is the check.
  return kernel.raiseUnchecked(`classic.${name}`, e, { ...options, core: () => ({}) })
}
