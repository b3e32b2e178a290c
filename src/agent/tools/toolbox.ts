import { type Fields, nounOf } from '../../api/methods.ts'
import { inputOf, type ToolCall, withInput } from '../../api/tool-calls.ts'
import { messageOf } from '../../base/errors.ts'
import { textOf } from '../../base/text.ts'
import type { Cause } from '../../kernel/cause.ts'
import type { Call } from '../../kernel/chain/call.ts'
import { SyncPromise } from '../../kernel/loop/sync-promise.ts'
import type { Mod } from '../../kernel/mods/mod.ts'
import { type Context, envelopeOf, untilAborted } from '../context.ts'
import type { Block } from '../conversation/history.ts'
import type { PermissionAnswer, ToolUse } from '../events.ts'
import { ALWAYS_ASKED, Permissions } from '../permissions/permissions.ts'
import { admit, type Gate, type PermissionDecision, runAdmitted } from './gate.ts'
import { withFittedImages } from './image.ts'
import type { Folders, Tool } from './tool.ts'

type ToolSpec = Pick<Tool, 'name' | 'description' | 'inputSchema' | 'isReadOnly'>

/** What `tool.call` resolves to. */
interface ToolAnswer {
  readonly deny?: string
  readonly result?: unknown
  readonly text?: string
  readonly content?: Block[]
  readonly isError?: boolean
  readonly isReadOnly?: true
  readonly context?: readonly string[]
}

/** What the turn learns of a call besides its answer. */
interface Marks {
  isDenied?: boolean
  isEnd?: boolean
}

export interface ToolOutcome extends Marks {
  readonly content: string | Block[]
  readonly isError: boolean
  readonly result?: unknown
  readonly context?: readonly string[] | undefined
}

const failed = (text: string): ToolAnswer => ({ isError: true, result: `Error: ${text}`, text })

function render(tool: Tool, result: unknown): string | Block[] {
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

function registeredTool(mod: Mod, { name, description, inputSchema, isReadOnly }: ToolSpec): Tool {
  const fullName = `mcp__${mod.name.replace(/[^\w-]/g, '_')}__${name}`
  return {
    ...{ name: fullName, description, isReadOnly, inputSchema: { type: 'object', ...inputSchema } },
    parse(input) {
      const missing = [inputSchema.required ?? []].flat().find(key => input[String(key)] === undefined)
      if (missing) throw new Error(`the parameter ${missing} is missing`)
      return input
    },
    async run() {
      throw new Error(
        `${mod.name} has no hook for it; write on('tool.run', { tool: '${fullName}' }, () => ({ result }))`,
      )
    },
  }
}

/** The session's tools, and `$.tool`. */
export class Toolbox {
  readonly permissions: Permissions
  readonly #registered = new Map<string, { tool: Tool; mod: Mod }>()
  readonly #folders: Folders
  #builtins: readonly Tool[] | undefined

  constructor(private readonly context: Context) {
    const { kernel, world, cwd, options, settings } = context
    const warn = (text: string): void => kernel.trace.emit('notice', { text })
    this.#folders = { cwd, home: world.machine.home }
    this.permissions = new Permissions({ files: world.files, ...this.#folders, settings, warn }, options)
    this.#builtins = options.tools
    kernel.serveUnchecked({
      'tool.register': (spec: ToolSpec, { mod }) => {
        const tool = registeredTool(mod, spec)
        this.#registered.set(tool.name, { tool, mod })
        return { tool: tool.name }
      },
      'tool.list': async () => (await this.all()).map(tool => this.#describe(tool)),
      'tool.check': async (e: { tool: string; input: Fields }) => this.#verdictOf(await this.#named(e.tool), e.input),
      'tool.call': async (e: ToolCall, call) => this.#run(await this.#named(e.tool), e, call, {}),
    })
    kernel.provide('tool.register.dispose', ({ tool }: { tool: string }, { mod }) => {
      if (this.#registered.get(tool)?.mod === mod) this.#registered.delete(tool)
    })
  }

  /** In an order that a reload does not change, since the list heads the cached prefix. */
  async all(): Promise<Tool[]> {
    this.#builtins ??= (await import('./builtin/index.ts')).BUILTIN_TOOLS
    for (const [name, { mod }] of this.#registered) if (!mod.isLoaded) this.#registered.delete(name)
    const registered = [...this.#registered.values()].map(({ tool }) => tool)
    return [...this.#builtins, ...registered.sort((a, b) => (a.name < b.name ? -1 : 1))]
  }

  /** Sends one of the model's calls down the chain. */
  async callForModel({ id, tool: name, input }: ToolUse, cause: Cause, signal: AbortSignal): Promise<ToolOutcome> {
    const tool = await this.#named(name)
    if (!(await untilAborted(signal, () => this.#isOfferedForCall(name, cause)))) {
      return { content: `${name} is not available.`, isError: true, isDenied: true }
    }
    const marks: Marks = {}
    const e = withInput({ tool: name, tool_use_id: id }, this.#parse(tool, input).input ?? input)
    const core = (passed: ToolCall, call: Call): Promise<ToolAnswer> => this.#run(tool, passed, call, marks)
    const answer = await untilAborted(signal, () =>
      this.context.kernel.raiseUnchecked<ToolAnswer>('tool.call', e, { cause, signal, core }),
    )
    const { deny, isError = false, result, text, context } = answer
    if (deny !== undefined) return { content: deny, isError: true, isDenied: true }
    const given = (isError ? text : answer.content) ?? render(tool, result)
    const content = Array.isArray(given) ? await withFittedImages(this.context.world, given) : given
    return { ...marks, content, isError, result, context }
  }

  providerOf(name: string): Fields {
    const mod = this.#registered.get(name)?.mod
    return mod ? { plugin: `${mod.name}@inline`, tier: mod.tier } : { plugin: 'engine', tier: 'core' }
  }

  async #isOfferedForCall(tool: string, cause: Cause): Promise<boolean> {
    const { kernel } = this.context
    if (!kernel.isHooked('tool.offer')) return true
    const e = { tool, provider: this.providerOf(tool), for: 'call' }
    return (
      (await kernel.raiseUnchecked('tool.offer', e, { cause, core: () => ({ isOffered: true }) })).isOffered === true
    )
  }

  async #named(name: string): Promise<Tool> {
    const tool = (await this.all()).find(tool => tool.name === name)
    if (!tool) throw new Error(`no tool named "${name}" in this session`)
    return tool
  }

  #describe({ name, description }: Tool): Fields {
    const mcp = this.#registered.has(name)
    return { name, description, mcp, ...(mcp && { registeredBy: this.providerOf(name) }) }
  }

  #parse(tool: Tool, input: Fields): { input: Fields; fault?: undefined } | { input?: undefined; fault: string } {
    try {
      return { input: tool.parse?.(input, this.#folders) ?? input }
    } catch (error) {
      return { fault: `The input does not fit ${tool.name}: ${messageOf(error)}` }
    }
  }

  async #verdictOf(tool: Tool, given: Fields, isByMod = false): Promise<PermissionDecision> {
    const { input, fault } = this.#parse(tool, given)
    return input ? this.permissions.verdictOf(tool, input, isByMod) : { decision: 'deny', reason: fault }
  }

  /** The bottom of `tool.call`. */
  async #run(tool: Tool, e: ToolCall, call: Call, marks: Marks): Promise<ToolAnswer> {
    const { kernel, world } = this.context
    const { actsAs = '', isReadOnly } = tool
    const denial = call.caller && kernel.denied.find(name => name === actsAs || name === nounOf(actsAs))
    if (denial) throw new Error(`${tool.name} is refused by --deny ${denial}`)
    const { input, fault } = this.#parse(tool, inputOf(e))
    if (!input) return failed(fault)

    const gate: Gate = {
      ...{ kernel, call, isReadOnly, envelope: envelopeOf(this.context) },
      verdictOf: checked => this.#verdictOf(tool, checked, Boolean(call.caller)),
      ask: (asked, reason) => this.#ask({ id: String(e.tool_use_id), tool: e.tool, input: asked }, tool, reason, call),
    }
    const admission = await admit(gate, withInput(e, { ...inputOf(e), ...input }))
    marks.isDenied = 'refusal' in admission
    if ('refusal' in admission) return call.caller ? { deny: admission.refusal } : failed(admission.refusal)

    const searchFilter = call.caller ? undefined : (root: string) => this.permissions.searchFilter(tool, root)
    const ran = await runAdmitted(gate, admission.e, allowed =>
      tool.run(tool.parse?.(allowed, this.#folders) ?? allowed, {
        world,
        ...this.#folders,
        signal: call.signal,
        searchFilter,
      }),
    )
    marks.isEnd = ran.isEnd
    const context = [...admission.context, ...ran.context]
    return {
      ...(ran.error === undefined ? { result: ran.result, text: textOf(render(tool, ran.result)) } : failed(ran.error)),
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
