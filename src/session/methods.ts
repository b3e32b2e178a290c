import type { Kernel } from '../kernel/kernel.ts'
import type { Mod } from '../kernel/mods/mod.ts'
import { CLOCK_METHODS } from '../nouns/clock.ts'
import { fsMethods } from '../nouns/fs-methods.ts'
import { HTTP_METHODS } from '../nouns/http.ts'
import { STORE_METHODS } from '../nouns/store.ts'
import { SETTINGS_METHODS } from './facts.ts'

/** The methods that are the same in a session and in the test kit. */
export function defineCommonMethods(kernel: Kernel, baseOf: (mod: Mod) => string): void {
  for (const methods of [CLOCK_METHODS, fsMethods(baseOf), HTTP_METHODS, SETTINGS_METHODS, STORE_METHODS]) {
    kernel.define(methods)
  }
}
