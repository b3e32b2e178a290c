import path from 'node:path'
import type { EngineState, PermissionUpdate, ToolCheckResult } from 'claude-code'
import type { Fields } from '../../api/methods.ts'
import { messageOf } from '../../base/errors.ts'
import { type Settings, writtenRules } from '../../plugin/settings.ts'
import type { Files } from '../../worlds/world.ts'
import type { AgentOptions, PermissionMode } from '../options.ts'
import type { Effects, Folders, Tool } from '../tools/tool.ts'
import type { PathMatcher } from './path-rules.ts'
import { pathWithin, realPathOf } from './paths.ts'
import { isProtected } from './protected-paths.ts'
import {
  fitsCommand,
  fitsHost,
  namesTool,
  notARule,
  parseFlag,
  parseRule,
  type Rule,
  ruleAllowingLine,
} from './rules.ts'

export interface PermissionsHost {
  readonly files: Files
  readonly cwd: string
  readonly home: string
  /** As they are now: `/reload-plugins` replaces them. */
  settings(): Settings
  warn(text: string): void
  /** The scheduler's, for a lazy import. */
  track<T>(work: Promise<T>): PromiseLike<T>
}

/** Opens the reason for a question that no rule or earlier answer can settle. */
export const ALWAYS_ASKED = 'The person must allow each'

type Restrictions = Readonly<Record<'allow' | 'deny' | 'ask', readonly Rule[]>>

/** The tool whose rules cover every tool of the same kind. */
const familyOf = ({ actsAs = '' }: Tool): string | undefined =>
  actsAs === 'fs.write' ? 'Edit' : /^fs\.(read|list)$/.test(actsAs) ? 'Read' : undefined

const grantOf = (tool: Tool, input: Fields): string =>
  `${tool.name} ${tool.commandOf?.(input) ?? tool.hostOf?.(input) ?? ''}`

const cite = ({ text, source }: Rule): string => `${text} in ${source.name}`

/** Whether the model may make a tool call, as the person's flags and settings have it. */
export class Permissions {
  mode: PermissionMode
  /** What updates have added during the session, as a settings file would hold it. */
  #added: Record<keyof Restrictions | 'additionalDirectories', string[]> = {
    allow: [],
    ask: [],
    deny: [],
    additionalDirectories: [],
  }
  /** The output files of background commands. */
  readonly #readable = new Set<string>()
  readonly #allowed: Rule[]
  /** Skills' rules, each list with its test of whether it still holds. */
  #passing: { readonly holds: () => boolean; readonly rules: readonly Rule[] }[] = []
  readonly #disallowed: Rule[]
  /** Tools, and whole command lines, that the person allowed for the session. */
  readonly #granted = new Set<string>()
  #restrictionsOf = new WeakMap<Settings, Restrictions>()

  constructor(
    private readonly host: PermissionsHost,
    { permissionMode = 'default', allowedTools, disallowedTools }: AgentOptions,
  ) {
    this.mode = permissionMode
    this.#allowed = parseFlag({ name: '--allowedTools', root: host.cwd }, allowedTools)
    this.#disallowed = parseFlag({ name: '--disallowedTools', root: host.cwd }, disallowedTools)
  }

  /** The rules and the added folders, as mods read them in the engine's state. */
  get inForce(): EngineState['rules'] {
    const flags = { allow: this.#allowed, deny: this.#disallowed, ask: [] }
    const passing = this.#passing.flatMap(({ holds, rules }) => (holds() ? rules : []))
    const rules = (['allow', 'deny', 'ask'] as const).flatMap(behavior =>
      [
        ...writtenRules(this.host.settings(), behavior),
        ...flags[behavior].map(({ text }) => ({ entry: text, source: 'cli' })),
        ...(behavior === 'allow' ? passing : []).map(({ text }) => ({ entry: text, source: 'command' })),
        ...this.#added[behavior].map(entry => ({ entry, source: 'session' })),
      ].flatMap(({ entry: rule, source }) => (typeof rule === 'string' ? { behavior, rule, source } : [])),
    )
    return { rules, directories: this.#added.additionalDirectories.map(path => ({ path, source: 'session' })) }
  }

  allowWhile(holds: () => boolean, rules: readonly Rule[]): void {
    this.#passing = [...this.#passing.filter(each => each.holds()), { holds, rules }]
  }

  grant(tool: Tool, input: Fields): void {
    this.#granted.add(grantOf(tool, input))
  }

  grantRead(file: string): void {
    this.#readable.add(file)
  }

  /** Each takes effect at once. With `maySave`, one that names a settings file is also written there. */
  async update(updates: unknown, maySave: boolean): Promise<void> {
    const { files, settings, warn, track } = this.host
    const { isUpdate, saveUpdate, updated } = await track(import('./updates.ts'))
    for (const update of [updates].flat()) {
      if (!isUpdate(update)) {
        warn(`${JSON.stringify(update)} is not a permission update`)
        continue
      }
      if (update.type === 'setMode') this.mode = update.mode as PermissionMode
      else this.#added = updated(this.#added, update)
      this.#restrictionsOf = new WeakMap()
      const source = /^(user|project|local)Settings$/.exec(update.destination)?.[1] as 'user' | undefined
      const file = maySave && source && settings().files[source]
      if (file) await saveUpdate(files, file, update).catch(error => warn(`cannot update ${file}: ${messageOf(error)}`))
    }
  }

  async suggestionsFor(tool: Tool, input: Fields, folders: Folders): Promise<PermissionUpdate[]> {
    const { suggestionsFor } = await this.host.track(import('./updates.ts'))
    const file = tool.pathOf?.(input, folders)
    return suggestionsFor(tool, input, this.mode, file && !(await this.inWorkingFolders(file)) ? file : undefined)
  }

  /** The path, spelt from the working folder that really holds it. Nothing where none does. */
  async inWorkingFolders(given: string): Promise<string | undefined> {
    const { cwd } = this.host
    const file = await this.#realPath(given)
    for (const folder of [cwd, ...this.#added.additionalDirectories.map(added => path.resolve(cwd, added))]) {
      const way = file && pathWithin((await this.#realPath(folder)) ?? folder, file)
      if (way !== undefined) return path.join(folder, way)
    }
    return undefined
  }

  /** No call of it can pass, so the model is not told of it. */
  refusesWhole(tool: Tool): boolean {
    return this.#restrictions.deny.some(rule => rule.pattern === undefined && namesTool(rule, tool))
  }

  /** Rules that restrict do not bind a call that a mod makes itself. A subagent's `mode` may be narrower. */
  async verdictOf(
    tool: Tool,
    input: Fields,
    isByMod = false,
    folders: Folders = this.host,
    mode = this.mode,
  ): Promise<ToolCheckResult> {
    const verdict = await this.#verdictIn(mode, tool, input, isByMod, folders)
    return mode === 'dontAsk' && verdict.decision === 'ask' ? { ...verdict, decision: 'deny' } : verdict
  }

  async #verdictIn(
    mode: PermissionMode,
    tool: Tool,
    input: Fields,
    isByMod: boolean,
    folders: Folders,
  ): Promise<ToolCheckResult> {
    const { deny, ask } = isByMod ? { deny: [], ask: [] } : this.#restrictions
    const effects = await this.#effectsOf(tool, input, folders)
    const host = tool.hostOf?.(input)

    const denying = await this.#restricting(deny, tool, effects, host)
    if (denying) return { decision: 'deny', rule: denying.text, reason: `${cite(denying)} refuses this call.` }
    if (tool.asksPerson) return this.#asks('The model has a question.')
    // The task list is the model's plan.
    if (mode === 'plan' && !tool.isReadOnly && !/^(Task(Create|Update)|TodoWrite)$/.test(tool.name)) {
      return { decision: 'deny', reason: `${tool.name} changes things, and --permission-mode plan only reads.` }
    }
    const asking = await this.#restricting(ask, tool, effects, host)
    if (asking) return { ...this.#asks(`${ALWAYS_ASKED} call that ${cite(asking)} covers.`), rule: asking.text }
    if (mode === 'bypassPermissions') return { decision: 'allow' }

    const settingsFiles = Object.values(this.host.settings().files)
    const guarded = effects.writes.find(file => isProtected(file) || settingsFiles.includes(file))
    if (guarded && !isByMod) return this.#asks(`${ALWAYS_ASKED} change to ${guarded}, which can make a program run.`)
    return this.#allowing(mode, tool, input, folders)
  }

  /** Says which of the files under `root` a search may show. A rule that asked about `root` itself has had its answer. */
  async searchFilter(tool: Tool, root: string): Promise<(file: string) => boolean> {
    const { deny, ask } = this.#restrictions
    const real = (await this.#realPath(root)) ?? root
    const matcherOf = (rules: readonly Rule[]): Promise<PathMatcher> =>
      this.#matcher(rules.filter(rule => rule.tool === 'Read' || namesTool(rule, tool)))
    const answered = [root, real].map(await matcherOf(ask))
    const matchers = [await matcherOf(deny), await matcherOf(ask.filter(rule => !answered.includes(rule)))]
    const realOf = (file: string): string => path.join(real, path.relative(root, file))
    return file => !matchers.some(covers => covers(file) || (real !== root && covers(realOf(file))))
  }

  get #restrictions(): Restrictions {
    const settings = this.host.settings()
    const rulesFor = (decision: keyof Restrictions): Rule[] =>
      [
        ...writtenRules(settings, decision),
        ...this.#added[decision].map(entry => ({ entry, name: 'this session', root: undefined })),
      ].flatMap(({ entry, name, root = this.host.cwd }) => {
        const rule = parseRule(entry, { name, root })
        if (!rule) this.host.warn(notARule(entry, { name, root }))
        return rule ?? []
      })
    const known = this.#restrictionsOf.get(settings)
    const restrictions = known ?? {
      allow: rulesFor('allow'),
      deny: [...this.#disallowed, ...rulesFor('deny')],
      ask: rulesFor('ask'),
    }
    this.#restrictionsOf.set(settings, restrictions)
    return restrictions
  }

  /** Each file stands both as it was named and as it really is. */
  async #effectsOf(tool: Tool, input: Fields, folders: Folders): Promise<Effects> {
    const named = [tool.pathOf?.(input, folders) ?? []].flat()
    // A tool that changes a file also shows what it held.
    const ofFileTool = { commands: [], reads: named, writes: tool.isReadOnly ? [] : named }
    const { commands, reads, writes } = tool.effectsOf?.(input, folders) ?? ofFileTool
    const withReal = async (files: readonly string[]): Promise<string[]> => {
      const all = new Set(files)
      for (const file of [...all]) all.add((await this.#realPath(file)) ?? file)
      return [...all]
    }
    return { commands, reads: await withReal(reads), writes: await withReal(writes) }
  }

  async #restricting(
    rules: readonly Rule[],
    tool: Tool,
    { commands, reads, writes }: Effects,
    host: string | undefined,
  ): Promise<Rule | undefined> {
    const own = rules.filter(rule => namesTool(rule, tool) || rule.tool === familyOf(tool))
    const found = own.find(
      ({ pattern }) =>
        pattern === undefined || fitsHost(pattern, host) || commands.some(each => fitsCommand(pattern, each)),
    )
    if (found) return found
    for (const [family, files] of Object.entries({ Read: reads, Edit: writes })) {
      if (files.length === 0) continue
      const forFiles = rules.filter(rule => rule.tool === family || (tool.pathOf && own.includes(rule)))
      const rule = files.map(await this.#matcher(forFiles)).find(Boolean)
      if (rule) return rule
    }
    return undefined
  }

  async #allowing(mode: PermissionMode, tool: Tool, input: Fields, folders: Folders): Promise<ToolCheckResult> {
    const given = tool.pathOf?.(input, folders)
    const file = given && (await this.#realPath(given))
    if (given && !file) return this.#asks(`${ALWAYS_ASKED} use of ${given}, which is a link that leads nowhere.`)
    const passing = this.#passing.flatMap(({ holds, rules }) => (holds() ? rules : []))
    const rules = [...this.#allowed, ...passing, ...this.#restrictions.allow].filter(
      rule => namesTool(rule, tool) || (rule.pattern && rule.tool === familyOf(tool)),
    )
    const rule =
      rules.find(({ pattern }) => pattern === undefined || fitsHost(pattern, tool.hostOf?.(input))) ??
      (file ? (await this.#matcher(rules, true))(file) : ruleAllowingLine(rules, tool.commandOf?.(input) ?? ''))
    if (rule) return { decision: 'allow', rule: rule.text }

    const isAtHome = file !== undefined && (await this.inWorkingFolders(file)) !== undefined
    const isFree =
      tool.needsNoPermission ||
      (tool.isReadOnly ? isAtHome || this.#readable.has(given ?? '') : isAtHome && mode === 'acceptEdits')
    if (isFree || (await tool.isFreeCall?.(input)) || this.#granted.has(grantOf(tool, input)))
      return { decision: 'allow' }
    const where = file && !isAtHome ? ` for ${file}, which is outside the working folder` : ''
    return this.#asks(`${tool.name} needs permission${where}.`)
  }

  #asks(reason: string): ToolCheckResult {
    return { decision: 'ask', reason }
  }

  async #matcher(rules: readonly Rule[], allows = false): Promise<PathMatcher> {
    if (rules.every(({ pattern }) => pattern === undefined)) return () => undefined
    const { pathMatcher } = await this.host.track(import('./path-rules.ts'))
    return pathMatcher(rules, { ...this.host, allows })
  }

  #realPath(file: string): Promise<string | undefined> {
    return realPathOf(this.host.files, file)
  }
}
