// A plugin's JSON can name commands, prompts and agents to run on the classic events, with no module involved.
import * as v from 'valibot'
import type { Document } from '../plugin/document.ts'
import type { JsonPath } from '../plugin/json.ts'
import type { Plugin } from '../plugin/plugin.ts'
import { type Effect, httpEffect, processEffect } from './effects.ts'
import { toPath } from './paths.ts'
import type { Path } from './report.ts'
import { classOfEvent } from './triggers.ts'

const Handler = v.object({
  type: v.string(),
  command: v.optional(v.string()),
  args: v.optional(v.array(v.string())),
  url: v.optional(v.string()),
})
const Groups = v.array(v.object({ hooks: v.array(v.unknown()) }))

function effectOf(
  { type, command = '', args, url = '' }: v.InferOutput<typeof Handler>,
  root: string,
): Effect | undefined {
  const label = `${type} hook`
  if (type === 'prompt' || type === 'agent') return { kind: 'spend', label, targets: [] }
  if (type === 'http') return httpEffect(label, [url])
  const argv = args ? [command, ...args] : ['sh', '-c', command]
  const expanded = argv.map(word => word.replace(/\$\{?CLAUDE_PLUGIN_ROOT\}?/g, () => root))
  return type === 'command' ? processEffect(label, [expanded], root) : undefined
}

export function declaredPaths({ root }: Plugin, document: Document): Path[] {
  return Object.entries(Object(document.json?.hooks)).flatMap(([name, groups]) => {
    if (!v.is(Groups, groups)) return []
    const event = `classic.${name}`
    const step = (label: string, ...field: JsonPath) => ({
      label,
      position: document.positionOf(['hooks', name, ...field]),
    })
    return groups.flatMap(({ hooks }, group) =>
      hooks.flatMap((handler, index) => {
        const effect = v.is(Handler, handler) && effectOf(handler, root)
        if (!effect) return []
        return toPath(
          effect,
          [step(event), step(effect.label, group, 'hooks', index)],
          { class: classOfEvent(event) },
          root,
        )
      }),
    )
  })
}
