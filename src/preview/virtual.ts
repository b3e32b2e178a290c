// A preview of one moment of a simulation.
import { InputError } from '../base/errors.ts'
import { DURATION, DURATION_HINT, formatDuration, HOUR, MAX_DURATION, MINUTE, parseDuration } from '../base/units.ts'
import type { Chat } from '../chat/chat.ts'
import { type SimulateOptions, simulateUntil } from '../simulate/index.ts'
import type { Scenario } from '../simulate/scenario/schema.ts'
import type { VirtualSession } from '../virtual/session.ts'
import { layoutOf, USUAL_ROWS } from './layout.ts'
import { Preview, type PreviewOptions, type Shown, type Wait } from './preview.ts'

/** Mid-morning: there are turns behind it, and the rate limit is partly used. */
const WORKDAY_AT = 2 * HOUR
/** A little over a frame, so that a draw which is due is made. */
const STEP_MS = 50
const PATIENCE_MS = HOUR

/** In milliseconds from the start. */
export function momentOf(at: string | undefined, { workday, for: length, events = [] }: Scenario): number {
  if (at === undefined) return length ?? (workday ? WORKDAY_AT : Math.max(0, ...events.map(each => each.at)) + MINUTE)
  if (DURATION.test(at) && parseDuration(at) <= MAX_DURATION) return parseDuration(at)
  throw new InputError(`--at ${at}: write how long after the start, up to 366d: ${DURATION_HINT}`)
}

/** The clock moves only for work that needs it to. */
function waitIn({ session: { kernel } }: VirtualSession, advance: (ms: number) => PromiseLike<void>): Wait {
  return async work => {
    let isDone = false
    const done = (): void => {
      isDone = true
    }
    work.then(done, done)
    const deadline = kernel.clock.now() + PATIENCE_MS
    await advance(0)
    while (!isDone && kernel.clock.now() < deadline) await advance(STEP_MS)
    if (!isDone) throw new InputError(`the session was still busy ${formatDuration(PATIENCE_MS)} after --at`)
    await work
  }
}

/** Shows the first session. After a restart, that is the one which took its place. */
export async function previewMoment(run: SimulateOptions, at: number, options: PreviewOptions): Promise<Shown> {
  if (run.headless) throw new InputError('the scenario is headless, so it has no screen to show')
  const rows = options.rows ?? USUAL_ROWS
  const layout = layoutOf({ columns: options.columns, rows, isFullscreen: true })
  let latest!: { opened: VirtualSession; preview: Preview }
  let shown!: Shown
  await simulateUntil(run, at, {
    layout,
    onOpen(opened) {
      latest = { opened, preview: new Preview(opened.session, opened.chat as Chat, { ...options, rows }) }
    },
    async onStop(advance) {
      latest.preview.declineQuestions()
      shown = await latest.preview.show(waitIn(latest.opened, advance))
    },
  })
  return shown
}
