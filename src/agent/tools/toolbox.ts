import { isDeepStrictEqual } from 'node:util'
import type {
  ApiContentBlock,
  Origin,
  ToolCallInput,
  ToolCallResult,
  ToolCheckInput,
  ToolCheckResult,
  ToolInfo,
} from 'claude-code'
import { type Fields, nounOf } from '../../api/methods.ts'
import { factsOf } from '../../api/models.ts'
import { inputOf, toolError, withInput } from '../../api/tool-calls.ts'
import { messageOf } from '../../base/errors.ts'
import { textOf } from '../../base/text.ts'
import type { Cause } from '../../kernel/cause.ts'
import type { Call } from '../../kernel/chain/call.ts'
import { type Context, envelopeOf, loopOf, modeOf, untilAborted } from '../context.ts'
import type { ToolUse } from '../events.ts'
import type { Permissions } from '../permissions/permissions.ts'
import { askFor } from './asking.ts'
import { admit, type Gate, misfitOf, type Ran, runAdmitted } from './gate.ts'
import { withFittedImages } from './image.ts'
import { ToolPool } from './pool.ts'
import { SeenFiles } from './seen-files.ts'
import type { ToolSource } from './sources.ts'
import type { Folders, Tool, ToolContext } from './tool.ts'

/** What the turn learns of a call besides its answer. */
interface Marks {
  isDenied?: boolean
  isEnd?: boolean
  /** Whoever refused it also wants the turn stopped. */
  interrupts?: boolean | undefined
  /** The entries of `context` that classic hooks gave. The rest are from `tool.call`. */
  origins?: Map<string, { event: string; type?: string }>
}

interface Progress extends Marks {
  /** Set once the tool has answered. */
  ran?: Pick<Ran, 'result' | 'content'>
}

export interface ToolOutcome extends Marks {
  readonly content: string | ApiContentBlock[]
  readonly isError: boolean
  readonly result?: unknown
  readonly context?: readonly string[] | undefined
}

function render(tool: Tool, result: unknown): string | ApiContentBlock[] {
  try {
    const rendered = tool.render?.(result)
    if (rendered) return rendered
  } catch {
    // A hook answered in a shape of its own.
  }
  if (result === undefined || result === '' || (Array.isArray(result) && result.length === 0)) return '(no output)'
  if (typeof result === 'string') return result
  const isBlocks = Array.isArray(result) && result.every(item => /^(text|image)$/.test(item?.type))
  return isBlocks ? result : JSON.stringify(result)
}

/** A `tool.call` hook's own result must be in the tool's shape too. */
function checked(tool: Tool | undefined, answer: ToolCallResult): ToolCallResult {
  const misfit = tool && answer.deny === undefined && !answer.isError && misfitOf(tool, tool.name, answer.result)
  return misfit ? toolError(misfit) : answer
}

/** A mod's call is its own doing, and needs no permission. With `$.agent.call` it stands in for a model, and does. */
const isModsOwn = ({ caller, method }: Call): boolean => caller !== undefined && method !== 'agent.call'

export const providerOf = ({ mod, server }: Tool): Origin =>
  mod ? { plugin: `${mod.name}@inline`, tier: mod.tier } : (server?.provider ?? { plugin: 'engine', tier: 'core' })

function infoOf(tool: Tool): ToolInfo {
  const { name, description, mod } = tool
  return { name, description, mcp: name.startsWith('mcp__'), ...(mod && { registeredBy: providerOf(tool) }) }
}

/** The tools of one loop, and the way of a call to them. */
export class Toolbox {
  readonly pool: ToolPool
  #seen: { readonly sessionId: string; readonly files: SeenFiles } | undefined

  constructor(
    private readonly context: Context,
    public sources: readonly ToolSource[],
    readonly permissions: Permissions,
  ) {
    this.pool = new ToolPool(context.kernel)
  }

  /** The `tool.list` hooks decide the main loop's, and a subagent's are some of those. */
  async all(call?: Call): Promise<Tool[]> {
    const built = await this.#built()
    if (this.context.ids.agentId !== undefined) return built
    return call?.isInside('tool.list') ? this.pool.standing(built) : await this.pool.of(built, infoOf)
  }

  addSource(source: ToolSource): void {
    this.sources = [...this.sources, source]
  }

  /** The bottom of `tool.list`. */
  async describe(): Promise<ToolInfo[]> {
    return (await this.#built()).map(infoOf)
  }

  /** What a mod gets of the hooks' answer to its own call. */
  async checkAnswer(name: string, answer: ToolCallResult): Promise<ToolCallResult> {
    return checked(
      (await this.#built()).find(tool => tool.name === name),
      answer,
    )
  }

  async check({ tool, input }: ToolCheckInput, call?: Call): Promise<ToolCheckResult> {
    return this.#verdictOf(await this.#named(tool, call), input as Fields)
  }

  /** `tool` is for one that need not be listed, such as an MCP server's tool for apps. */
  async callForMod(e: ToolCallInput, call: Call, tool?: Tool): Promise<ToolCallResult> {
    if (e.tool === 'Agent') throw new Error('use $.agent.spawn to run the Agent tool')
    return this.#run(tool ?? (await this.#named(e.tool, call)), e, call, {})
  }

  /** Raises `tool.call` as a part of another call of a mod's. */
  async callWithin(tool: Tool, e: ToolCallInput, call: Call): Promise<ToolCallResult> {
    const { kernel } = this.context
    const core = (passed: ToolCallInput, inner: Call): Promise<ToolCallResult> => this.#run(tool, passed, inner, {})
    const answer = await kernel.raiseWithin(call, 'tool.call', e, { hooks: kernel.hooks.hearing('tool.call'), core })
    return checked(tool, answer as ToolCallResult)
  }

  /** Sends one of the model's calls down the chain. */
  async callForModel(use: ToolUse, cause: Cause, signal: AbortSignal): Promise<ToolOutcome> {
    const { id, tool: name, input } = use
    const { playback } = this.context.options
    const own = playback && (await this.all()).find(tool => tool.name === name)
    const tool = playback?.toolFor(use, own) ?? (await this.#named(name))
    if (!(await untilAborted(signal, () => this.#isOfferedForCall(tool, cause)))) {
      return { content: `${name} is not available.`, isError: true, isDenied: true }
    }
    const progress: Progress = {}
    const e = withInput({ tool: name, tool_use_id: id, ...this.context.ids }, this.#parse(tool, input).input ?? input)
    const core = (passed: ToolCallInput, call: Call): Promise<ToolCallResult> => this.#run(tool, passed, call, progress)
    const answer = await untilAborted(signal, () => this.context.kernel.raise('tool.call', e, { cause, signal, core }))
    const { deny, isError = false, result, text, context } = checked(tool, answer)
    const { ran, ...marks } = progress
    if (deny !== undefined) {
      const content = ran ? `${name} ran, and a plugin withheld its result: ${deny}` : deny
      return { content, isError: true, isDenied: true, interrupts: marks.interrupts }
    }
    const drawn = ran?.content && isDeepStrictEqual(ran.result, result) ? ran.content : undefined
    const given = (isError ? text : drawn) ?? render(tool, result)
    const content = Array.isArray(given) ? await withFittedImages(this.context.world, given) : (given as string)
    return { ...marks, content, isError, result, context }
  }

  async #isOfferedForCall(tool: Tool, cause: Cause): Promise<boolean> {
    const { kernel } = this.context
    if (!kernel.isHooked('tool.offer')) return true
    const e = { tool: tool.name, provider: providerOf(tool), for: 'call', ...loopOf(this.context) } as const
    return (await kernel.raise('tool.offer', e, { cause, core: () => ({ isOffered: true }) })).isOffered === true
  }

  async #built(): Promise<Tool[]> {
    return (await Promise.all(this.sources.map(list => list()))).flat()
  }

  get #folders(): Folders {
    return { cwd: this.context.folder.path, home: this.context.world.machine.home }
  }

  get seenFiles(): SeenFiles {
    const sessionId = this.context.sessionId()
    // As in Claude Code, an older model must always read first, and a newer one where a Read would need permission.
    const mayEditUnread = async (file_path: string): Promise<boolean> => {
      const read = (await this.#built()).find(({ name }) => name === 'Read')
      if (!read || /^(budget|never)$/.test(factsOf(this.context.model()).thinking)) return false
      return (await this.#verdictOf(read, { file_path })).decision === 'allow'
    }
    if (this.#seen?.sessionId !== sessionId) this.#seen = { sessionId, files: new SeenFiles(mayEditUnread) }
    return this.#seen.files
  }

  async #named(name: string, call?: Call): Promise<Tool> {
    const tool = (await this.all(call)).find(tool => tool.name === name)
    if (!tool) throw new Error(`no tool named "${name}" in this session`)
    return tool
  }

  #parse(tool: Tool, input: Fields): { input: Fields; fault?: undefined } | { input?: undefined; fault: string } {
    try {
      return { input: tool.parse?.(input, this.#folders) ?? input }
    } catch (error) {
      return { fault: `The input does not fit ${tool.name}: ${messageOf(error)}` }
    }
  }

  async #verdictOf(tool: Tool, given: Fields, isByMod = false): Promise<ToolCheckResult> {
    const { input, fault } = this.#parse(tool, given)
    return input
      ? this.permissions.verdictOf(tool, input, isByMod, this.#folders, modeOf(this.context))
      : { decision: 'deny', reason: fault }
  }

  /** The bottom of `tool.call`. */
  async #run(tool: Tool, e: ToolCallInput, call: Call, progress: Progress): Promise<ToolCallResult> {
    const effects = [tool.actsAs, tool.alsoActsAs].flatMap(method => (method ? [method, nounOf(method)] : []))
    const denial = call.caller && this.context.kernel.denied.find(name => effects.includes(name))
    if (denial) throw new Error(`${tool.name} is refused by --deny ${denial}`)
    const { input, fault } = this.#parse(tool, inputOf(e))
    if (!input) return toolError(fault)
    const added: string[] = []
    const given = { ...this.#contextFor(tool, e, call), addContext: (text: string) => void added.push(text) }
    try {
      await tool.validate?.(input, given)
    } catch (error) {
      return toolError(messageOf(error))
    }

    const gate = this.#gateFor(tool, e, call, progress)
    const admission = await admit(gate, withInput(e, { ...inputOf(e), ...input }))
    progress.isDenied = 'refusal' in admission
    if ('refusal' in admission) {
      progress.interrupts = admission.interrupts
      return call.caller ? { deny: admission.refusal } : toolError(admission.refusal)
    }

    const run = (allowed: Fields) => tool.run(tool.parse?.(allowed, given) ?? allowed, given)
    const { result, content, error, ...ran } = await runAdmitted(gate, admission.e, run)
    progress.isEnd ||= ran.isEnd
    if (error === undefined) progress.ran = { result, content }
    const context = [...admission.context, ...(error === undefined ? added : []), ...ran.context]
    return {
      ...(error === undefined
        ? { result, text: textOf(content ? [...content] : render(tool, result)) }
        : toolError(error)),
      ...(gate.isReadOnly?.(inputOf(admission.e)) && { isReadOnly: true }),
      ...(context.length > 0 && !isModsOwn(call) && { context }),
    }
  }

  #contextFor(tool: Tool, e: ToolCallInput, call: Call): Omit<ToolContext, 'addContext'> {
    const { context: loop, permissions } = this
    const { world, background, payerOf, ids } = loop
    const origin = { toolUseId: e.tool_use_id, agentId: ids.agentId, payer: payerOf(call, ids.agentId) }
    return {
      ...{ world, ...this.#folders, signal: call.signal, call, origin, loop },
      ...(!isModsOwn(call) && { seen: this.seenFiles, searchFilter: root => permissions.searchFilter(tool, root) }),
      startTask(spec) {
        const task = {
          kind: 'task',
          id: spec.id,
          toolUseId: origin.toolUseId,
          description: spec.about.description,
        } as const
        const endTask = background.start({ ...spec, ...origin })
        loop.emit(task)
        return end => {
          if (end) loop.emit({ ...task, end })
          endTask(end)
        }
      },
    }
  }

  #gateFor(tool: Tool, e: ToolCallInput, call: Call, progress: Progress): Gate {
    const { context, permissions } = this
    const { kernel } = context
    const { asksPerson, checkResult } = tool
    const parsed = (given: Fields): Fields | undefined => this.#parse(tool, given).input
    return {
      ...{ kernel, call, asksPerson, asksForMods: asksPerson || !isModsOwn(call), checkResult },
      // The call may change the folder or the mode.
      get envelope() {
        return { ...envelopeOf(context), ...(tool.server && { mcp_server: tool.server.provenance }) }
      },
      noteOrigin(notes, event, type) {
        progress.origins ??= new Map()
        for (const note of notes) progress.origins.set(note, { event, type })
      },
      endTurn() {
        progress.isEnd = true
      },
      isReadOnly(given) {
        const input = tool.isReadOnlyCall && parsed(given)
        return Boolean(input ? tool.isReadOnlyCall?.(input) : tool.isReadOnly)
      },
      verdictOf: input => this.#verdictOf(tool, input, isModsOwn(call)),
      suggestionsFor: async given => {
        const input = parsed(given)
        return input ? permissions.suggestionsFor(tool, input, this.#folders) : []
      },
      ask: (input, reason, suggestions) =>
        askFor({ context, permissions, tool, call }, { id: e.tool_use_id, tool: e.tool, input, reason, suggestions }),
      updatePermissions: updates =>
        permissions.update(updates, !kernel.denied.some(name => /^fs(\.write)?$/.test(name))),
    }
  }
}
