import { LIMITS } from '../../api/limits.ts'
import type { Letter, Running } from '../protocol.ts'

let running: Running
let letters: Letter[] = []

export function openOutbox(cell: Running): void {
  running = cell
}

/** The kernel reads it once this entry has returned, so that none of the kernel's code is ever on a mod's stack. */
export function send(letter: Letter): void {
  letter.frame = running.frame
  letters.push(letter)
}

/** Called before whatever a mod can ask for in a loop. */
export function refuseFlood(): void {
  if (letters.length >= LIMITS.burst) throw new RangeError(`more than ${LIMITS.burst} calls were made without a pause`)
}

export function takeLetters(): Letter[] {
  const taken = letters
  letters = []
  return taken
}

let lastId = 0
export const newId = (): number => ++lastId
