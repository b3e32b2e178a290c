// Which transcripts are played, and when each begins and ends. This is a first pass over the files.
import fs from 'node:fs'
import path from 'node:path'
import { InputError } from '../../base/errors.ts'
import { DAY } from '../../base/units.ts'
import { isFile } from '../../plugin/files.ts'
import { projectName } from '../../session/transcripts/paths.ts'
import { commandIn, isMessage, modelOf, stringOf, timeOf, wordsOf } from './entries.ts'
import { agentIdOf, linesOf, transcriptsIn } from './files.ts'

const RECENT_MS = 7 * DAY

/** One file. Its times are in milliseconds since the epoch. */
export interface Part {
  readonly file: string
  readonly from: number
  readonly to: number
  /** How many lines at its start are too old, or are copies from another file. */
  readonly skipped: number
  readonly model: string | undefined
  readonly cwd: string | undefined
  readonly followsClear: boolean
}

export interface Recording {
  readonly from: number
  readonly to: number
  /** Where the first session worked. */
  readonly cwd: string | undefined
  /** In the order that they began. Each has a further part for each `/clear`. */
  readonly sessions: readonly (readonly Part[])[]
}

/** `known` has the ids of other files' lines, and gains this one's. */
async function partOf(file: string, since = 0, known?: Set<unknown>): Promise<Part | undefined> {
  let [from, to, skipped, count] = [Number.NaN, 0, 0, 0]
  let model: string | undefined
  let cwd: string | undefined
  let followsClear: boolean | undefined
  for await (const line of linesOf(file)) {
    count++
    if (!isMessage(line) || line.isSidechain === true) continue
    const at = timeOf(line)
    if (Number.isNaN(from) && (at < since || known?.has(line.uuid))) {
      skipped = count
      continue
    }
    if (line.uuid) known?.add(line.uuid)
    from ||= at
    to = Math.max(to, at || 0)
    model ??= modelOf(line)
    cwd ??= stringOf(line.cwd)
    if (!line.isMeta) followsClear ??= commandIn(wordsOf(line)) === '/clear'
  }
  return from ? { file, from, to, skipped, model, cwd, followsClear: followsClear === true } : undefined
}

function recordingOf(parts: Part[]): Recording {
  const sessions: Part[][] = []
  const endOf = (session: Part[]): number => session.at(-1)?.to ?? 0
  for (const part of parts.sort((a, b) => a.from - b.from)) {
    // A file does not say which session was cleared. It is taken to be the one that was used last.
    const idle = part.followsClear ? sessions.filter(session => endOf(session) <= part.from) : []
    const cleared = idle.sort((a, b) => endOf(a) - endOf(b)).at(-1)
    if (cleared) cleared.push(part)
    else sessions.push([part])
  }
  const [first] = parts as [Part]
  const cwd = first.cwd && path.isAbsolute(first.cwd) ? first.cwd : undefined
  return { from: first.from, to: Math.max(...sessions.map(endOf)), cwd, sessions }
}

export async function readRecording(file: string): Promise<Recording> {
  if (!isFile(file)) {
    const reason = fs.existsSync(file) ? "not a file; name a session's .jsonl file" : 'no such file'
    throw new InputError(reason, { file })
  }
  const part = await partOf(file)
  if (part) return recordingOf([part])
  const reason = agentIdOf(file)
    ? "this is a subagent's transcript; name its session's, which plays it too"
    : 'this is no transcript: no line is a JSON object in UTF-8 with a message and its timestamp'
  throw new InputError(reason, { file })
}

/** The last week of the sessions that started in `cwd`. `config` is Claude Code's folder. */
export async function recentRecording(config: string, cwd: string, now: number): Promise<Recording> {
  const folder = path.join(config, 'projects', projectName(cwd))
  const since = now - RECENT_MS
  const files = transcriptsIn(folder)
    .map(file => ({ file, changedAt: fs.statSync(file).mtimeMs }))
    .filter(({ file, changedAt }) => changedAt >= since && !agentIdOf(file))
    .sort((a, b) => a.changedAt - b.changedAt)
  // A session that was forked, or resumed by an older release, begins with a copy of the one before.
  const known = new Set<unknown>()
  const parts: Part[] = []
  for (const { file } of files) {
    const part = await partOf(file, since, known)
    if (part) parts.push(part)
  }
  if (parts.length === 0) throw new InputError(`Claude Code has no session from the last 7 days in ${folder}`)
  return { ...recordingOf(parts), cwd }
}
