import { LIMITS } from '../../base/limits.ts'
import type { GuestMessage, Running } from '../protocol.ts'

let running: Running
let messages: GuestMessage[] = []

export function openOutbox(cell: Running): void {
  running = cell
}

/** The kernel reads it once this entry has returned, so that none of the kernel's code is ever on a mod's stack. */
export function send(message: GuestMessage): void {
  message.frame = running.frame
  messages.push(message)
}

/** Called before whatever a mod can ask for in a loop. */
export function refuseFlood(): void {
  if (messages.length >= LIMITS.burst) throw new RangeError(`more than ${LIMITS.burst} calls were made without a pause`)
}

export function takeMessages(): GuestMessage[] {
  const taken = messages
  messages = []
  return taken
}

let lastId = 0
export const newId = (): number => ++lastId
