import type { Position } from '../base/errors.ts'

export interface CompiledModule {
  /** The absolute path of its source. It is also the name by which other modules import it, and its name in stacks. */
  readonly file: string
  /**
   * A strict function body whose one parameter, `__module`, is a `ModuleScope`. The body of an entry that awaits at its
   * top level returns a promise.
   */
  readonly code: string
  /** Maps a place in `code`, both numbers counted from 1, back to the source. */
  locate(line: number, column: number): Position
}

/** What a program's syntax trees show, so that it pays for nothing that it cannot use. See docs/performance.md. */
export interface Usage {
  /** The properties that it reads, what it imports, and its strings. */
  readonly names: readonly string[]
  readonly hasLoop: boolean
  /** It calls `$.wasm.compile`, and so has a `WebAssembly` global. */
  readonly compilesWasm: boolean
  /** The source of each function that is written once, in a call of `on`. */
  readonly inlineHooks: readonly string[]
}

/** An entry and everything that it imports, checked and ready to run. */
export interface Program {
  readonly entry: string
  readonly modules: readonly CompiledModule[]
  readonly usage: Usage
  /** Where its statements are counted: the place of each, by the number that it gives to `reach`. */
  readonly probes?: readonly Position[]
}

/** What a realm hands to each module's code. */
export interface ModuleScope {
  /** Publishes live bindings. Called before any import, so that a cycle sees them. */
  export(getters: Record<string, () => unknown>): void
  /** `export * from`. */
  exportAll(namespace: object): void
  /** Runs a module once and gives its namespace. The name is a module's `file`, or a built-in such as `claude-code`. */
  import(name: string): Record<string, unknown>
  /** Says that a counted statement is about to run. */
  reach(probe: number): void
  /** Wraps the last argument of a call on `$`, to say which of the module's calls is about to be made. */
  calling<T>(number: number, argument: T): T
  /** `import.meta`. */
  readonly meta: { url: string; dir: string; file: string }
}
