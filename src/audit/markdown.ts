// A skill or a command is a prompt, and sending it is the person's own spending. But it can run programs as it loads.
import fs from 'node:fs'
import path from 'node:path'
import type { SpendClass } from '../kernel/cause.ts'
import { isFile, isFolder, isInside, positionsIn, readText } from '../plugin/files.ts'
import type { Plugin } from '../plugin/plugin.ts'
import { expand } from './declared.ts'
import { unsure } from './effects.ts'
import { toPath } from './paths.ts'
import { processEffect } from './processes.ts'
import type { Effect, Path } from './report.ts'

const INLINE_COMMAND = /(?<=^|\s)!`([^`\n]+)`|^```!\s*\n(.*?)^```/gms
const FRONT_MATTER = /^---\r?\n.*?^---/ms

/** The files in a part's usual folder, and in the places that the manifest names for it. */
function filesOf({ root, manifest }: Plugin, key: 'commands' | 'skills' | 'workflows'): string[] {
  const named = [key, manifest[key]].flat().filter(item => typeof item === 'string')
  const files = named
    .map(item => path.resolve(root, item))
    .filter(place => isInside(root, place))
    .flatMap(place =>
      isFolder(place)
        ? fs.readdirSync(place, { recursive: true, encoding: 'utf8' }).map(name => path.join(place, name))
        : place,
    )
  return [...new Set(files)].filter(isFile).sort()
}

function promptPaths(plugin: Plugin, file: string): Path[] {
  const { root } = plugin
  const text = readText(file)
  const [head = ''] = FRONT_MATTER.exec(text) ?? []
  const name = path.basename(path.basename(file) === 'SKILL.md' ? path.dirname(file) : file, '.md')
  const positionAt = positionsIn(file, text)
  const pathOf = (effect: Effect, offset: number, spendClass: SpendClass): Path => {
    const stops = [`/${plugin.name}:${name}`, effect.label].map(label => ({ label, position: positionAt(offset) }))
    return toPath(effect, stops, { class: spendClass }, root)
  }
  // Unless it says otherwise, the model may load it in any turn.
  const spendClass = /^disable-model-invocation:\s*true/m.test(head) ? 'asked' : 'perTurn'
  const commands = [...text.matchAll(INLINE_COMMAND)].map(({ 1: inline, 2: block, index }) => {
    const script = expand(inline ?? block ?? '', plugin).replace(/\$\{?CLAUDE_SKILL_DIR\}?/g, () => path.dirname(file))
    return pathOf(processEffect('inline command', [['sh', '-c', script]], { root }), index, spendClass)
  })
  const hooks = head.search(/^hooks:/m)
  if (hooks < 0) return commands
  return [...commands, pathOf(unsure('hooks', [], 'the hooks in its front matter were not read'), hooks, 'perTurn')]
}

export function markdownPaths(plugin: Plugin): Path[] {
  const prompts = [
    ...filesOf(plugin, 'commands').filter(file => file.endsWith('.md')),
    ...[...filesOf(plugin, 'skills'), path.join(plugin.root, 'SKILL.md')].filter(
      file => path.basename(file) === 'SKILL.md' && isFile(file),
    ),
  ]
  const workflows = filesOf(plugin, 'workflows').map(file => {
    const effect = unsure(`workflow ${path.parse(file).name}`, [], 'a workflow starts agents, and was not read')
    return toPath(
      effect,
      ['a turn', effect.label].map(label => ({ label, position: { file } })),
      { class: 'perTurn' },
      plugin.root,
    )
  })
  return [...[...new Set(prompts)].flatMap(file => promptPaths(plugin, file)), ...workflows]
}
