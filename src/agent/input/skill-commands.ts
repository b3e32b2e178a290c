import type { CommandRunResult, PromptOrigin } from 'claude-code'
import { SyncPromise } from '../../kernel/loop/sync-promise.ts'
import type { Command } from '../../nouns/commands.ts'
import type { Outcome } from '../events.ts'
import type { AgentLoop } from '../loop/agent-loop.ts'
import { flagOf, listOf, type Skill } from '../skills/skill.ts'
import type { Spender } from '../spending/ledger.ts'
import type { Expansion, Prompts } from './prompts.ts'

/** The command that holds the queue. */
interface Running {
  /** As it was typed, which may be an alias. */
  readonly name: string
  readonly origin: PromptOrigin
  readonly spender: Spender | undefined
  /** Its `command.run` hooks have all answered. */
  readonly answered: SyncPromise<void>
  turn?: Promise<Outcome>
}

/** Markdown commands and skills as slash commands. The prompt is made beneath `command.run`, and its turn starts after. */
export class SkillCommands {
  #running: Running | undefined

  constructor(
    private readonly loop: AgentLoop,
    private readonly prompts: Prompts,
  ) {}

  async list(): Promise<Command[]> {
    const skills = (await this.loop.context.skills.all()).filter(skill => flagOf(skill, 'user-invocable') !== 'false')
    return skills.map(skill => {
      const { name, id, description, plugin, frontmatter } = skill
      const hints = listOf(skill, 'argument-hint')
      // YAML reads `[file]` as a list.
      const argumentHint = Array.isArray(frontmatter['argument-hint']) ? `[${hints.join(', ')}]` : hints[0]
      const run = (args: string): Promise<CommandRunResult> => this.#start(skill, args)
      return {
        name,
        description,
        argumentHint,
        aliases: id === name ? [] : [id],
        markdown: { plugin: plugin?.name },
        run,
      }
    })
  }

  /** Raises `command.run` through `raise`. If that reached a skill, it then waits for the turn. */
  async around<T>(
    by: Pick<Running, 'name' | 'origin' | 'spender'>,
    raise: () => Promise<T>,
  ): Promise<[T, Outcome | undefined]> {
    const running: Running = { ...by, answered: new SyncPromise() }
    this.#running = running
    let answer: T
    try {
      answer = await raise()
    } finally {
      this.#running = undefined
      running.answered.resolve()
      await running.turn
    }
    return [answer, await running.turn]
  }

  async #start(skill: Skill, args: string): Promise<CommandRunResult> {
    const { kernel, ledger } = this.loop.context
    const running = this.#running
    const { expansionOf } = await kernel.scheduler.track(import('../skills/typed.ts'))
    if (!running || running.turn) throw new Error(`/${skill.name} runs once for each command.run`)
    const { name, origin, spender, answered } = running
    const line = `/${name} ${args}`.trim()
    const made = expansionOf(this.loop, skill, args, line, origin)
    const expanded = new SyncPromise<CommandRunResult>()
    const expand: Expansion['expand'] = async cause => {
      const result = await made.expand(cause)
      expanded.resolve('drop' in result ? { text: result.drop } : {})
      await answered
      return result
    }
    running.turn = this.prompts.runTyped(line, origin, spender && ledger.admit(spender), { ...made, expand })
    running.turn.then(({ text }) => expanded.resolve({ text }), expanded.reject)
    return await expanded
  }
}
