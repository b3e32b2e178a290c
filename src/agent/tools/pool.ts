// The session's tools, as the `tool.list` hooks leave them.
import type { ToolInfo } from 'claude-code'
import { isRecord } from '../../api/checks.ts'
import { Cause } from '../../kernel/cause.ts'
import type { Kernel } from '../../kernel/kernel.ts'
import { hookedTool } from './sources.ts'
import type { Tool } from './tool.ts'

const FLAGS = ['isReadOnly', 'isConcurrencySafe', 'isDestructive', 'runsCode'] as const

/** Claude Code's own, which a hook cannot add there even while they are switched off. */
const RESERVED = `advisor Agent AskUserQuestion Bash CronCreate CronDelete CronList DeferredToolPlaceholder Edit
  EnterPlanMode EnterWorktree ExitPlanMode ExitWorktree Glob Grep LSP Monitor NotebookEdit PowerShell Read SendMessage
  Skill Task TaskCreate TaskGet TaskList TaskStop TaskUpdate TodoWrite ToolSearch WebFetch WebSearch Workflow Write`

const squashed = (name: string): string => name.toLowerCase().replace(/[_-]/g, '')

function faultOf(entry: ToolInfo, taken: readonly string[]): string | undefined {
  const { name, description, inputSchema = {} } = entry
  if (!/^[\w-]{1,64}$/.test(name) || name.startsWith('mcp__'))
    return 'a name is letters, digits, _ and -, without mcp__'
  if (taken.some(other => squashed(other) === squashed(name))) return 'another tool has that name'
  if (typeof description !== 'string' || !description.trim()) return 'it needs a description'
  if (!isRecord(inputSchema)) return 'inputSchema must be an object'
  if (FLAGS.some(flag => entry[flag] !== undefined && entry[flag] !== true)) return 'a trait is true or left out'
  if (entry.isReadOnly && (entry.isDestructive || entry.runsCode)) return 'it cannot both only read and change things'
  return undefined
}

export class ToolPool {
  #removed = new Set<string>()
  #added: Tool[] = []
  /** The latest raise, and the mods and tools that it was about. */
  #asked: { readonly about: readonly unknown[]; readonly done: Promise<void> } | undefined

  constructor(private readonly kernel: Kernel) {}

  /** The hooks are asked again when the tools are next needed. */
  invalidate(): void {
    this.#asked = undefined
  }

  /** The answer that stands, for a caller that the hooks may be waiting for. */
  standing(built: readonly Tool[]): Tool[] {
    const added = this.#added.filter(({ name }) => !built.some(tool => tool.name === name))
    return [...built.filter(({ name }) => !this.#removed.has(name)), ...added]
  }

  async of(built: Tool[], describe: (tool: Tool) => ToolInfo): Promise<Tool[]> {
    if (!this.kernel.isHooked('tool.list')) return built
    const about = [...this.kernel.mods, ...built.map(({ name }) => name)]
    const before = this.#asked?.about
    const isSame = before?.length === about.length && before.every((each, index) => each === about[index])
    if (!isSame) this.#asked = { about, done: this.#ask(built.map(describe)) }
    await this.#asked?.done
    return this.standing(built)
  }

  async #ask(built: ToolInfo[]): Promise<void> {
    const options = { cause: Cause.unattended('tool.list'), core: () => built }
    const { value } = await this.kernel.raiseUnchecked<{ value?: unknown }>('tool.list', {}, options)
    const listed: ToolInfo[] = Array.isArray(value) ? value.filter(entry => typeof entry?.name === 'string') : []
    if (!Array.isArray(value) || (value.length > 0 && listed.length === 0)) return
    const names = built.map(({ name }) => name)
    const taken = [...names, ...RESERVED.split(/\s+/)]
    this.#removed = new Set(names.filter(name => !listed.some(entry => entry.name === name)))
    this.#added = []
    for (const entry of listed.filter(({ name }) => !names.includes(name))) {
      const { name, isReadOnly, isDestructive } = entry
      const fault = faultOf(entry, taken)
      if (fault) {
        this.kernel.trace.emit('notice', { text: `a tool.list hook's tool ${name} is left out: ${fault}` })
        continue
      }
      taken.push(name)
      this.#added.push({ ...hookedTool(name, entry, 'The mod'), isReadOnly, needsNoPermission: !isDestructive })
    }
  }
}
