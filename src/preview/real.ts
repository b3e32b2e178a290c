// A preview on the real machine.
import { setTimeout as sleep } from 'node:timers/promises'
import { Chat } from '../chat/chat.ts'
import type { Session } from '../session/session.ts'
import { Display } from '../ui/display.ts'
import { layoutOf, USUAL_ROWS } from './layout.ts'
import { Preview, type PreviewOptions, type Shown, type Wait } from './preview.ts'

const PATIENCE_MS = 2_000
const POLL_MS = 5

/** The mods are quiet when none has a call open, timers aside, and no turn runs. */
function waitIn({ kernel: { trace, scheduler }, agent }: Session): Wait {
  const open = new Set<number>()
  trace.listen(({ id, method, e }) => !/^clock\.(every|after)$/.test(method) && !e.wait && open.add(id), ['call'])
  trace.listen(({ id }) => open.delete(id), ['answered'])
  return async work => {
    await work
    const deadline = performance.now() + PATIENCE_MS
    do {
      await sleep(POLL_MS)
      await Promise.race([scheduler.settled(), sleep(PATIENCE_MS, undefined, { ref: false })])
    } while ((open.size > 0 || agent.isWorking) && performance.now() < deadline)
    open.clear()
  }
}

/** Starts the session, and leaves it for the caller to end. */
export async function previewSession(session: Session, options: PreviewOptions): Promise<Shown> {
  const viewport = { columns: options.columns, rows: options.rows ?? USUAL_ROWS, isFullscreen: true }
  const display = new Display(session.screen, layoutOf(viewport))
  const chat = new Chat(session, display, { viewport, followedRows: viewport.rows })
  const preview = new Preview(session, chat, options)
  const wait = waitIn(session)
  preview.declineQuestions()
  await wait(session.start())
  return preview.show(wait)
}
