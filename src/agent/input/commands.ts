import type { CommandRunInput, CommandRunResult, PromptOrigin } from 'claude-code'
import { messageOf } from '../../base/errors.ts'
import { Cause } from '../../kernel/cause.ts'
import type { Call } from '../../kernel/chain/call.ts'
import type { MethodOf } from '../../kernel/events.ts'
import type { MaybeAsync } from '../../kernel/loop/sync-promise.ts'
import type { CommandOutcome, Commands, Invocation } from '../../nouns/commands.ts'
import { textBlock } from '../conversation/history.ts'
import { reminder } from '../conversation/instructions.ts'
import type { Finished } from '../events.ts'
import type { AgentLoop } from '../loop/agent-loop.ts'
import { type Spender, spenderOf } from '../spending/ledger.ts'
import type { Usage } from '../spending/usage.ts'
import type { JobQueue } from './queue.ts'
import type { SkillCommands } from './skill-commands.ts'
import { usageCommands } from './usage-commands.ts'

/** Slash commands as input of the main loop, and the built-in ones that are about it. */
export class AgentCommands {
  /** The mod whose `$.command.run` holds the queue. It pays if the command is `/compact`. */
  #caller: Spender | undefined
  /** What the person's `/compact` has cost, until its result says so. */
  #usage: Usage | undefined

  constructor(
    private readonly loop: AgentLoop,
    private readonly queue: JobQueue,
    readonly all: Commands,
    private readonly skills: SkillCommands,
  ) {
    all.findMarkdown = () => skills.list()
    all.addBuiltIn({
      name: 'spend',
      description: 'Show the model requests, tokens and estimated cost of each mod',
      immediate: true,
      run: () => ({ text: loop.context.ledger.describe(loop.context.meter.cost) }),
    })
    const modelCommands = () => loop.context.kernel.scheduler.track(import('./model-commands.ts'))
    all.addBuiltIn({
      name: 'model',
      description: 'Show or change the model of this session',
      argumentHint: '[name]',
      run: async name => {
        const cause = this.#caller?.cause ?? Cause.perTurn('/model')
        try {
          return await (await modelCommands()).switchModel(loop, name, cause)
        } finally {
          if (!this.#caller) cause.close()
        }
      },
    })
    all.addBuiltIn({
      name: 'effort',
      description: 'Show or change how hard the model thinks',
      argumentHint: '[level]',
      run: async level => (await modelCommands()).setEffort(loop, level),
    })
    for (const command of usageCommands(loop.context)) all.addBuiltIn(command)
    all.addBuiltIn({
      name: 'compact',
      description: 'Replace the conversation with a summary of it',
      argumentHint: '[what to keep]',
      run: instructions => this.#compact(instructions),
    })
  }

  async runTyped(invocation: Invocation, origin: PromptOrigin): Promise<Finished> {
    const { command, args, name } = invocation
    const run = (): Promise<CommandOutcome> => this.all.run(invocation, origin)
    const [outcome, turn] = command.markdown
      ? await this.skills.around({ name, origin, spender: undefined }, run)
      : [await run()]
    if (turn) {
      if (outcome.shown && outcome.shown !== turn.text)
        this.loop.context.kernel.trace.emit('notice', { text: outcome.shown })
      return { kind: 'result', outcome: turn }
    }
    if (command.mod) {
      const cause = Cause.unattended(`/${command.name}`)
      const line = `<command-name>/${command.name}</command-name>\n<command-args>${args}</command-args>`
      await this.loop.conversation.append({ type: 'user', content: [textBlock(line)] }, 'command', origin, cause)
      const output = outcome.isTextDisplayOnly ? '' : outcome.shown
      const notes = [
        `The person ran that command, and needs no reply to it.\n${output}`.trim(),
        ...(outcome.context ?? []),
      ]
      const row = { type: 'user', isMeta: true, content: notes.map(reminder) } as const
      await this.loop.conversation.append(row, 'command', origin, cause)
    }
    const usage = this.#usage
    this.#usage = undefined
    return this.#report({ kind: 'command', name: command.name, args, outcome, ...(usage && { usage }) })
  }

  /** For a line that names no command. It gives nothing where the line should go on as a prompt. */
  answerUnknown(line: string): Finished | undefined {
    const name = /^\/[\w:-]+(?=\s|$)/.exec(line)?.[0]
    if (!name) return undefined
    const outcome = this.all.missing(name)
    if (outcome) return this.#report({ kind: 'command', name: name.slice(1), outcome })
    this.loop.context.kernel.trace.emit('notice', { text: `no command is named ${name}, so it is sent as a prompt` })
  }

  readonly runForMod: MethodOf<'command.run'>['send'] = (e, call, proceed) => {
    const command = this.all.find(e.command)
    if (!command || command.markdown || !this.all.list().includes(command))
      return this.#runSkillForMod(e, call, proceed)
    const named = { ...e, command: command.name }
    if (command.immediate) return proceed(named)
    return this.queue.runFor(call, async () => {
      this.#caller = spenderOf(call)
      try {
        return await proceed(named)
      } finally {
        this.#caller = undefined
      }
    })
  }

  /** The mod pays for the turn. */
  async #runSkillForMod(
    e: CommandRunInput,
    call: Call,
    proceed: (e: CommandRunInput) => MaybeAsync<CommandRunResult>,
  ): Promise<CommandRunResult> {
    await this.all.discover()
    const command = this.all.find(e.command)
    if (!command?.markdown) throw new Error(`no command named "/${e.command}" in this session`)
    const by = { name: e.command, origin: call.origin, spender: spenderOf(call) }
    const [answer] = await this.queue.runFor(call, () =>
      this.skills.around(by, async () => await proceed({ ...e, command: command.name })),
    )
    return answer
  }

  async #compact(instructions: string): Promise<CommandRunResult> {
    const spender = this.#caller
    const cause = spender?.cause ?? Cause.perTurn('/compact')
    const onUsage = (usage: Usage): void => {
      if (!spender) this.#usage = usage
    }
    try {
      const { skip } = await this.loop.compact({ trigger: 'manual', instructions, spender, onUsage }, cause)
      return { text: skip ?? 'Compacted.' }
    } catch (error) {
      return { text: `Not compacted: ${messageOf(error)}`, exitCode: 1 }
    } finally {
      if (!spender) cause.close()
    }
  }

  #report(finished: Finished): Finished {
    this.loop.context.emit(finished)
    return finished
  }
}
