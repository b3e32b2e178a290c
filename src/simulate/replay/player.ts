import type { ApiContentBlock } from 'claude-code'
import type { Agent } from '../../agent/agent.ts'
import type { Notification } from '../../agent/background/tasks.ts'
import type { Outcome, ToolUse } from '../../agent/events.ts'
import type { AgentLoop } from '../../agent/loop/agent-loop.ts'
import type { Playback } from '../../agent/playback.ts'
import { sumUsage } from '../../agent/spending/usage.ts'
import { DEFAULT_TYPE } from '../../agent/subagents/built-in-types.ts'
import type { Tool, ToolContext } from '../../agent/tools/tool.ts'
import { recordOf } from '../../api/checks.ts'
import type { Fields } from '../../api/methods.ts'
import { textOf } from '../../base/text.ts'
import { Cause } from '../../kernel/cause.ts'
import type { Session } from '../../session/session.ts'
import { type Model, ModelError, type SendOptions } from '../../worlds/model.ts'
import { wait } from '../../worlds/wait.ts'
import type { Damage } from '../report.ts'
import { Cursor } from './cursor.ts'
import { type Compaction, type Entry, type Prompt, type RecordedCall, type Step, stringOf } from './entries.ts'
import { linesOf, SubagentFiles } from './files.ts'
import { trim } from './memory.ts'
import { replayModel } from './model.ts'
import type { Part } from './recording.ts'
import { resultOf } from './results.ts'

export type Counts = Record<'sessions' | 'prompts' | 'replies' | 'toolCalls' | 'subagents' | 'compactions', number>

export interface PlayerOptions {
  /** What is added to a recorded time to give the clock's. */
  readonly shiftMs: number
  readonly counts: Counts
  readonly onDamage: (damage: Damage) => void
  /** Hears each line of the person's, and each compaction. */
  mark(kind: 'person' | 'other', label: string): void
}

const NEVER = new AbortController().signal

async function* linesIn({ file, skipped }: Part, onDamage: PlayerOptions['onDamage']): AsyncGenerator<Fields> {
  let count = 0
  for await (const line of linesOf(file, onDamage)) if (++count > skipped) yield line
}

const isInTurn = ({ kind }: Entry): boolean => kind === 'step' || kind === 'interrupt'

/** Plays recorded conversations in one session. The real agent runs, with the recording as its model and its tools. */
export class TranscriptPlayer implements Playback {
  #session!: Session
  #files!: SubagentFiles
  /** By agent id. The main loop has one only during a recorded turn, so a mod's own turn takes nothing from it. */
  readonly #cursors = new Map<string | undefined, Cursor>()
  /** By agent id: the calls of the latest reply. */
  readonly #calls = new Map<string | undefined, readonly RecordedCall[]>()
  /** By agent id: the compaction that is under way. */
  readonly #compactions = new Map<string | undefined, Compaction>()
  /** By the id of their call: the subagents that are starting. */
  readonly #starting = new Map<string, ReturnType<Playback['subagentOf']>>()

  constructor(private readonly options: PlayerOptions) {}

  get #agent(): Agent {
    return this.#session.agent
  }

  /** Call it before the session starts. */
  attach(session: Session, model: string | undefined): void {
    const { world, agent } = session
    this.#session = session
    agent.main.model = model ?? agent.main.model
    Object.assign(world, { model: replayModel(world.model as Model, world.clock, options => this.#reply(options)) })
    agent.listen(event => void (event.kind === 'subagent-end' && this.#calls.delete(event.id)))
  }

  /** Resolves when the main conversation of this file is over. */
  async play(part: Part): Promise<void> {
    const { kernel } = this.#session
    const { queue, main } = this.#agent
    const cursor = new Cursor(linesIn(part, this.options.onDamage), kernel.scheduler)
    this.#files = new SubagentFiles(part.file)
    this.#cursors.clear()
    for (let entry = await cursor.peek(); entry; entry = await cursor.peek()) {
      await this.#until(entry.at)
      await this.#session.ready()
      if (entry.kind !== 'step') cursor.advance()
      if (entry.kind === 'compaction')
        await queue.run(() => this.#compact(main, entry, Cause.perTurn(`${entry.trigger} compaction`)))
      else if (entry.kind === 'command') await this.#command(cursor, entry.text, entry.at)
      else if (entry.kind !== 'interrupt') await this.#turn(cursor, entry.kind === 'step' ? undefined : entry)
    }
  }

  async clear(at: number): Promise<void> {
    await this.#until(at)
    await this.#session.clear()
  }

  toolFor({ id, tool: name }: ToolUse, own: Tool | undefined): Tool | undefined {
    const recorded = [...this.#calls.values()].flat().find(call => call.id === id && call.name === name)
    if (!recorded) return undefined
    const { outcome } = recorded
    const given = outcome && resultOf(recorded, outcome)
    const { description = '', inputSchema = {}, isReadOnly, mod, server } = own ?? {}
    return {
      ...{ name, description, inputSchema, isReadOnly, mod, server, needsNoPermission: true },
      ...(own?.isReadOnlyCall && { isReadOnlyCall: input => isReadOnlyCall(own, input, this.#session) }),
      run: async (input, context) => {
        if (name === 'Agent') await this.#spawn(recorded, input, context)
        if (name === 'SendMessage') await this.#resume(input, context)
        if (!outcome) throw new Error('The transcript has no result for this call.')
        await this.#until(outcome.at, context.signal)
        if (outcome.isError) throw new Error(textOf(outcome.content))
        return given
      },
      // A result that a hook has changed is drawn as any other is.
      render: result =>
        JSON.stringify(result) === JSON.stringify(given)
          ? (outcome?.content as string | ApiContentBlock[])
          : (own?.render?.(result) ?? ''),
    }
  }

  subagentOf(toolUseId: string): ReturnType<Playback['subagentOf']> {
    return this.#starting.get(toolUseId)
  }

  isRecorded(agentId: string): boolean {
    return this.#cursors.has(agentId)
  }

  async beforeRequest(loop: AgentLoop, cause: Cause): Promise<void> {
    trim(loop.conversation)
    const cursor = this.#cursors.get(loop.id)
    for (let entry = await cursor?.peek(); cursor && entry; entry = await cursor.peek()) {
      if (entry.kind === 'step' || entry.kind === 'prompt' || entry.kind === 'interrupt') return
      if (entry.kind === 'compaction' ? entry.trigger === 'manual' : loop.parent) return
      if (entry.kind === 'command' && !loop.turn?.steps) return
      cursor.advance()
      await this.#until(entry.at, loop.turn?.signal)
      if (entry.kind === 'compaction') await this.#compact(loop, entry, cause)
      else if (entry.kind === 'command') await this.#commandInTurn(entry.text)
      else this.#agent.prompts.notify({ ...this.#noted(entry), payer: undefined, startsNoTurn: true } as Notification)
    }
  }

  async #until(at: number, signal = NEVER): Promise<void> {
    const { clock } = this.#session.world
    const ms = at + this.options.shiftMs - clock.now()
    if (ms > 0 && !signal.aborted) await wait(clock, ms, signal)
  }

  #noted({ text, origin }: Prompt): Pick<Prompt, 'text' | 'origin'> {
    this.options.counts.prompts++
    if (origin.kind === 'composer' || origin.kind === 'sdk') this.options.mark('person', 'prompt')
    return { text, origin }
  }

  /** Only a mod's command runs again. A turn that any other one started is played with the line as its prompt. */
  async #command(cursor: Cursor, text: string, at: number): Promise<void> {
    const { command } = (await this.#session.commands.resolve(text)) ?? {}
    if (command?.mod && !command.markdown) {
      this.options.mark('person', `/${command.name}`)
      await this.#session.submit(text)
    } else if ((await cursor.peek())?.kind === 'step') {
      await this.#turn(cursor, { kind: 'prompt', at, text, origin: { kind: 'composer' } })
    }
  }

  /** A mod's command may wait for the turn to end, so the turn cannot wait for it. */
  async #commandInTurn(text: string): Promise<void> {
    const { command } = (await this.#session.commands.resolve(text)) ?? {}
    if (command?.mod && !command.markdown) this.#session.submit(text).catch(() => undefined)
  }

  /** With no prompt, it plays replies that followed the end of a turn, as when a Stop hook sent the model back. */
  async #turn(cursor: Cursor, prompt: Prompt | undefined): Promise<void> {
    const { queue, prompts, main } = this.#agent
    const { position } = cursor
    const run = async (): Promise<Outcome> => {
      const first = await cursor.peek()
      main.model = (first?.kind === 'step' && first.model) || main.model
      this.#cursors.set(undefined, cursor)
      if (prompt) return await prompts.runTyped(this.#noted(prompt).text, prompt.origin)
      const cause = Cause.perTurn('prompt')
      return await main.run({ text: '', origin: { kind: 'composer' }, cause, enter: async () => undefined })
    }
    const { ending } = await queue.run(() => run().finally(() => this.#cursors.delete(undefined)))
    // A mod has stopped the turn, or has answered in the model's place.
    if (ending === 'dropped' || ending === 'aborted' || cursor.position === position) await cursor.skip(isInTurn)
  }

  async #compact(loop: AgentLoop, compaction: Compaction, cause: Cause): Promise<void> {
    const { trigger, instructions } = compaction
    this.options.counts.compactions++
    this.options.mark('other', 'compaction')
    this.#compactions.set(loop.id, compaction)
    // As in a live session, a compaction that fails leaves the conversation as it was.
    await loop.compact({ trigger, instructions }, cause).catch(() => undefined)
    this.#compactions.delete(loop.id)
  }

  async #reply({ agentId, purpose, signal }: SendOptions): Promise<Step | undefined> {
    const compaction = purpose === 'compaction' && this.#compactions.get(agentId)
    if (compaction) return summaryOf(compaction)
    const cursor = purpose === 'step' ? this.#cursors.get(agentId) : undefined
    if (!cursor) return undefined
    const { turn } = this.#agent.loops.get(agentId) ?? {}
    const isStart = turn?.steps === 0
    const hadEnded = !isStart && !this.#calls.get(agentId)?.length
    // A subagent has had its prompts already, from the calls that started and resumed it.
    const entry = await cursor.skip(each => agentId !== undefined && !hadEnded && !isInTurn(each))
    if (!entry || !isInTurn(entry)) {
      // Only a mod can want a reply after the last one. Otherwise the recorded turn broke off here.
      if (hadEnded) return undefined
      turn?.abort('other')
    } else await this.#until(entry.at, signal)
    signal.throwIfAborted()
    cursor.advance()
    if (entry?.kind !== 'step') {
      if (agentId === undefined) this.#agent.interrupt()
      turn?.abort('other')
      throw signal.reason
    }
    if (entry.error) throw new ModelError(entry.error.text, entry.error.status)
    this.#calls.set(agentId, entry.calls)
    this.options.counts.replies++
    this.options.counts.toolCalls += entry.calls.length
    return entry
  }

  async #spawn(recorded: RecordedCall, input: Fields, { call, origin }: ToolContext): Promise<void> {
    const { outcome, sidechain } = recorded
    const { scheduler } = this.#session.kernel
    const result = recordOf(outcome?.result)
    const found = await scheduler.track(this.#files.take(recorded.id, recorded.input.prompt, result))
    if (!found && !sidechain && (!outcome || outcome.isError)) return
    const id =
      found?.id ?? stringOf(result.agentId) ?? stringOf(sidechain?.[0]?.agentId) ?? `a${recorded.id.slice(-16)}`
    const cursor = new Cursor(
      found ? linesOf(found.file, this.options.onDamage) : (sidechain ?? reportAlone(recorded)),
      scheduler,
      true,
    )
    const first = await cursor.skip(({ kind }) => kind !== 'step')
    const subagents = await this.#agent.loadSubagents()
    const name = stringOf(input.subagent_type) ?? DEFAULT_TYPE
    // The recorded session may have had types that this one lacks.
    const type =
      (await subagents.types.all()).find(each => each.name === name) ??
      subagents.types.builtIn({ name, description: '', prompt: '' })
    const asked = {
      ...{ prompt: String(input.prompt), description: String(input.description ?? '') },
      background: outcome?.result ? result.isAsync === true : input.run_in_background === true,
      ...Object.fromEntries(['name', 'model'].flatMap(key => (stringOf(input[key]) ? [[key, input[key]]] : []))),
    }
    this.#cursors.set(id, cursor)
    this.#starting.set(recorded.id, { id, model: (first as Step | undefined)?.model })
    const run = await subagents
      .spawn({ ...type, isolation: undefined }, asked, { ...origin, call })
      .finally(() => this.#starting.delete(recorded.id))
    this.options.counts.subagents++
    const over = run.report.then(async () => {
      if (!(await cursor.peek())) this.#cursors.set(id, new Cursor([], scheduler))
    })
    if (run.isBackground) over.catch(() => undefined)
    else await over
  }

  /** A message starts a subagent again that had finished, and its file goes on. */
  async #resume({ to, message }: Fields, { call, origin }: ToolContext): Promise<void> {
    const subagents = await this.#agent.loadSubagents()
    const id = subagents.find(String(to))?.spec.id
    if (id && this.isRecorded(id)) await subagents.messages.send(String(to), textOf(message), { ...origin, call })
  }
}

function isReadOnlyCall(own: Tool, input: Fields, { cwd, world }: Session): boolean {
  try {
    return own.isReadOnlyCall?.(own.parse?.(input, { cwd, home: world.machine.home }) ?? input) === true
  } catch {
    return false
  }
}

/** A transcript does not say what its summary cost, only how long it was. */
const summaryOf = ({ at, summary, tokensAfter }: Compaction): Step => ({
  ...{ kind: 'step', id: 'summary', at, model: undefined, calls: [], stopReason: 'end_turn', isCachedLong: false },
  content: [{ type: 'text', text: summary?.trim() || 'The transcript has no summary.' }],
  usage: sumUsage({ output_tokens: tokensAfter }),
})

/** Stands for the lines of a subagent whose file is missing. */
function reportAlone({ outcome }: RecordedCall): Fields[] {
  const { content, usage } = recordOf(outcome?.result)
  const message = { content: textOf(content ?? outcome?.content), usage }
  return [{ type: 'assistant', timestamp: new Date(outcome?.at ?? 0).toISOString(), message }]
}
