import { marked } from 'marked'
import { parseDocument } from 'yaml'
import { atPathsIn } from './at-paths.ts'

interface Instructions {
  /** Without front matter and comments. */
  readonly content: string
  /** Its `@` paths, but for those in code. */
  readonly imports: string[]
  /** The patterns under `paths` in its front matter, unless they cover everything. */
  readonly paths: string[] | undefined
}

const MAX_PATTERNS = 1000
const FRONT_MATTER = /^---[ \t]*\n(.*?)^---[ \t]*(?:\n|$)/ms

/** `a.{ts,js}` is `a.ts` and `a.js`. Past `room` patterns, braces stay as they are. */
function withoutBraces(pattern: string, room = MAX_PATTERNS): string[] {
  const [, before, choices, after] = /^([^{]*)\{([^{}]*)\}(.*)$/.exec(pattern) ?? []
  const each = choices?.split(',') ?? []
  if (each.length < 2 || each.length > room) return [pattern]
  return each.flatMap(choice => withoutBraces(`${before}${choice.trim()}${after}`, room / each.length))
}

function pathsOf(frontMatter: string): string[] | undefined {
  // People leave out the quotes, and to YAML a bare `*` starts an alias.
  const quoted = frontMatter.replace(
    /^(\s*-|paths:)[ \t]+([*{].*?)\s*$/gm,
    (_, key, glob) => `${key} ${JSON.stringify(glob)}`,
  )
  const given: unknown = JSON.parse(JSON.stringify(parseDocument(quoted).get('paths') ?? []))
  const patterns = [given]
    .flat()
    .flatMap(entry => String(entry).split(/,(?![^{]*\})/))
    .flatMap(pattern => withoutBraces(pattern.trim()))
    .map(pattern => pattern.replace(/\/\*\*$/, ''))
    .filter(Boolean)
  return patterns.every(pattern => pattern === '**') ? undefined : patterns
}

export function parseInstructions(given: string): Instructions {
  const text = given.replace(/\r\n?/g, '\n')
  const head = text.startsWith('---') ? FRONT_MATTER.exec(text) : null
  let content = head?.index === 0 ? text.slice(head[0].length) : text
  const imports: string[] = []
  const tokens = /@|<!--/.test(content) ? marked.lexer(content, { gfm: false }) : []
  marked.walkTokens(tokens, token => {
    if (token.type === 'text' && !token.tokens) imports.push(...atPathsIn(token.raw))
  })
  for (const { type, raw } of tokens) {
    if (type === 'html') content = content.replace(raw, () => raw.replace(/<!--.*?-->\n?/gs, ''))
  }
  return { content, imports: imports.map(name => name.replace(/#.*/, '')), paths: pathsOf(head?.[1] ?? '') }
}
