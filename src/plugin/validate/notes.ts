import path from 'node:path'
import { COMPONENTS } from '../../api/elements.ts'
import { EVENT_NAMES, hasTrait, isEngineEvent } from '../../api/events.ts'
import { hears, isExactName } from '../../api/patterns.ts'
import { mayBeShipped } from '../../api/shipped-commands.ts'
import { uncast } from '../ast.ts'
import { fieldOf, printMatcher, spell, stringsOf } from '../scan/matcher.ts'
import { nextOf } from '../scan/next.ts'
import type { Registration } from '../scan/registrations.ts'
import { methodsOf, type Scan, type Survey, sortedOnce } from '../scan/scan.ts'
import type { StateAddress } from '../scan/state.ts'
import type { NounChanges } from './nouns.ts'

const LINE_LENGTH = 700

/** A labelled list, over as many lines as it needs. */
function listed(label: string, items: readonly string[], whenEmpty?: string): string[] {
  const lines: string[] = []
  for (const item of items) {
    const last = lines.at(-1)
    if (last !== undefined && last.length + item.length + 2 <= LINE_LENGTH) lines[lines.length - 1] = `${last}, ${item}`
    else lines.push(item)
  }
  if (lines.length === 0 && whenEmpty) lines.push(whenEmpty)
  return lines.map(line => `${label}: ${line}`)
}

const nameOfHook = ({ module, event, matcher }: Registration): string =>
  event + (matcher ? printMatcher(spell(module, matcher)) : '')

/** Says which keys the engine fills in, so that a hook hears only its own plugin's drawings. */
function defaultKeysOf({ module, event, matcher }: Registration): string {
  if (!hasTrait(event, 'notedAsPrivate')) return ''
  const spelled = matcher && spell(module, matcher)
  if (spelled && (spelled.kind !== 'object' || spelled.fields.some(({ key }) => key === undefined))) return ''
  const components = stringsOf(fieldOf(spelled, 'component'))
  const isShared = event === 'ui.render' && components?.every(name => name !== 'Pane' && !COMPONENTS[name]?.isPerPlugin)
  const keys = ['plugin', 'component'].filter(key => !isShared && !fieldOf(spelled, key))
  return keys.length > 0 ? ` (default matcher key: ${keys.join(', ')})` : ''
}

const canRefuse = (event: string): boolean => hasTrait(event, 'gate') || !isEngineEvent(event)

const isGate = ({ event }: Registration): boolean =>
  isExactName(event) ? canRefuse(event) : EVENT_NAMES.some(name => canRefuse(name) && hears(event, name))

/** The names that the source gives to `$.command.register` or the like. */
function registeredBy({ sites }: Survey, method: string): string[] {
  const specs = sites.filter(site => site.method === method).map(({ module, node }) => spell(module, node.arguments[0]))
  return sortedOnce(specs.flatMap(spec => ['name', 'aliases'].flatMap(key => stringsOf(fieldOf(spec, key)) ?? [])))
}

/** A hook whose answer can refuse what was asked. Without `.catch`, its failure lets that through. */
export interface Gate {
  readonly pattern: string
  /** The pattern with its matcher. */
  readonly hook: string
  readonly hasCatch: boolean
  /** It only answers a command that the module registers, so there is nothing to let through. */
  readonly isOwnCommand: boolean
}

export function gatesOf(survey: Survey): Gate[] {
  const commands = new Set(registeredBy(survey, 'command.register'))
  return survey.registrations.filter(isGate).map(registration => {
    const { module, event, matcher, hook, handler } = registration
    const isOwn =
      event === 'command.run' &&
      stringsOf(fieldOf(spell(module, matcher), 'command'))?.every(name => commands.has(name) && !mayBeShipped(name)) &&
      [hook, handler].every(one => !one || !nextOf(one)?.references.length)
    return { pattern: event, hook: nameOfHook(registration), hasCatch: !!handler, isOwnCommand: !!isOwn }
  })
}

const gateNote = ({ hook, hasCatch, isOwnCommand }: Gate): string =>
  isOwnCommand ? `answers its own command: ${hook}` : `gating hook ${hasCatch ? 'with' : 'without'} .catch: ${hook}`

function callNotes({ sites, jumps }: Survey, { calls }: Scan): string[] {
  const helpers = new Map(calls.map(method => [method, new Set<string | undefined>()]))
  for (const site of sites) {
    if (!site.isByLibrary) for (const method of methodsOf(site)) helpers.get(method)?.add(site.via)
  }
  const items = [...helpers].map(([method, names]) =>
    names.size === 0 || names.has(undefined) ? `$.${method}` : `$.${method} (via ${[...names].sort().join(', ')})`,
  )
  return listed('calls', [...items, ...sortedOnce(jumps.map(({ tier }) => `next.to:${tier}`))], 'nothing on $')
}

/** The options that change where a program runs, wherever the source names one or hides its options. */
function processNotes({ sites }: Survey): string[] {
  const mayUse = (option: string, { method, module, node }: Survey['sites'][number]): boolean => {
    const isRun = method === 'process.run'
    if (!isRun && (option === 'terminal' || !['process.spawn', 'process.open'].includes(method))) return false
    if (node.arguments.some(({ type }) => type === 'SpreadElement')) return true
    const given = node.arguments[isRun ? 1 : 0]
    if (!given) return false
    const options = uncast(given).type === 'ObjectExpression' ? spell(module, given) : undefined
    return options?.kind !== 'object' || options.fields.some(({ key }) => key === undefined || key === option)
  }
  const used = ['terminal', 'sandbox'].filter(option => sites.some(site => mayUse(option, site)))
  return used.map(option => `may use ${option} on $.process`)
}

function stateNotes({ state: { reads, writes, kept } }: Scan, name: unknown): string[] {
  if (reads.length + writes.length === 0) return []
  const names = (list: readonly StateAddress[]) => sortedOnce(list.map(({ plugin, key }) => `${plugin}.${key}`))
  const foreign = [...reads, ...writes].filter(({ plugin }) => plugin !== name && plugin !== 'engine')
  return [
    ...listed('state writes', names(writes), 'nothing'),
    ...listed('state reads', names(reads), 'nothing'),
    ...listed('state kept', names(kept)),
    ...listed('state of other plugins, not checked', names(foreign)),
  ]
}

function nounNotes({ adds, addsUnlessThere, replaces, withholds }: NounChanges): string[] {
  const withheld = withholds === 'everything' ? ['everything beneath it'] : withholds
  return [
    ...listed('adds to $', adds, addsUnlessThere.length === 0 ? 'nothing' : undefined),
    ...listed("adds to $ unless it's there", addsUnlessThere),
    ...listed('withholds from $', withheld, 'nothing').map(line =>
      withheld.length === 0 ? line : `${line} (only a prepend or append plugin may; any other is unloaded)`,
    ),
    ...listed('replaces on $', replaces).map(line => `${line} (no plugin may; it is unloaded)`),
  ]
}

export interface Subject {
  readonly root: string
  /** The manifest's `name`, whatever it holds. */
  readonly name: unknown
  readonly survey: Survey
  readonly scan: Scan
  readonly nouns: NounChanges | undefined
}

/** What a module hooks, calls and touches, a line for each kind. */
export function notesOn({ root, name, survey, scan, nouns }: Subject): string[] {
  const { env, clients } = scan
  const usesEnv = env.reads.length + env.writes.length > 0
  const hooks = survey.registrations.map(registration => nameOfHook(registration) + defaultKeysOf(registration))
  return [
    ...listed('hooks', hooks, 'nothing'),
    ...gatesOf(survey).map(gateNote),
    ...callNotes(survey, scan),
    ...processNotes(survey),
    ...['command', 'tool', 'agent'].flatMap(noun =>
      listed(`spelled at $.${noun}.register`, registeredBy(survey, `${noun}.register`)),
    ),
    ...(usesEnv ? [...listed('env writes', env.writes, 'nothing'), ...listed('env reads', env.reads, 'nothing')] : []),
    ...stateNotes(scan, name),
    ...(nouns ? nounNotes(nouns) : []),
    ...listed(
      'surface modules',
      sortedOnce(clients.map(({ file }) => path.relative(root, file).replaceAll(path.sep, '/'))),
    ),
  ]
}
