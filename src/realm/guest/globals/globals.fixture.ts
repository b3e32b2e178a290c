import { type HostFunctions, installGlobals } from './index.ts'

/** For globals.test.ts: a realm with the globals alone, whose clock is the global `time` and whose timers are a list. */
export default function install(host: HostFunctions, seed: number | undefined, time: number): void {
  const world = Object.assign(globalThis, { time, timers: [] as (() => void)[] })
  const virtual = seed === undefined ? undefined : { seed, now: () => world.time }
  installGlobals({ host, setTimer: callback => world.timers.push(callback), virtual })
}
