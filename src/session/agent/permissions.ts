import os from 'node:os'
import path from 'node:path'
import { InputError } from '../../api/errors.ts'
import type { Fields } from '../../api/methods.ts'
import { andThen } from '../../kernel/later.ts'
import type { Files } from '../../worlds/world.ts'
import type { Verdict } from './gate.ts'
import type { AgentOptions, PermissionMode } from './options.ts'
import type { Tool } from './tools/tool.ts'

interface Rule {
  readonly text: string
  readonly tool: string
  /** What stands in its brackets: a command or a path, with wildcards. */
  readonly pattern: string | undefined
}

/** Rules stand apart by commas or spaces, which brackets may also hold: `Read,Bash(git log *)`. */
function parseRules(flag: string, lists: readonly string[] = []): Rule[] {
  const texts = lists.flatMap(list => list.match(/[^\s,(]*\(.*?\)(?=$|[\s,])|[^\s,]+/gs) ?? [])
  return texts.map(text => {
    const [, tool, pattern] = /^([\w*-]+)(?:\((.+)\))?$/s.exec(text) ?? []
    if (!tool) throw new InputError(`${flag}: "${text}" is not a rule; write Edit, Edit(src/**) or Bash(git log *)`)
    return { text, tool, pattern: pattern === '*' ? undefined : pattern }
  })
}

const WILDCARDS: Readonly<Record<string, string>> = { '**/': '(?:.*/)?', '**': '.*' }

function fits(pattern: string, text: string, star = '.*'): boolean {
  const source = pattern.replace(/\*\*\/?|[^\w\s]/g, part => WILDCARDS[part] ?? (part === '*' ? star : `\\${part}`))
  return new RegExp(`^${source}$`, 's').test(text)
}

/** `git log *` and `git log:*` both cover `git log` with any arguments or none. */
function fitsCommand(pattern: string, command: string): boolean {
  const start = /^(.*)[ :]\*$/s.exec(pattern)?.[1]
  return start === undefined ? fits(pattern, command) : fits(start, command) || fits(`${start} *`, command)
}

/** Quotes are not read, so a line can only fall into more commands than the shell would run, never fewer. */
const commandsOf = (line: string): string[] =>
  line
    .replace(/ \d?>&\d(?=$|\s)/g, '')
    .split(/[;|&\n]/)
    .map(command => command.trim())
    .filter(Boolean)

/** A substitution or a redirection does more than the start of its command says. */
const HIDDEN_EFFECT = /[`<>]|\$[({[]/

const isWithin = (folder: string, file: string): boolean => {
  const way = path.relative(folder, file)
  return way.split(path.sep)[0] !== '..' && !path.isAbsolute(way)
}

const slashed = (file: string): string => file.replaceAll(path.sep, '/')

function namesTool({ tool: named }: Rule, { name, actsAs }: Tool): boolean {
  const isKindred =
    named === 'Edit' ? actsAs === 'fs.write' : named === 'Read' && /^fs\.(read|list)$/.test(actsAs ?? '')
  return fits(named, name) || (named.startsWith('mcp__') && name.startsWith(`${named}__`)) || isKindred
}

/** Whether the model may make a tool call, as the person's flags have it. */
export class Permissions {
  readonly mode: PermissionMode
  readonly #allowed: Rule[]
  readonly #disallowed: Rule[]
  /** Tools, and whole command lines, that the person allowed for the session. */
  readonly #granted = new Set<string>()

  constructor(
    private readonly files: Files,
    private readonly cwd: string,
    { permissionMode = 'default', allowedTools, disallowedTools }: AgentOptions,
  ) {
    this.mode = permissionMode
    this.#allowed = parseRules('--allowedTools', allowedTools)
    this.#disallowed = parseRules('--disallowedTools', disallowedTools)
  }

  grant(tool: Tool, input: Fields): void {
    this.#granted.add(grantOf(tool, input))
  }

  async verdictOf(tool: Tool, input: Fields): Promise<Verdict> {
    const { mode } = this
    const given = tool.pathOf?.(input, this.cwd)
    const file = given && (await this.#realPath(given))
    const home = (await this.#realPath(this.cwd)) ?? this.cwd
    const line = tool.commandOf?.(input)

    const barred = this.#disallowed.find(rule => {
      if (!namesTool(rule, tool)) return false
      const { pattern } = rule
      if (pattern === undefined) return true
      if (line !== undefined) return commandsOf(line.replace(/[`()]/g, ';')).some(part => fitsCommand(pattern, part))
      return fitsPath(pattern, file, home) || fitsPath(pattern, given, this.cwd)
    })
    if (barred)
      return { decision: 'deny', rule: barred.text, reason: `--disallowedTools ${barred.text} refuses this call.` }
    if (mode === 'bypassPermissions') return { decision: 'allow' }
    if (mode === 'plan' && !tool.isReadOnly) {
      return { decision: 'deny', reason: `${tool.name} changes things, and --permission-mode plan only reads.` }
    }

    const rules = this.#allowed.filter(rule => namesTool(rule, tool))
    const rule =
      rules.find(({ pattern }) => pattern === undefined || pattern === line || fitsPath(pattern, file, home)) ??
      ruleForLine(rules, line)
    if (rule) return { decision: 'allow', rule: rule.text }
    const isAtHome = file !== undefined && isWithin(home, file)
    const isFree = isAtHome && (tool.isReadOnly || mode === 'acceptEdits')
    if (isFree || this.#granted.has(grantOf(tool, input))) return { decision: 'allow' }
    const where = file && !isAtHome ? ` for ${file}, which is outside the working folder` : ''
    return { decision: mode === 'dontAsk' ? 'deny' : 'ask', reason: `${tool.name} needs permission${where}.` }
  }

  /** Follows links as far as the path exists. There is no telling where a write through a broken link would land. */
  async #realPath(file: string): Promise<string | undefined> {
    try {
      return await this.files.realPath(file)
    } catch {
      const [parent, name] = [path.dirname(file), path.basename(file)]
      if (parent === file) return file
      const siblings = await andThen(
        () => this.files.list(parent),
        entries => entries,
        () => [],
      )
      const isBrokenLink = siblings.some(entry => entry.isLink && entry.name === name)
      const realParent = isBrokenLink ? undefined : await this.#realPath(parent)
      return realParent && path.join(realParent, name)
    }
  }
}

const grantOf = (tool: Tool, input: Fields): string => `${tool.name} ${tool.commandOf?.(input) ?? ''}`

function fitsPath(pattern: string, file: string | undefined, cwd: string): boolean {
  if (file === undefined) return false
  const whole = slashed(path.resolve(cwd, pattern.replace(/^~(?=\/)/, os.homedir)))
  return fits(whole, slashed(file), '[^/]*') || fits(whole, `${slashed(file)}/`, '[^/]*')
}

/** A line is allowed when each of its commands is. */
function ruleForLine(rules: readonly Rule[], line: string | undefined): Rule | undefined {
  const found = commandsOf(line ?? '').map(command =>
    HIDDEN_EFFECT.test(command) ? undefined : rules.find(({ pattern = '' }) => fitsCommand(pattern, command)),
  )
  return found.includes(undefined) ? undefined : found[0]
}
