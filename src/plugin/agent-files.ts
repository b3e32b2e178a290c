// Agent types that are Markdown files: front matter, and then the system prompt.

import fs from 'node:fs'
import path from 'node:path'
import type { AgentSpec } from 'claude-code'
import * as v from 'valibot'
import { decodeText } from '../base/decode.ts'
import { messageOf } from '../base/errors.ts'
import { checkBySchema, formatMistake } from '../base/schema.ts'
import { isFile, isFolder, isInside } from './files.ts'
import { parseFrontMatter } from './front-matter.ts'
import type { Plugin } from './plugin.ts'

/** A list, or one text with commas or spaces between the entries. Those inside a rule's brackets part nothing. */
const toolList = v.nullish(
  v.pipe(
    v.union([v.string(), v.array(v.string())]),
    v.transform(given => [given].flat().flatMap(text => text.match(/[^\s,(]+(?:\([^)]*\))?/g) ?? [])),
  ),
)
const text = v.nullish(v.string())
const flag = v.nullish(
  v.pipe(
    v.unknown(),
    v.transform(given => given === true || given === 'true' || undefined),
  ),
)

const FrontMatter = v.looseObject({
  ...{ name: text, description: text, model: text, permissionMode: text, initialPrompt: text, isolation: text },
  ...{ tools: toolList, disallowedTools: toolList, background: flag, omitClaudeMd: flag },
  effort: v.nullish(v.union([v.string(), v.number()])),
  maxTurns: v.nullish(v.pipe(v.union([v.string(), v.number()]), v.transform(Number), v.integer(), v.minValue(1))),
})

/** Throws for front matter that it cannot read, since that may have held a limit. */
export function parseAgentFile(source: string, file: string): AgentSpec {
  const { frontmatter, body, problem } = parseFrontMatter(source)
  if (problem) throw new Error(problem)
  const { output, mistakes } = checkBySchema(FrontMatter, frontmatter)
  if (mistakes.length > 0) throw new Error(mistakes.map(formatMistake).join('; '))
  const given = Object.fromEntries(Object.entries(output).filter(([, value]) => value !== null && value !== undefined))
  return { name: path.parse(file).name, description: 'An agent with no description.', ...given, prompt: body.trim() }
}

/** Each with the folders between `root` and it, which are part of its name. */
function markdownUnder(root: string): { file: string; folders: string[] }[] {
  if (isFile(root)) return [{ file: root, folders: [] }]
  const entries = isFolder(root) ? fs.readdirSync(root, { recursive: true, encoding: 'utf8' }).sort() : []
  return entries
    .filter(entry => /\.md$/i.test(entry) && isFile(path.join(root, entry)))
    .map(entry => ({ file: path.join(root, entry), folders: entry.split(path.sep).slice(0, -1) }))
}

/** Those in its `agents/`, or else where its manifest says. Like its modules, they are read from the machine. */
export function pluginAgents({ root, manifest }: Plugin, warn: (text: string) => void): AgentSpec[] {
  const places = [manifest.agents ?? 'agents'].flat().map(place => path.resolve(root, place))
  const inside = places.filter(place => isInside(root, place))
  return inside.flatMap(markdownUnder).flatMap(({ file, folders }) => {
    try {
      const spec = parseAgentFile(decodeText(fs.readFileSync(file)), file)
      return { ...spec, name: [...folders, spec.name].join(':') }
    } catch (error) {
      warn(`${file} is not an agent type: ${messageOf(error)}`)
      return []
    }
  })
}
