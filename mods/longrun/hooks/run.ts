// Puts a run together from its files, and decides its status.
import type { EngineInterface } from 'claude-code'
import type { Checklist, Run, Status } from '../types/index.d.ts'
import { baseName, list, reread, type Tracked } from './files.ts'
import { checkLock, type Lock } from './lock.ts'
import { plain } from './markdown.ts'
import { parseChannel, parseGitStatus, parseGoal, parseLoopLog, parsePlan, parseProgress } from './parse.ts'
import { parseState } from './state.ts'
import { parseTime } from './time.ts'

const IDLE_MS = 30 * 60_000
const GIT_TIMEOUT_MS = 5000

const rewritten = <T>(name: string, parse: (text: string) => T): Tracked<T> => ({ name, parse, upkeep: 'rewritten' })
const appended = <T>(name: string, parse: (text: string) => T): Tracked<T> => ({ name, parse, upkeep: 'appended' })

export const openRun = (folder: string) => ({
  folder,
  lock: { state: 'unknown' } as Lock,
  files: {
    goal: rewritten('goal.md', parseGoal),
    plan: rewritten('plan.md', parsePlan),
    state: rewritten('state.md', parseState),
    progress: appended('progress.md', parseProgress),
    channel: appended('canal.md', parseChannel),
    loop: appended('loop.log', parseLoopLog),
  },
})

export type OpenRun = ReturnType<typeof openRun>

async function readGit($: EngineInterface, cwd: string): Promise<Run['git']> {
  try {
    const { exitCode, stdout } = await $.process.run(['git', 'status', '--porcelain', '--branch'], {
      cwd,
      timeoutMs: GIT_TIMEOUT_MS,
      // Otherwise `git status` takes the index's lock, and the job's own commit can fail on it.
      env: { GIT_OPTIONAL_LOCKS: '0' },
    })
    return exitCode === 0 ? parseGitStatus(stdout) : null
  } catch {
    return null
  }
}

function chooseChecklist({ plan, goal }: OpenRun['files'], previous?: Run): Checklist | null {
  const criteria = goal.value?.checklist
  // While the plan cannot be read, the goal's untouched boxes would pass for 0%.
  if (plan.value === undefined) return previous?.checklist ?? (criteria?.done ? criteria : null)
  return plan.value?.source === 'plan' ? plan.value : (criteria ?? plan.value)
}

function loopEnding(loopLine: string): Status | undefined {
  if (loopLine.includes('PARADO')) return 'stopped'
  return /(?<!N[AÃ]O )CONCLU[IÍ]DO/.test(loopLine) ? 'finished' : undefined
}

const isLooping = (loopLine = ''): boolean => loopLine !== '' && !loopEnding(loopLine)

interface Reading {
  readonly now: number
  readonly sessionActiveAt: number
  readonly isForced: boolean
  /** The last reading of this run. It stands in for files that have not been read whole since a reload. */
  readonly previous?: Run
}

export async function readRun($: EngineInterface, open: OpenRun, reading: Reading): Promise<Run> {
  const { folder, files } = open
  const { now, isForced, previous } = reading
  const entries = await list($, folder)
  const tracked: Tracked<unknown>[] = Object.values(files)
  const [git] = await Promise.all([
    readGit($, folder),
    ...tracked.map(file => reread($, file, { folder, entries, now, isForced })),
  ])

  const { goal, state, progress, channel, loop } = files
  if (isLooping(loop.value) && !state.value?.isFinished) {
    const before = open.lock
    open.lock = await checkLock($, folder, entries, before)
    // It may have ended well since its log was read.
    if (open.lock.state === 'free' && open.lock !== before)
      await reread($, loop, { folder, entries: await list($, folder), now, isForced })
  }
  const name = plain(baseName(folder))
  const changedAt = [...entries.map(entry => entry.mtimeMs), ...tracked.map(file => file.modifiedAt)].reduce<number>(
    (latest, time) => Math.max(latest, time || 0),
    0,
  )
  const activeAt = Math.max(changedAt, reading.sessionActiveAt, previous?.activeAt ?? 0)
  const loopLine = loop.value ?? previous?.loopLine ?? ''
  const isFinished = state.value?.isFinished ?? previous?.status === 'finished'
  const failure = state.value?.failure ?? previous?.failure ?? ''
  const isLockLost = open.lock.state === 'unknown' ? now - changedAt >= IDLE_MS : open.lock.state === 'free'
  const hasDied = !isFinished && isLooping(loopLine) && isLockLost
  const unended = failure || hasDied ? 'stopped' : now - activeAt >= IDLE_MS ? 'idle' : 'running'
  const status = isFinished ? 'finished' : (loopEnding(loopLine) ?? unended)
  const startedAt = goal.value?.startedAt ?? (goal.value ? null : previous?.startedAt) ?? parseTime(name.slice(0, 10))
  // A clone resets the times of files, so a time written in one is the better witness.
  const writtenEnd = isFinished || failure ? state.value?.updatedAt : parseTime(loopLine)
  const endedAt = writtenEnd && writtenEnd > (startedAt ?? 0) ? writtenEnd : changedAt

  return {
    name,
    status,
    objective: goal.value?.objective ?? previous?.objective ?? '',
    folder,
    startedAt,
    endedAt: status === 'finished' || status === 'stopped' ? endedAt : null,
    activeAt,
    loopLine,
    failure,
    hasDied,
    checklist: chooseChecklist(files, previous),
    progress: progress.value ?? [],
    channel: channel.value ?? [],
    git,
    problems: tracked.flatMap(file => (file.problem ? { file: file.name, kind: file.problem } : [])),
  }
}
