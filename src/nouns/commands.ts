import type { CommandInfo, CommandPresentation, CommandRunResult, CommandSpec, PromptOrigin } from 'claude-code'
import { shippedCommand } from '../api/shipped-commands.ts'
import { Cause } from '../kernel/cause.ts'
import type { Call } from '../kernel/chain/call.ts'
import type { Handlers, MethodOf } from '../kernel/events.ts'
import type { Kernel } from '../kernel/kernel.ts'
import type { MaybeAsync } from '../kernel/loop/sync-promise.ts'
import type { Mod } from '../kernel/mods/mod.ts'

export interface BuiltIn extends CommandSpec {
  run(args: string): MaybeAsync<CommandRunResult>
}

export interface Command extends CommandSpec, Partial<Pick<BuiltIn, 'run'>> {
  /** Unset for a built-in. */
  readonly mod?: Mod
  /** Set for a Markdown command or a skill. */
  readonly markdown?: { readonly plugin: string | undefined }
}

export interface Invocation {
  readonly command: Command
  readonly args: string
  /** As it was typed, which may be an alias. */
  readonly name: string
}

export interface CommandOutcome extends CommandRunResult {
  /** The text as the person sees it, after the mod's name. */
  readonly shown: string
  /** Nothing ran: there is no such command, and a mod that failed may have been meant to register it. */
  readonly isMissing?: true
}

const HEADLESS_PRESENTATION: CommandPresentation = { isFullscreen: false, columns: 80 }

/** For calls that wait for the session to be idle, which it is not while a command runs. */
export function refuseInsideCommand(call: Call): void {
  if (call.isInside('command.run')) {
    throw new Error('called from a command.run hook, it would wait for that hook: call it from $.clock.after(0, …)')
  }
}

/** `presentation` says where the answer will show. */
export const commandRun = (
  presentation = (): CommandPresentation => HEADLESS_PRESENTATION,
): MethodOf<'command.run'> => ({
  prepare({ command, args = '' }, call) {
    refuseInsideCommand(call)
    return { command, args, origin: call.origin, presentation: presentation() }
  },
})

const namesOf = ({ name, aliases = [] }: CommandSpec): string[] => [name, ...aliases].map(each => each.toLowerCase())

export const unansweredText = (name: string): string => `no hook answered /${name}`

/** The slash commands: tickover's own, those that mods register, and those in Markdown. */
export class Commands {
  presentation = HEADLESS_PRESENTATION
  /** Reads files, so it is asked only where the other commands will not do. */
  findMarkdown = async (): Promise<Command[]> => []
  #markdown: readonly Command[] = []
  readonly #builtIns = new Map<string, BuiltIn>()
  readonly #commands = new Map<string, Command>()
  /** Mods that failed before they could register their commands, with the step that they failed at. */
  readonly #failed = new Map<string, 'load' | 'start'>()

  readonly handlers = {
    'command.register': (spec, call) => this.#register(spec, call),
    'command.list': () => this.describe(),
    'command.run': ({ command, args }) => this.#answer(command, args),
  } satisfies Handlers

  constructor(
    private readonly kernel: Kernel,
    private readonly isInteractive: boolean,
  ) {
    kernel.provide('command.register.dispose', ({ command }: { command: string }, { mod }) => {
      if (this.#commands.get(command)?.mod === mod) this.#commands.delete(command)
    })
    kernel.trace.listen(
      record => {
        // A stopped mod keeps its commands, which then say so. Otherwise they would go to the model as prompts.
        if (record.type === 'unload' && record.reason === 'stopped') return
        for (const [name, { mod }] of this.#commands) if (mod?.name === record.mod) this.#commands.delete(name)
      },
      ['load', 'unload'],
    )
    kernel.trace.listen(({ mod }) => this.#failed.delete(mod), ['load'])
    kernel.trace.listen(
      ({ mod, where, event }) => {
        if (where === 'load') this.#failed.set(mod, 'load')
        else if (event === 'session.start' || where === 'stopped') this.#failed.set(mod, 'start')
      },
      ['failure'],
    )
  }

  /** A mod may take the name of a built-in that Claude Code does not have, and then it is the mod's. */
  addBuiltIn(command: BuiltIn): void {
    this.#builtIns.set(command.name, command)
  }

  /** Those that can run here. */
  list(): Command[] {
    return this.#all().filter(command => !this.#isUnavailable(command))
  }

  #isUnavailable({ isTerminalOnly }: Command): boolean {
    return isTerminalOnly === true && !this.isInteractive
  }

  #all(): Command[] {
    const others = new Map<string, Command>([...this.#builtIns, ...this.#commands])
    return [...others.values(), ...this.#markdown.filter(({ name }) => !others.has(name))]
  }

  /** After this, `list` and `find` know the Markdown commands. */
  async discover(): Promise<void> {
    this.#markdown = await this.findMarkdown()
  }

  /** As `parse`, with the Markdown commands as they are now. */
  async resolve(line: string): Promise<Invocation | undefined> {
    const known = this.parse(line)
    if (known ? !known.command.markdown : !line.trimStart().startsWith('/')) return known
    await this.discover()
    return this.parse(line)
  }

  find(name: string): Command | undefined {
    const commands = this.#all()
    return commands.find(each => each.name === name) ?? commands.find(each => each.aliases?.includes(name))
  }

  /** The command that a line names. A line that names none is a prompt. */
  parse(line: string): Invocation | undefined {
    const [, name = '', args = ''] = /^\/(\S+)\s*(.*)$/s.exec(line.trim()) ?? []
    const command = this.find(name)
    return command && { command, args, name }
  }

  /** The answer to an unknown command while a mod is broken. As a prompt, it would cost a request and seem to work. */
  missing(name: string): CommandOutcome | undefined {
    if (this.#failed.size === 0) return undefined
    const reasons = [...this.#failed].map(([mod, step]) => `${mod} did not ${step}`)
    const text = `There is no ${name}, and ${reasons.join(' and ')}. Nothing was sent to the model.`
    return { text, shown: text, exitCode: 1, isMissing: true }
  }

  /** Runs a command that the person typed. */
  async run({ command, args }: Invocation, origin: PromptOrigin): Promise<CommandOutcome> {
    const { name, mod } = command
    if (this.#isUnavailable(command)) {
      const text = `/${name} is available only in the terminal.`
      return { text, shown: text }
    }
    const cause = Cause.asked(mod?.name ?? '', `/${name}`)
    try {
      const e = { command: name, args, origin, presentation: this.presentation }
      // A built-in may reload the very mods whose hooks wait on it, so it must not run twice.
      let answer: MaybeAsync<CommandRunResult> | undefined
      const core = (passed: { args: string }): MaybeAsync<CommandRunResult> => {
        answer = command.run && answer ? answer : this.#answer(name, passed.args)
        return answer
      }
      const result: CommandRunResult = Object(await this.kernel.raise('command.run', e, { cause, core }))
      const { text = '', context, isTextDisplayOnly, exitCode } = result
      return { text, context, isTextDisplayOnly, exitCode, shown: mod && text ? `${mod.name}: ${text}` : text }
    } finally {
      cause.close()
    }
  }

  /** The commands as `command.describe` hooks leave them. */
  async describe(): Promise<CommandInfo[]> {
    await this.discover()
    const described = []
    for (const { name, description, argumentHint, isHidden = false, immediate = false, mod, markdown } of this.list()) {
      const plugin = mod?.name ?? markdown?.plugin
      const provider = { plugin: plugin ?? 'engine', tier: mod?.tier ?? (plugin ? 'user' : 'core') } as const
      const e = { command: name, description, argumentHint, isHidden, immediate, provider }
      const shown = this.kernel.isHooked('command.describe')
        ? await this.kernel.raise('command.describe', e, { core: passed => passed })
        : e
      const source = plugin
        ? { source: 'plugin' as const, plugin }
        : ({ source: markdown ? 'user' : 'builtin' } as const)
      if (!shown.isHidden) described.push({ name, description: shown.description, ...source })
    }
    return described
  }

  #register(spec: CommandSpec, { mod }: Call): { command: string } {
    for (const name of [spec.name, ...(spec.aliases ?? [])]) {
      const shipped = shippedCommand(name)
      if (shipped) throw new Error(`"/${name}" refused: it is the built-in /${shipped}`)
      const holder = [...this.#commands.values()].find(
        other => other.mod !== mod && namesOf(other).includes(name.toLowerCase()),
      )
      if (holder) throw new Error(`"/${name}" refused: ${holder.mod?.name} has it`)
    }
    this.#commands.set(spec.name, { ...spec, run: undefined, mod })
    return { command: spec.name }
  }

  /** What a command does when no hook answers it. */
  #answer(name: string, args: string): MaybeAsync<CommandRunResult> {
    const command = this.find(name)
    if (command?.run) return command.run(args)
    const why = command?.mod?.whyStopped
    if (why) return { text: `stopped, because ${why}. /reload-plugins starts it again.`, exitCode: 1 }
    return { text: unansweredText(name) }
  }
}
