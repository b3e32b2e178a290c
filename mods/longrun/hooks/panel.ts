// The panel's memory, and the one way in which it changes: a refresh.
import { atom, type EngineInterface, read } from 'claude-code'
import type { Run, Snapshot } from '../types/index.d.ts'
import { findRun, resolveFolder, runsFolder } from './files.ts'
import { type OpenRun, openRun, readRun } from './run.ts'
import { publish, withdraw } from './sessions.ts'
import { headline, tally, type Words } from './words.ts'

const SNAPSHOT = { plugin: 'longrun', key: 'snapshot' } as const
const snapshotAtom = atom(SNAPSHOT, null)

/** A session is dead once it has missed three reads, and at least this long has passed. */
const GRACE_MS = 2 * 60_000

export interface Panel {
  readonly pasta: string
  readonly intervalMs: number
  readonly words: Words
  cwd?: string
  sessionActiveAt: number
  /** `/clear` empties `$.state` and a reload empties this, so between them one copy is always left. */
  snapshot?: Snapshot
  open?: OpenRun
  statusLine?: string
  /** The last refresh in the queue, while there is one. */
  pending?: Promise<unknown>
}

export const ignore = (): undefined => undefined

/** Reading the state also makes a drawing follow it. */
export async function currentSnapshot($: EngineInterface, panel: Panel): Promise<Snapshot | undefined> {
  return (await read($, snapshotAtom)) ?? panel.snapshot
}

function announce($: EngineInterface, panel: Panel, { run, readAt }: Snapshot, before?: Run | null): void {
  const { words } = panel
  const line = run ? [run.name, words.status[run.status], tally(run.checklist, words)].join(' · ') : undefined
  if (line !== panel.statusLine || (before && !run)) $.ui.status(line)
  panel.statusLine = line

  const isNews = run?.folder !== before?.folder || run?.status !== before?.status
  if (!run || run.status === 'running' || !isNews) return
  const news = headline(run, readAt, words)
  $.ui.toast(news, { timeoutMs: 10_000 })
  // How a run stood when the session began is no reason to call anyone back.
  if (before !== undefined) $.ui.notify(news, { title: words.title }).catch(ignore)
}

async function takeSnapshot($: EngineInterface, panel: Panel, isForced: boolean): Promise<Snapshot> {
  const now = await $.clock.now()
  const base = await resolveFolder($, panel.pasta, panel.cwd ?? (await $.session.cwd()))
  const searched = panel.pasta === '' ? runsFolder(base) : base
  const last = panel.snapshot?.run ?? null
  try {
    const folder = await findRun($, base, panel.pasta !== '')
    if (folder === undefined) return { readAt: now, searched, run: null }
    if (panel.open?.folder !== folder) panel.open = openRun(folder)
    const previous = last?.folder === folder ? last : undefined
    const run = await readRun($, panel.open, { now, isForced, previous, sessionActiveAt: panel.sessionActiveAt })
    return { run, readAt: now, searched }
  } catch {
    return panel.snapshot ?? { readAt: now, searched, run: null }
  }
}

async function refreshNow($: EngineInterface, panel: Panel, isForced: boolean): Promise<Snapshot> {
  panel.snapshot ??= await currentSnapshot($, panel).catch(ignore)
  const before = panel.snapshot?.run
  const snapshot = await takeSnapshot($, panel, isForced)
  panel.snapshot = snapshot
  announce($, panel, snapshot, before)
  // While there is no run, the pane has nothing new to draw.
  const drawn = snapshot.run ? null : await read($, snapshotAtom).catch(ignore)
  if (!drawn || drawn.run || drawn.searched !== snapshot.searched) await $.state.set(SNAPSHOT, snapshot).catch(ignore)

  const { run, readAt } = snapshot
  if (run) {
    const expiresAt = readAt + Math.max(3 * panel.intervalMs, GRACE_MS)
    await publish($, { headline: headline(run, readAt, panel.words), folder: run.folder, expiresAt }).catch(ignore)
  } else if (before) {
    await withdraw($).catch(ignore)
  }
  return snapshot
}

/** Refreshes take turns, so an older reading never lands on a newer one. A forced one rereads unchanged files too. */
export async function refresh($: EngineInterface, panel: Panel, isForced = false): Promise<Snapshot> {
  const turn = Promise.resolve(panel.pending).then(() => refreshNow($, panel, isForced))
  const pending = turn.catch(ignore)
  panel.pending = pending
  try {
    return await turn
  } finally {
    if (panel.pending === pending) panel.pending = undefined
  }
}
