// Permission rules, such as `Bash(git log *)` and `Read(.env)`: how they are written, and which tools and commands they cover.
import { InputError } from '../../base/errors.ts'
import type { Tool } from '../tools/tool.ts'

export interface RuleSource {
  /** A flag or a settings file, as a message names it. */
  readonly name: string
  /** Where a path that begins with one slash starts. */
  readonly root: string
}

export interface Rule {
  readonly text: string
  readonly tool: string
  /** What stands in its brackets: a command or a path, with wildcards. */
  readonly pattern: string | undefined
  readonly source: RuleSource
}

export const notARule = (text: unknown, { name }: RuleSource): string =>
  `${name}: ${JSON.stringify(text)} is not a rule; write Edit, Edit(src/**) or Bash(git log *)`

export function parseRule(text: unknown, source: RuleSource): Rule | undefined {
  if (typeof text !== 'string') return undefined
  const [, tool, pattern] = /^([\w*.:-]+)(?:\((.*)\))?$/s.exec(text.trim()) ?? []
  return tool ? { text, tool, pattern: pattern === '*' || pattern === '' ? undefined : pattern, source } : undefined
}

/** In a flag, rules stand apart by commas or spaces, which brackets may also hold: `Read,Bash(git log *)`. */
export function parseFlag(source: RuleSource, lists: readonly string[] = []): Rule[] {
  const texts = lists.flatMap(list => list.match(/[^\s,(]*\(.*?\)(?=$|[\s,])|[^\s,]+/gs) ?? [])
  return texts.map(text => {
    const rule = parseRule(text, source)
    if (!rule) throw new InputError(notARule(text, source))
    return rule
  })
}

function fits(pattern: string, text: string): boolean {
  const source = pattern.replace(/\*+|\\[()*]|[^\w\s]/g, part => (part[0] === '*' ? '.*' : `\\${part.at(-1)}`))
  return new RegExp(`^${source}$`, 's').test(text)
}

export const namesTool = ({ tool: named }: Rule, { name }: Tool): boolean =>
  fits(named, name) || (named.startsWith('mcp__') && name.startsWith(`${named}__`))

/** `git log *` and `git log:*` both cover `git log` with any arguments or none. */
export function fitsCommand(pattern: string, command: string): boolean {
  const start = /^(.*)[ :]\*$/s.exec(pattern)?.[1]
  return start === undefined ? fits(pattern, command) : fits(start, command) || fits(`${start} *`, command)
}

/** `domain:example.com` covers that host alone, and `domain:*.example.com` those beneath it. */
export const fitsHost = (pattern: string, host: string | undefined): boolean =>
  host !== undefined &&
  pattern.startsWith('domain:') &&
  fits(pattern.slice(7).trim().toLowerCase().replace(/\.+$/, ''), host)

/** Quotes are not read, so a line can only fall into more commands than the shell would run, never fewer. */
export const commandsOf = (line: string): string[] =>
  line
    .replace(/ \d?>&\d(?=$|\s)/g, '')
    .split(/[;|&\n]/)
    .map(command => command.trim())
    .filter(Boolean)

/** A substitution or a redirection does more than the start of its command says. */
const HIDDEN_EFFECT = /[`<>]|\$[({[]/

/** A line is allowed when a rule spells it out, or when each of its commands is. */
export function ruleAllowingLine(rules: readonly Rule[], line: string): Rule | undefined {
  const found = commandsOf(line).map(command =>
    HIDDEN_EFFECT.test(command) ? undefined : rules.find(({ pattern = '' }) => fitsCommand(pattern, command)),
  )
  return rules.find(({ pattern }) => pattern === line) ?? (found.includes(undefined) ? undefined : found[0])
}
