// A skill's text, with its arguments and variables filled in.
import { listOf, type Skill } from './skill.ts'

/** Text, or a command whose output takes its place. */
export type Piece = string | { readonly command: string }

const SHELL = /```!\s*?\n?(.*?)\n?```|(?<=^|\s)!`([^`]+)`/gs
const PLACEHOLDER = /\$\{(\w+)\}|(\\?)\$(?:ARGUMENTS\[(\d+)\]|(ARGUMENTS)|(\d+)(?!\w)|([a-zA-Z_]\w*))/g

/** Quotes hold words together, as in a shell. */
const wordsOf = (args: string): string[] =>
  (args.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []).map(word => word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'))

/** The commands are found first, and each placeholder is filled once, so an argument never becomes a command. */
export function fillIn(skill: Skill, args: string, variables: Readonly<Record<string, string | undefined>>): Piece[] {
  const { body, folder } = skill
  const words = wordsOf(args)
  const names = listOf(skill, 'arguments').flatMap(each => each.split(/\s+/))
  let usesArguments = false
  const fill = (text: string): string =>
    text.replace(PLACEHOLDER, (whole, variable, backslash, index, all, digits, name) => {
      if (variable) return (Object.hasOwn(variables, variable) ? variables[variable] : undefined) ?? whole
      if (name && !names.includes(name)) return whole
      if (backslash) return whole.slice(1)
      const value = all ? args : name ? (words[names.indexOf(name)] ?? '') : words[Number(index ?? digits)]
      usesArguments ||= value !== undefined
      return value ?? whole
    })

  const pieces: Piece[] = folder ? [`Base directory for this skill: ${folder}\n\n`] : []
  let done = 0
  for (const { 0: whole, 1: block, 2: inline, index } of body.matchAll(SHELL)) {
    pieces.push(fill(body.slice(done, index)), { command: fill(block ?? inline ?? '').trim() })
    done = index + whole.length
  }
  pieces.push(fill(body.slice(done)))
  return args && !usesArguments ? [...pieces, `\n\nARGUMENTS: ${args}`] : pieces
}
