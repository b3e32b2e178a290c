import type { SessionLoadInput, SessionLoadResult, SessionMessage } from 'claude-code'
import { isPrompt } from '../agent/conversation/conversation.ts'
import { type MessageRow, textBlock } from '../agent/conversation/history.ts'
import type { Call } from '../kernel/chain/call.ts'
import type { Methods } from '../kernel/events.ts'
import type { Session } from './session.ts'

/** The rows that `messages` keeps, and the texts that it adds. Throws unless they make a whole conversation. */
function split(
  rows: readonly MessageRow[],
  messages: readonly SessionMessage[],
): { kept: MessageRow[]; notes: string[] } {
  const spoken = rows.filter(({ type, isMeta }) => type !== 'system' && !isMeta)
  const count = messages.filter(({ handle }) => handle !== undefined).length
  const added = messages.slice(count)
  if (messages.slice(0, count).some(({ handle }, index) => handle === undefined || handle !== spoken[index]?.uuid)) {
    throw new Error(
      "{ messages } must begin with the conversation's first rows, as $.session.messages({ id }) gives them",
    )
  }
  const next = spoken[count]
  if (count > 0 && next && !isPrompt(next))
    throw new Error('the rows that are kept must end before a prompt, or at the end')
  if (added.some(({ role, text }) => role !== 'user' || typeof text !== 'string' || !text.trim())) {
    throw new Error('a row with no handle must be a user row with text')
  }
  const kept = count === 0 ? [] : rows.slice(0, next ? rows.indexOf(next) : undefined)
  return { kept, notes: added.map(({ text }) => text) }
}

/** Swaps the conversation: `/clear`, and `$.session.load`. */
export class Loads {
  readonly methods = {
    'session.load': {
      send: (e, call, proceed) => {
        const { agent, screen, surface } = this.session
        if (!surface) throw new Error("a headless session's conversation cannot be swapped")
        if (agent.isWorking) throw new Error('a turn is running: call it from turn.complete')
        if (screen.question) throw new Error('a dialog is open')
        const load = async (): Promise<SessionLoadResult> =>
          proceed(
            e,
            once(() => this.#load(e, call)),
          )
        // A command holds the queue already.
        return call.isInside('command.run') ? load() : agent.queue.runFor(call, load)
      },
    },
  } satisfies Methods

  constructor(private readonly session: Session) {}

  /** The person's `/clear`. */
  async clear(): Promise<SessionLoadResult> {
    const { session } = this
    const core = once(() => session.swap().then(() => ({ id: session.id })))
    return session.kernel.isHooked('session.load')
      ? session.kernel.raise('session.load', { messages: [] }, { core })
      : core()
  }

  async #load({ id, messages }: SessionLoadInput, { cause, origin }: Call): Promise<SessionLoadResult> {
    const { session } = this
    const { main } = session.agent
    if (!messages) {
      if (id !== session.id) await session.swap({ saved: await session.transcripts.read(String(id)) })
      return { id: session.id }
    }
    if (id !== undefined && id !== session.id)
      throw new Error('only the running session can be taken back to its earlier rows')
    const { kept, notes } = split(main.conversation.rows, messages)
    if (id !== undefined && kept.length === 0)
      throw new Error('at least one row must be kept; leave out { id } to start afresh')
    if (id !== undefined) main.conversation.rewind(kept)
    else await session.swap({ rows: kept })
    for (const text of notes) {
      await main.conversation.append({ type: 'user', isMeta: true, content: [textBlock(text)] }, 'note', origin, cause)
    }
    return { id: session.id }
  }
}

/** A hook that calls `next` twice swaps once. */
function once<T>(work: () => Promise<T>): () => Promise<T> {
  let done: Promise<T> | undefined
  return () => {
    done ??= work()
    return done
  }
}
