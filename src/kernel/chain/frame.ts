import type { Cause } from '../cause.ts'
import type { Mod } from '../mods/mod.ts'
import type { HookRun } from './hook-run.ts'

/** What the kernel knows about a stretch of a mod's code. It follows that code through every `await`. */
export interface Frame {
  readonly mod: Mod
  cause: Cause
  /** The hook that the code belongs to. */
  readonly run: HookRun | undefined
  readonly isTimer: boolean
  /** Where its hook or timer was set, for a failure that has no place of its own. */
  readonly site?: string | undefined
}

/** The hooks whose calls led here, nearest first. */
export function* runsAbove(frame: Frame | undefined): Generator<HookRun> {
  for (let run = frame?.run; run; run = run.dispatch.caller?.run) yield run
}
