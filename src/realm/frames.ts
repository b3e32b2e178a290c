import { promiseHooks } from 'node:v8'
import type { Frame, Running } from './protocol.ts'

export const running: Running = { frame: undefined, now: 0 }

class Adopter {
  constructor(target: object) {
    // biome-ignore lint/correctness/noConstructorReturn: this is how a private field gets onto another object
    return target
  }
}

/** A private field, so that a mod can neither read nor forge it. */
class Stamp extends Adopter {
  #frame: Frame

  constructor(promise: Promise<unknown>, frame: Frame) {
    super(promise)
    this.#frame = frame
  }

  static of(promise: Promise<unknown>): Frame | undefined {
    return #frame in promise ? (promise as unknown as Stamp).#frame : undefined
  }
}

let isFollowing = false
let hasHostPromises = false

/** Whether the host has made or settled a promise since the last call, so that it may have microtasks waiting. */
export function takeHostPromises(): boolean {
  const had = hasHostPromises
  hasHostPromises = false
  return had
}

/**
 * Makes each continuation run in the frame in which it was attached, whoever settles its promise. So a timer and a
 * command that await one promise each keep their own cause.
 */
export function followFrames(onUnhandled: (frame: Frame, reason: unknown) => void): void {
  if (isFollowing) return
  isFollowing = true
  promiseHooks.createHook({
    init(promise) {
      if (running.frame) new Stamp(promise, running.frame)
      else hasHostPromises = true
    },
    settled() {
      if (!running.frame) hasHostPromises = true
    },
    before(promise) {
      running.frame = Stamp.of(promise)
    },
  })
  process.on('unhandledRejection', (reason, promise) => {
    const frame = Stamp.of(promise)
    if (!frame) throw reason
    onUnhandled(frame, reason)
  })
  // Without a listener Node prints a warning when a mod handles a rejection late.
  process.on('rejectionHandled', () => {})
}
