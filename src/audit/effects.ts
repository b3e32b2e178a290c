// What a call on `$` does to the world, as far as its arguments show.
import { hostOf, isModelApi } from '../api/agent-cli.ts'
import { hasTrait } from '../api/events.ts'
import { METHODS, nounOf } from '../api/methods.ts'
import { commandLines, fieldOf, settingsOf, shapesIn, textsOf } from './arguments.ts'
import { NEXT_STEP, REWRITE } from './flow/engine.ts'
import { type Cell, OPTION, UNKNOWN, type Use } from './flow/values.ts'
import { processEffect } from './processes.ts'
import type { Effect } from './report.ts'
import { filesOf, shown, targetsOf } from './targets.ts'

export interface Owner {
  readonly name: string
  readonly root: string
  /** The commands that the mod registers or answers. */
  readonly commands: ReadonlySet<string>
  /** The nouns that it adds to `$`. */
  readonly nouns: ReadonlySet<string>
}

const TOOLS_THAT_SPEND =
  /^(Agent|Task|WebFetch|WebSearch|Skill|SlashCommand|SendMessage|CronCreate|ScheduleWakeup|Workflow)$/
const TOOLS_THAT_WRITE = /^(Write|Edit|MultiEdit|NotebookEdit)$/
const COMMANDS_THAT_ARE_FREE =
  /^(clear|config|context|cost|exit|help|hooks|mcp|model|permissions|plugin|reload-plugins|status|usage)$/

export const unsure = (label: string, targets: readonly string[], doubt: string): Effect => ({
  kind: 'spend',
  label,
  targets,
  doubt,
})

function processCall(label: string, argv: readonly (Cell | undefined)[], init: Cell | undefined, root: string): Effect {
  const input = [...settingsOf(init, 'stdin'), ...settingsOf(init, 'input')]
  // A shell with no arguments runs its input.
  const withInput = (line: string[]) =>
    line.length <= 2 && /sh$/.test(line[0] ?? '') && input.length > 0 && (line[1] ?? '-').startsWith('-')
      ? input.map(script => ['sh', '-c', script])
      : [line]
  return processEffect(label, commandLines(argv).flatMap(withInput), { root, cwds: settingsOf(init, 'cwd') })
}

export function httpEffect(label: string, urls: readonly string[], hasBody: boolean): Effect {
  const hostsOf = (some: readonly string[]) => targetsOf(some.map(hostOf))
  const models = urls.filter(url => isModelApi(url, hasBody))
  if (models.length > 0) return { kind: 'spend', label, targets: hostsOf(models) }
  // As with a program, an option is judged by its default. A subdomain or a port does not hide whose host it is.
  const hosts = urls.map(url =>
    hostOf(url)
      .replace(/:[^\]]*$/, '')
      .replace(/^.*\.(?=[\w-]+\.[\w-]+$)/, ''),
  )
  const isOpen = hosts.some(host => host.includes(UNKNOWN)) || hosts.every(host => host.includes(OPTION))
  return hasBody && isOpen
    ? unsure(label, hostsOf(urls), "the address is not known, and could be a model's")
    : { kind: 'host', label, targets: hostsOf(urls) }
}

function toolEffect(label: string, input: Cell | undefined, { name, root }: Owner): Effect | undefined {
  const tools = textsOf(...fieldOf(input, 'tool'))
  const targets = targetsOf(tools)
  if (tools.some(tool => TOOLS_THAT_SPEND.test(tool))) return { kind: 'spend', label, targets }
  if (tools.some(tool => tool.startsWith(UNKNOWN)) || tools.every(tool => tool === OPTION))
    return unsure(label, targets, 'the tool is not known, and could start an agent')
  if (tools.some(tool => tool.startsWith('mcp__') && !tool.startsWith(`mcp__${name}__`)))
    return unsure(label, targets, "the tool is not the mod's own, and could ask a model")
  if (tools.some(tool => /^(Bash|PowerShell|Monitor)$/.test(tool))) {
    const lines = textsOf(...fieldOf(input, 'command')).map(script => ['sh', '-c', script])
    const effect = processEffect(label, lines, { root })
    if (tools.includes('Monitor')) return asMonitor(effect)
    const mayOutlast = effect.kind !== 'spend' && settingsOf(input, 'run_in_background').length > 0
    return mayOutlast ? unsure(label, effect.targets, 'the end of a background command can start a turn') : effect
  }
  if (!tools.some(tool => TOOLS_THAT_WRITE.test(tool))) return undefined
  return { kind: 'write', label, targets: filesOf(textsOf(...fieldOf(input, 'file_path')), root) }
}

export const asMonitor = (effect: Effect): Effect =>
  effect.kind === 'spend'
    ? effect
    : unsure(effect.label, effect.targets, 'each line that a monitor prints can start a turn')

function commandEffect(label: string, input: Cell | undefined, own: Owner['commands']): Effect | undefined {
  const others = textsOf(...fieldOf(input, 'command')).filter(
    name => !own.has(name) && !COMMANDS_THAT_ARE_FREE.test(name),
  )
  if (others.length === 0) return undefined
  const doubt = others.includes('compact') ? undefined : "the command is not the mod's own, and could start a turn"
  return { kind: 'spend', label, targets: targetsOf(others.map(name => `/${name}`)), doubt }
}

/** What is not known in a call that a hook passes on is the caller's, so only what the mod spells out counts. */
function rewriteEffect(event: Cell | undefined, root: string): Effect | undefined {
  const own = (name: string) => shapesIn(event).flatMap(({ fields }) => fields.get(name) ?? [])
  const lines = [...commandLines(own('argv')), ...textsOf(...own('command')).map(script => ['sh', '-c', script])]
  const effects = [processEffect('next', lines, { root }), httpEffect('next', textsOf(...own('url')), false)]
  return effects.find(({ kind, doubt }) => kind === 'spend' && !doubt)
}

export function effectOf({ method, args }: Use, owner: Owner): Effect | undefined {
  const [first, second] = args
  const { root } = owner
  const label = `$.${shown(method)}`
  if (method === UNKNOWN) return unsure('$', [], '`$` is handed to code that was not followed')
  if (method === REWRITE) return rewriteEffect(first, root)
  // The functions of the mod's own nouns are judged where they are written.
  if (method === NEXT_STEP || owner.nouns.has(nounOf(method))) return undefined
  const row = Object.hasOwn(METHODS, method) && METHODS[method]
  if (!row) return unsure(label, [], 'another mod supplies it, and could ask a model')
  if (row.spends) return { kind: 'spend', label, targets: [] }
  const named = (name: string) => (row.params?.includes(name) ? [args[row.params.indexOf(name)]] : fieldOf(first, name))
  if (hasTrait(method, 'runsProgram')) return processCall(label, named('argv'), row.params?.[1] ? second : first, root)
  if (hasTrait(row.event ?? method, 'fetches')) {
    const hasBody = settingsOf(second, 'method').some(verb => !/^(get|head)$/i.test(verb))
    return httpEffect(label, textsOf(first), hasBody || settingsOf(second, 'body').length > 0)
  }
  if (method === 'mcp.call') return unsure(label, targetsOf(textsOf(first)), "the server's tool could ask a model")
  if (method === 'tool.call') return toolEffect(label, first, owner)
  if (method === 'command.run') return commandEffect(label, first, owner.commands)
  if (nounOf(method) === 'vcs' && row.amountsTo) return { kind: 'process', label, targets: ['git'] }
  if (!hasTrait(method, 'writes')) return undefined
  const texts = textsOf(...(row.written ? named(row.written) : [first]))
  return { kind: 'write', label, targets: method.startsWith('fs.') ? filesOf(texts, root) : targetsOf(texts) }
}
