import { printable } from '../base/text.ts'
import { loadInk } from '../paint/ink.ts'
import type { Session } from '../session/session.ts'
import { Terminal } from './terminal.ts'

/** Gives the window to a session, from its start to its end or to `stopped`, and gives the exit status. */
export async function runTerminal(session: Session, stopped: Promise<number>): Promise<number> {
  await loadInk()
  let leave = (): void => {}
  const left = new Promise<undefined>(resolve => {
    leave = () => resolve(undefined)
  })
  const terminal = new Terminal(session, leave)
  void terminal.start()
  const status = await Promise.race([left, stopped])
  terminal.close()
  await session.end(status === undefined ? 'prompt_input_exit' : 'other')
  for (const line of terminal.failures.repeats()) console.error(printable(line))
  return status ?? 0
}
