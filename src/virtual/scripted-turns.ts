import type { Agent } from '../agent/agent.ts'
import { INTERRUPT_NOTE } from '../agent/conversation/history.ts'
import type { AgentEvent } from '../agent/events.ts'
import type { Tool } from '../agent/tools/tool.ts'
import type { FieldPath } from '../base/schema.ts'
import type { Clock } from '../kernel/loop/clock.ts'
import type { ModelRequest } from '../worlds/model.ts'
import { latestText } from '../worlds/model-script.ts'
import type { ScriptedCall, TurnReply } from './schema.ts'

type Message = ModelRequest['messages'][number]

/** A part of a script that did not do what it says. */
export interface Ineffective {
  readonly path: FieldPath
  readonly message: string
}

const isResult = ({ content }: Message): boolean =>
  typeof content !== 'string' && content.some(block => block.type === 'tool_result')

const spokenIn = ({ content }: Message): string[] =>
  typeof content === 'string' ? [content] : content.flatMap(block => (block.type === 'text' ? block.text : []))

const standInFor = ({ name, standIn }: ScriptedCall): Tool => ({
  name,
  description: 'Answers as the scenario says.',
  inputSchema: { type: 'object' },
  async run() {
    if (standIn?.error) throw new Error(standIn.error)
    return standIn?.text ?? ''
  },
})

/** Plays the tool calls that a script gives the model, with their results, permissions and subagents. */
export class ScriptedTurns {
  /** By prompt: the replies that came with an event or with an Agent call. */
  readonly #expected = new Map<string, TurnReply>()
  /** By the id of its use. */
  readonly #running = new Map<string, ScriptedCall>()
  readonly #tokens = new Map<string, number>()
  /** Each call that was made, and what went wrong with it. */
  readonly #problems = new Map<ScriptedCall, string | undefined>()
  #uses = 0

  constructor(private readonly clock: Clock) {}

  /** The model answers this prompt with this reply, until the function that it gives is called. */
  expect(prompt: string, reply: TurnReply): () => void {
    this.#expected.set(prompt, reply)
    return () => void (this.#expected.get(prompt) === reply && this.#expected.delete(prompt))
  }

  /** A request's prompt, its own reply if it has one, and how many steps the model has taken for it. */
  progressOf(request: ModelRequest): { prompt: string; steps: number; reply: TurnReply | undefined } {
    const { messages } = request
    const replyTo = (message: Message | undefined): TurnReply | undefined => {
      const texts = message && request.tools?.length ? spokenIn(message) : []
      return texts.map(text => this.#expected.get(text.trim())).findLast(Boolean)
    }
    // After a turn that was cut short, the next prompt shares a message with the last tool's result.
    const isPrompt = (message: Message): boolean =>
      !isResult(message) ||
      replyTo(message) !== undefined ||
      spokenIn(message).some(text => text.includes(INTERRUPT_NOTE))
    const asked = messages.findLastIndex(message => message.role === 'user' && isPrompt(message))
    return {
      prompt: latestText({ ...request, messages: messages.slice(Math.max(asked, 0), asked + 1) }),
      steps: messages.slice(asked + 1).filter(({ role }) => role === 'assistant').length,
      reply: replyTo(messages[asked]),
    }
  }

  /** The model makes this call. Gives the id of its use. */
  begin(call: ScriptedCall): string {
    const id = `toolu_script_${++this.#uses}`
    this.#running.set(id, call)
    if (call.tokens) this.#tokens.set(id, call.tokens)
    if (call.reply) this.expect(String(call.input?.prompt).trim(), call.reply)
    if (!this.#problems.has(call)) this.#problems.set(call, undefined)
    return id
  }

  /** What the script has a Bash call print, where this is its shell. */
  resultOf(argv: readonly string[]): ScriptedCall['result'] {
    if (argv[1] !== '--norc') return undefined
    return [...this.#running.values()].findLast(({ input }) => input?.command === argv.at(-1))?.result
  }

  /** What a tool's result counts as, where the script says so. */
  tokensOf(useId: string): number | undefined {
    return this.#tokens.get(useId)
  }

  /** Answers a session's questions of permission: as the script says, or else with yes at once. */
  follow(agent: Agent): void {
    // Each is there only while its call runs, so that no request lists it.
    agent.main.tools.addSource(() => [...this.#running.values()].filter(call => call.standIn).map(standInFor))
    const unasked = new Set<string>()
    const restores = new Map<string, () => void>()
    agent.listen((event: AgentEvent) => {
      if (event.kind !== 'tool' && event.kind !== 'permission' && event.kind !== 'tool-result') return
      const call = this.#running.get(event.id)
      const { answer = 'allow', after = 0 } = call?.permission ?? {}
      if (event.kind === 'permission') {
        const give = (): void => event.answer(answer === 'allow' ? 'once' : 'no')
        unasked.delete(event.id)
        if (after > 0) this.clock.after(after, give)
        else give()
      } else if (event.kind === 'tool') {
        const { permissions } = agent.loops.get(event.agentId) ?? agent.main
        if (!call?.permission) return
        unasked.add(event.id)
        if (permissions.mode !== 'bypassPermissions') return
        permissions.mode = 'default'
        restores.set(event.id, () => {
          if (permissions.mode === 'default') permissions.mode = 'bypassPermissions'
        })
      } else if (call) {
        this.#running.delete(event.id)
        restores.get(event.id)?.()
        restores.delete(event.id)
        const wasAsked = !unasked.delete(event.id)
        const isMeant =
          call.standIn?.error || (wasAsked && answer === 'refuse') || /^(Exit code \d|Interrupted)/.test(event.text)
        if (event.isError && !isMeant) this.#problems.set(call, `failed: ${event.text.split('\n')[0]}`)
        else if (!wasAsked) this.#problems.set(call, 'needed no permission, so nobody was asked')
      }
    })
  }

  /** The calls of a reply, and of its subagents, that were never made or went wrong. `path` is the reply's. */
  ineffectiveIn({ tools = [] }: TurnReply, path: FieldPath): Ineffective[] {
    const found: Ineffective[] = []
    for (const [index, call] of tools.entries()) {
      const at = [...path, 'tools', index]
      const isMade = this.#problems.has(call)
      const problem = isMade ? this.#problems.get(call) : 'was never made: no turn got that far'
      if (problem !== undefined) found.push({ path: at, message: `This ${call.name} call ${problem}` })
      else if (call.reply) found.push(...this.ineffectiveIn(call.reply, [...at, 'reply']))
      if (!isMade) break
    }
    return found
  }
}
