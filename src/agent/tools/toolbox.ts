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
import { inputOf, toolError, withInput } from '../../api/tool-calls.ts'
import { messageOf } from '../../base/errors.ts'
import { textOf } from '../../base/text.ts'
import type { Cause } from '../../kernel/cause.ts'
import type { Call } from '../../kernel/chain/call.ts'
import { SyncPromise } from '../../kernel/loop/sync-promise.ts'
import type { TaskSpec } from '../background/tasks.ts'
import { type Context, envelopeOf, untilAborted } from '../context.ts'
import type { PermissionAnswer, ToolUse } from '../events.ts'
import { ALWAYS_ASKED, type Permissions } from '../permissions/permissions.ts'
import { admit, type Gate, runAdmitted } from './gate.ts'
import { withFittedImages } from './image.ts'
import type { ToolSource } from './sources.ts'
import type { Folders, Tool } from './tool.ts'

/** What the turn learns of a call besides its answer. */
interface Marks {
  isDenied?: boolean
  isEnd?: boolean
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
  if (typeof result === 'string') return result
  const isBlocks = Array.isArray(result) && result.length > 0 && result.every(item => /^(text|image)$/.test(item?.type))
  return isBlocks ? result : (JSON.stringify(result) ?? '')
}

export const providerOf = ({ mod }: Tool): Origin =>
  mod ? { plugin: `${mod.name}@inline`, tier: mod.tier } : { plugin: 'engine', tier: 'core' }

/** The tools of one loop, and the way of a call to them. */
export class Toolbox {
  readonly #folders: Folders

  constructor(
    private readonly context: Context,
    readonly sources: readonly ToolSource[],
    readonly permissions: Permissions,
  ) {
    this.#folders = { cwd: context.cwd, home: context.world.machine.home }
  }

  async all(): Promise<Tool[]> {
    return (await Promise.all(this.sources.map(list => list()))).flat()
  }

  async describe(): Promise<ToolInfo[]> {
    return (await this.all()).map(tool => {
      const { name, description, mod } = tool
      return { name, description, mcp: Boolean(mod), ...(mod && { registeredBy: providerOf(tool) }) }
    })
  }

  async check({ tool, input }: ToolCheckInput): Promise<ToolCheckResult> {
    return this.#verdictOf(await this.#named(tool), input as Fields)
  }

  async callForMod(e: ToolCallInput, call: Call): Promise<ToolCallResult> {
    return this.#run(await this.#named(e.tool), e, call, {})
  }

  /** Sends one of the model's calls down the chain. */
  async callForModel({ id, tool: name, input }: ToolUse, cause: Cause, signal: AbortSignal): Promise<ToolOutcome> {
    const tool = await this.#named(name)
    if (!(await untilAborted(signal, () => this.#isOfferedForCall(tool, cause)))) {
      return { content: `${name} is not available.`, isError: true, isDenied: true }
    }
    const marks: Marks = {}
    const e = withInput({ tool: name, tool_use_id: id, ...this.context.ids }, this.#parse(tool, input).input ?? input)
    const core = (passed: ToolCallInput, call: Call): Promise<ToolCallResult> => this.#run(tool, passed, call, marks)
    const answer = await untilAborted(signal, () => this.context.kernel.raise('tool.call', e, { cause, signal, core }))
    const { deny, isError = false, result, text, context } = answer
    if (deny !== undefined) return { content: deny, isError: true, isDenied: true }
    const given = (isError ? text : answer.content) ?? render(tool, result)
    const content = Array.isArray(given) ? await withFittedImages(this.context.world, given) : (given as string)
    return { ...marks, content, isError, result, context }
  }

  async #isOfferedForCall(tool: Tool, cause: Cause): Promise<boolean> {
    const { kernel, ids } = this.context
    if (!kernel.isHooked('tool.offer')) return true
    const e = { tool: tool.name, provider: providerOf(tool), for: 'call', ...ids } as const
    return (await kernel.raise('tool.offer', e, { cause, core: () => ({ isOffered: true }) })).isOffered === true
  }

  async #named(name: string): Promise<Tool> {
    const tool = (await this.all()).find(tool => tool.name === name)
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
    return input ? this.permissions.verdictOf(tool, input, isByMod) : { decision: 'deny', reason: fault }
  }

  /** The bottom of `tool.call`. */
  async #run(tool: Tool, e: ToolCallInput, call: Call, marks: Marks): Promise<ToolCallResult> {
    const { kernel, world } = this.context
    const { actsAs = '', isReadOnly } = tool
    const denial = call.caller && kernel.denied.find(name => name === actsAs || name === nounOf(actsAs))
    if (denial) throw new Error(`${tool.name} is refused by --deny ${denial}`)
    const { input, fault } = this.#parse(tool, inputOf(e))
    if (!input) return toolError(fault)

    const gate: Gate = {
      ...{ kernel, call, isReadOnly, envelope: envelopeOf(this.context) },
      endTurn() {
        marks.isEnd = true
      },
      verdictOf: checked => this.#verdictOf(tool, checked, Boolean(call.caller)),
      ask: (asked, reason) => this.#ask({ id: e.tool_use_id, tool: e.tool, input: asked }, tool, reason, call),
    }
    const admission = await admit(gate, withInput(e, { ...inputOf(e), ...input }))
    marks.isDenied = 'refusal' in admission
    if ('refusal' in admission) return call.caller ? { deny: admission.refusal } : toolError(admission.refusal)

    const searchFilter = call.caller ? undefined : (root: string) => this.permissions.searchFilter(tool, root)
    const { background, payerOf, ids } = this.context
    const origin = { toolUseId: e.tool_use_id, agentId: ids.agentId, payer: payerOf(call, ids.agentId) }
    const startTask = (spec: TaskSpec) => background.start({ ...spec, ...origin })
    const given = { world, ...this.#folders, signal: call.signal, searchFilter, call, origin, startTask }
    const run = (allowed: Fields) => tool.run(tool.parse?.(allowed, this.#folders) ?? allowed, given)
    const { result, error, ...ran } = await runAdmitted(gate, admission.e, run)
    marks.isEnd ||= ran.isEnd
    const context = [...admission.context, ...ran.context]
    return {
      ...(error === undefined ? { result, text: textOf(render(tool, result)) } : toolError(error)),
      ...(isReadOnly && { isReadOnly }),
      ...(context.length > 0 && !call.caller && { context }),
    }
  }

  async #ask(use: ToolUse, tool: Tool, reason: string, { signal }: Call): Promise<string | undefined> {
    if (!this.context.isInteractive) {
      if (reason.startsWith(ALWAYS_ASKED)) return `${reason} Nobody is here to do so.`
      return `${reason} Nobody is here to give it: the person can start tickover with --allowedTools ${tool.name}.`
    }
    const answered = new SyncPromise<PermissionAnswer>()
    const answer = await untilAborted(signal, () => {
      this.context.emit({ kind: 'permission', ...use, reason, answer: answered.resolve })
      return answered
    })
    if (answer === 'always') this.permissions.grant(tool, use.input)
    return answer === 'no' ? `The person did not allow this ${tool.name} call.` : undefined
  }
}
