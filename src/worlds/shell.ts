import type { ProcessListener } from './world.ts'

/** Hears `bash -c COMMAND`. With `folder`, the shell's stderr joins its stdout. */
export interface ShellListener extends ProcessListener {
  /** Where the shell stood once the command had succeeded. A world may not know. */
  folder?(path: string): void
}
