import type { ClassicOwnFields } from 'claude-code'
import { sumUsage, tokensIn, totalTokens } from '../../agent/spending/usage.ts'
import { CACHE_MS, costOf } from '../../api/models.ts'
import { InputError } from '../../base/errors.ts'
import { estimateTokens } from '../../base/tokens.ts'
import type { Session } from '../session.ts'
import { LastingState } from './lasting-state.ts'
import { isSessionId, projectFolder, transcriptFile } from './paths.ts'
import { Recorder } from './recorder.ts'
import type { SavedSession } from './saved.ts'

export interface TranscriptOptions {
  /** Go on with the latest conversation of the working folder, if it has one. */
  readonly continue?: boolean | undefined
  /** The id of a conversation to go on with. */
  readonly resume?: string | undefined
  /** The id of the new conversation. */
  readonly sessionId?: string | undefined
  /** False writes no transcript. */
  readonly sessionPersistence?: boolean | undefined
}

/** Saves the session's conversations, and brings one back. */
export class Transcripts {
  readonly #isKept: boolean
  readonly #folder: string
  #recorder: Recorder | undefined
  #lastingState: LastingState
  #opening: Promise<void> | undefined
  /** What this conversation was resumed from. */
  #saved: SavedSession | undefined

  constructor(
    private readonly session: Session,
    private readonly options: TranscriptOptions = {},
  ) {
    this.#isKept = options.sessionPersistence !== false
    this.#folder = projectFolder(session.world, session.cwd)
    this.#lastingState = new LastingState(session)
    this.begin()
    session.agent.listen(event => {
      this.#recorder?.hear(event)
      if ((event.kind === 'result' || event.kind === 'command') && event.agentId === undefined) this.save()
    })
  }

  /** As in Claude Code, there is a path even where no file is written. */
  pathOf(agentId?: string): string {
    return transcriptFile(this.#folder, this.session.id, agentId)
  }

  /** Acts on the options, once. Rejects with an `InputError` if they cannot be obeyed. */
  open(): Promise<void> {
    this.#opening ??= this.#open()
    return this.#opening
  }

  /** A saved conversation of this project. Rejects with an `InputError` if there is none. */
  async read(id: string): Promise<SavedSession> {
    const { world, cwd } = this.session
    return (await this.#reader()).readSaved(world, cwd, id)
  }

  /** For a conversation that has just begun, and is empty: it becomes `saved`, or else gets a file of its own. */
  begin(saved?: SavedSession, isWanted = saved !== undefined): void {
    const { session } = this
    this.#saved = saved
    this.#recorder = this.#isKept ? new Recorder(session, isWanted, saved) : undefined
    this.#lastingState = new LastingState(session, saved?.state)
    if (!saved) return
    const { id, rows, turns, reply, meter, plan } = saved
    session.id = id
    session.agent.main.resume([...rows], turns, reply?.usage && tokensIn(reply.usage))
    Object.assign(session.agent.meter, meter)
    session.agent.plan.restore(plan)
  }

  /** What `classic.SessionStart` says of a resumed conversation, or nothing of a new one. */
  get resumed(): ClassicOwnFields['SessionStart'] | undefined {
    const { reply, rows } = this.#saved ?? {}
    if (!reply) return rows && { source: 'resume' }
    const { usage, at } = reply
    const idleMs = Math.max(0, this.session.world.clock.now() - at)
    const tokens = usage ? totalTokens(usage) : estimateTokens(rows?.map(row => row.content))
    const usd = costOf(this.session.agent.main.model, sumUsage({ cache_creation_input_tokens: tokens }))
    return {
      source: 'resume',
      seconds_since_last_response: Math.round(idleMs / 1000),
      context_tokens: tokens,
      prompt_cache_likely_expired: !usage || idleMs > CACHE_MS['5m'],
      ...(usd !== undefined && { estimated_cache_write_usd: Number(usd.toFixed(4)) }),
    }
  }

  /** Call it once mods can hear, and before their `session.start`. */
  restoreState(): Promise<void> {
    return this.#lastingState.restore()
  }

  /** Writes what is not a row as it happens: lasting state, the cost and the task list. */
  save(): void {
    this.#lastingState.save()
    this.#recorder?.saveCost()
    this.#recorder?.savePlan()
  }

  async #open(): Promise<void> {
    const { session } = this
    const { world, cwd } = session
    const { continue: continues, resume, sessionId } = this.options
    if ([continues, resume !== undefined, sessionId !== undefined].filter(Boolean).length > 1)
      throw new InputError('give only one of: continue, a session to resume, and an id for a new session')
    const id = (resume ?? sessionId)?.trim()
    if (id !== undefined && !isSessionId(id)) throw new InputError(`a session's id is a UUID, not "${id}"`)
    if (continues) return this.begin(await (await this.#reader()).readLatest(world, cwd), true)
    if (id === undefined) return
    if (resume !== undefined) return this.begin(await this.read(id))
    if (this.#isKept && (await this.#reader()).savedIds(world, cwd).includes(id))
      throw new InputError(`the session id ${id} is in use; resume that session, or choose another id`)
    session.id = id
    this.begin(undefined, true)
  }

  #reader(): PromiseLike<typeof import('./saved.ts')> {
    return this.session.kernel.scheduler.track(import('./saved.ts'))
  }
}
