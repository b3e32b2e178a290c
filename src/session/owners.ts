import type { LiveName } from '../api/events/index.ts'
import type { MethodName } from '../api/row.ts'
import type { Handlers, HeardAs, Methods } from '../kernel/events.ts'
import type { Kernel } from '../kernel/kernel.ts'
import type { Mod } from '../kernel/mods/mod.ts'
import { CLOCK_METHODS } from '../nouns/clock.ts'
import { fsMethods } from '../nouns/fs-methods.ts'
import { HTTP_METHODS } from '../nouns/http.ts'
import { STORE_METHODS } from '../nouns/store.ts'
import { WASM_METHODS } from '../nouns/wasm.ts'
import { SETTINGS_METHODS } from './facts.ts'

/** Whatever answers some of the calls on `$`. Write its tables with `satisfies`, so that their keys are known. */
export interface Owner {
  readonly handlers?: Handlers
  readonly methods?: Methods
}

export function install(kernel: Kernel, owners: readonly Owner[]): void {
  for (const { handlers, methods } of owners) {
    if (handlers) kernel.serve(handlers)
    if (methods) kernel.define(methods)
  }
}

type Sending<Table> = { [N in keyof Table]: Table[N] extends { send: unknown } ? N : never }[keyof Table]
type Answered<O> =
  | (O extends { handlers: infer Table } ? keyof Table : never)
  | (O extends { methods: infer Table } ? Sending<Required<Table>> : never)
/** `$.ui.render` asks a service, and `$.ui.resolve` is answered in the realm. Neither raises a call. */
type Missing<O> = Exclude<LiveName & MethodName, Answered<O> | keyof HeardAs | 'ui.render' | 'ui.resolve'>

/** As `install`, but `tsc` names each live method that has neither a handler nor a `send`. */
export function installAll<const O extends readonly Owner[]>(
  kernel: Kernel,
  owners: [Missing<O[number]>] extends [never] ? O : `no handler for ${Missing<O[number]>}`,
): void {
  install(kernel, owners as O)
}

/** The owners whose methods are the same in a session and in the test kit. */
export const commonOwners = (baseOf: (mod: Mod) => string) =>
  [CLOCK_METHODS, fsMethods(baseOf), HTTP_METHODS, SETTINGS_METHODS, STORE_METHODS, WASM_METHODS].map(methods => ({
    methods,
  }))
