import type { ClientPointerEvent } from 'claude-code'
import type { Client } from '../ui/client/client.ts'
import type { Mouse } from './input.ts'

/** A Client under the pointer, and the cell of its region that the pointer is on. */
export interface ClientHit {
  readonly client: Client
  readonly x: number
  readonly y: number
}

const TYPES: Partial<Record<Mouse['action'], ClientPointerEvent['type']>> = {
  down: 'down',
  up: 'up',
  drag: 'move',
  move: 'move',
}

/** Tells Clients of the pointer. One in which a button went down holds it until that comes up. */
export class ClientPointer {
  #last: (ClientHit & Pick<Mouse, 'column' | 'row'>) | undefined
  #isHeld = false

  /** Says whether a Client took it. */
  hear(mouse: Mouse, under: ClientHit | undefined): boolean {
    const { action, column, row, button = 'left', modifiers } = mouse
    const type = TYPES[action]
    if (!type) return false
    const last = this.#last
    const held = this.#isHeld && last && { ...last, x: last.x + column - last.column, y: last.y + row - last.row }
    const hit = held || (under?.client.hearsPointer ? under : undefined)
    if (last && last.client !== hit?.client) send(last, { type: 'leave' })
    if (hit && last?.client !== hit.client) send(hit, { type: 'enter' })
    if (hit) send(hit, { type, ...(action !== 'move' && { button }), ...modifiers })
    this.#last = hit && { ...hit, column, row }
    this.#isHeld = hit !== undefined && (action === 'down' || (this.#isHeld && action === 'drag'))
    return hit !== undefined
  }
}

function send({ client, x, y }: ClientHit, event: Omit<ClientPointerEvent, 'x' | 'y'>): void {
  void client.take({ kind: 'pointer', event: { ...event, x, y } })
}
