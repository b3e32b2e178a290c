import { watch } from '../changes.ts'
import { abortGlobals, type SetTimer } from './abort.ts'
import { installRecentBuiltIns } from './built-ins.ts'
import { structuredClone } from './clone.ts'
import { createCrypto } from './crypto.ts'
import { encodingGlobals } from './encoding.ts'
import { freezeBuiltIns } from './freeze.ts'
import { guard, type HostFunctions } from './host.ts'
import { fixLocale } from './locale.ts'
import { define, defineLazy, once } from './properties.ts'
import { urlGlobals } from './url.ts'
import { followClock, seededRandom, type Virtual } from './virtual.ts'

export type { HostFunctions, Virtual }

export interface GlobalsOptions {
  readonly host: HostFunctions
  readonly setTimer: SetTimer
  /** With it, every clock and every source of chance in the realm repeats from run to run. */
  readonly virtual?: Virtual
}

const ABSENT = ['WeakRef', 'FinalizationRegistry', 'Atomics', 'SharedArrayBuffer', 'WebAssembly']

function defineTogether<Name extends string>(names: Name[], make: () => Record<NoInfer<Name>, unknown>): void {
  const made = once(() => {
    const globals = make()
    // One of them leads to another: `new URL(…).searchParams`.
    watch(globals)
    return globals
  })
  for (const name of names) defineLazy(globalThis, name, () => made()[name])
}

/** Turns a bare context into a mod's environment. It freezes the built-ins, so it comes last. */
export function installGlobals({ host, setTimer, virtual }: GlobalsOptions): void {
  const callHost = guard(host)
  for (const name of ABSENT) Reflect.deleteProperty(globalThis, name)
  installRecentBuiltIns(callHost)

  const random = virtual && seededRandom(virtual.seed)
  let elapsed = () => callHost('elapsed')
  if (virtual) {
    const origin = virtual.now()
    elapsed = () => virtual.now() - origin
    followClock(() => Math.floor(virtual.now()))
    define(Math, 'random', random)
    fixLocale()
  }

  defineTogether(['URL', 'URLSearchParams'], () => urlGlobals(callHost))
  defineTogether(['TextEncoder', 'TextDecoder', 'atob', 'btoa'], () => encodingGlobals(callHost))
  defineTogether(['AbortController', 'AbortSignal'], () => abortGlobals(setTimer))
  defineLazy(globalThis, 'crypto', () => createCrypto(callHost, random))
  define(globalThis, 'performance', Object.freeze({ now: elapsed }))
  define(globalThis, 'structuredClone', structuredClone)
  freezeBuiltIns()
}
