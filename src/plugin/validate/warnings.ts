import { COMPONENTS, isOffered } from '../../api/elements.ts'
import { ROWS } from '../../api/events/index.ts'
import { EVENT_NAMES } from '../../api/events.ts'
import { METHODS, NOUNS, nounOf } from '../../api/methods.ts'
import { isExactName } from '../../api/patterns.ts'
import { mayBeShipped, shippedCommand } from '../../api/shipped-commands.ts'
import { memberOf, type Node, userOf, withCasts } from '../ast.ts'
import { type Module, missingImports } from '../graph.ts'
import { suggestion } from '../nearest.ts'
import type { CallSite } from '../scan/calls.ts'
import { fieldOf, spell, stringsOf } from '../scan/matcher.ts'
import type { Located } from '../scan/names.ts'
import { isKnownEvent, type Registration } from '../scan/registrations.ts'
import type { Survey } from '../scan/scan.ts'

/** Something that loads, and will probably not do what its author meant. */
export interface Warning extends Located {
  readonly message: string
  readonly code?: 'never-raised'
}

/** What Node's globals are replaced by in a mod. */
const ABSENT_GLOBALS = new Map([
  ['require', 'import a file of the plugin, or use $.fs or $.process'],
  ['process', 'use $.env, $.session or $.process'],
  ['fetch', 'use $.http.fetch'],
  ['Buffer', 'use Uint8Array, TextEncoder or btoa'],
])

function nameWarning({ method }: CallSite, mayBeAdded: (noun: string) => boolean): string | undefined {
  const noun = nounOf(method)
  if (Object.hasOwn(METHODS, method)) {
    if (METHODS[method]?.support === 'live') return undefined
    return `tickover does not implement $.${method}: it can be hooked and stubbed, and otherwise it rejects`
  }
  if (!NOUNS.includes(noun)) {
    return mayBeAdded(noun)
      ? undefined
      : `$.${noun} does not exist unless another mod adds it${suggestion(noun, NOUNS, '$.')}`
  }
  const methods = Object.keys(METHODS).flatMap(name => (nounOf(name) === noun ? name.slice(noun.length + 1) : []))
  const hint =
    suggestion(method.slice(noun.length + 1), methods, `$.${noun}.`) ||
    `; $.${noun} has ${methods.toSorted().join(', ')}`
  return `$.${method} does not exist${hint}`
}

/** Whether an expression is used in a way that makes sense for what a promise gives, and not for a promise. */
export function needsValue(expression: Node): boolean {
  const [node, user] = [withCasts(expression), userOf(expression)]
  switch (user?.type) {
    case 'BinaryExpression':
      // Two names may well be two promises, compared to see whether one is still the current one.
      return user.operator !== 'instanceof' && !(/^[=!]=/.test(user.operator) && isBetweenNames(user))
    case 'UnaryExpression':
      return user.operator !== 'void' && user.operator !== 'typeof'
    case 'TemplateLiteral':
      return user.parent?.type !== 'TaggedTemplateExpression'
    case 'SpreadElement':
      return true
    case 'IfStatement':
    case 'WhileStatement':
    case 'DoWhileStatement':
    case 'ForStatement':
    case 'ConditionalExpression':
      return user.test === node
    case 'LogicalExpression':
      return user.left === node || needsValue(user)
    case 'AssignmentExpression':
      return /^[-+*/]=/.test(user.operator)
    case 'MemberExpression':
      return !['then', 'catch', 'finally'].includes(memberOf(node)?.name ?? '')
    case 'ForOfStatement':
      return user.right === node
    case 'VariableDeclarator':
      return user.id.type !== 'Identifier'
    case 'CallExpression':
      return user.callee.type === 'Identifier' && /^(Number|String|Boolean|parseInt|parseFloat)$/.test(user.callee.name)
    default:
      return false
  }
}

const isBetweenNames = ({ left, right }: { left: Node; right: Node }): boolean =>
  [left, right].every(({ type }) => type === 'Identifier' || type === 'MemberExpression')

function isUnawaited({ module, node, method }: CallSite): boolean {
  const kind = METHODS[method]?.kind
  if (!Object.hasOwn(METHODS, method) || (kind && kind !== 'registration')) return false
  const user = userOf(node)
  const binding = user?.type === 'VariableDeclarator' ? module.scopes.bindingOf(user.id) : undefined
  return needsValue(node) || (binding?.isReassigned === false && binding.references.some(needsValue))
}

function callWarnings(sites: readonly CallSite[], mayBeAdded: (noun: string) => boolean): Warning[] {
  const [named, unawaited] = [new Set<string>(), new Set<Node>()]
  return sites.flatMap(site => {
    const { module, node, method } = site
    const messages = named.has(method) ? [] : [nameWarning(site, mayBeAdded)]
    named.add(method)
    if (!unawaited.has(node) && isUnawaited(site)) {
      unawaited.add(node)
      const callee = module.text.slice(node.callee.start, node.callee.end)
      messages.push(`${callee} gives a promise, which is used as its value; write await before it`)
    }
    return messages.flatMap(message => (message ? { module, node, message } : []))
  })
}

function globalWarnings(module: Module): Warning[] {
  const { globals } = module.scopes
  return [...ABSENT_GLOBALS].flatMap(([name, instead]) => {
    const uses = globals.filter(node => node.name === name)
    // Code that asks `typeof` first is shared with Node, and knows.
    const node = uses.some(use => userOf(use)?.type === 'UnaryExpression') ? undefined : uses[0]
    return node ? { module, node, message: `a mod has no ${name}; ${instead}` } : []
  })
}

function eventWarning({ module, node, event }: Registration, mayBeAdded: (noun: string) => boolean): Warning[] {
  if (!isExactName(event) || isKnownEvent(event)) return []
  const isEngines = /^(classic|engine)\./.test(event)
  const hint = suggestion(event, EVENT_NAMES)
  // Far from every name of the engine, it is more likely another mod's than a slip.
  if (!isEngines && (mayBeAdded(nounOf(event)) || !suggestion(nounOf(event), NOUNS) || !hint)) return []
  return [{ module, node, message: `"${event}" is not an event of the engine${hint}` }]
}

function unraisedWarning({ module, node, event }: Registration): Warning[] {
  const row = ROWS.get(event)
  // A hook on a method hears other mods' calls.
  if (row?.support !== 'test-only' || row.params) return []
  return [
    {
      module,
      node,
      code: 'never-raised',
      message: `a tickover session never raises "${event}", so only a test runs this hook`,
    },
  ]
}

function componentWarnings({ module, event, matcher }: Registration): Warning[] {
  if (event !== 'ui.render' || !matcher) return []
  const known = Object.keys(COMPONENTS)
  return (stringsOf(fieldOf(spell(module, matcher), 'component')) ?? []).flatMap(name => {
    if (known.includes(name) || isOffered(name)) return []
    return { module, node: matcher, message: `no component is named "${name}"${suggestion(name, known)}` }
  })
}

function commandWarnings({ module, node, method }: CallSite): Warning[] {
  if (method !== 'command.register') return []
  const spec = spell(module, node.arguments[0])
  const names = ['name', 'aliases'].flatMap(field => stringsOf(fieldOf(spec, field)) ?? [])
  return names.filter(mayBeShipped).map(name => {
    const where = shippedCommand(name) ? '' : ' for users who have it'
    const message = `"/${name}" is a command of Claude Code's, so $.command.register rejects${where}; choose another name`
    return { module, node, message }
  })
}

export function findWarnings(
  { graph, registrations, sites }: Survey,
  mayBeAdded: (noun: string) => boolean,
): Warning[] {
  return [
    ...registrations.flatMap(registration => eventWarning(registration, mayBeAdded)),
    ...registrations.flatMap(unraisedWarning),
    ...registrations.flatMap(componentWarnings),
    ...callWarnings(sites, mayBeAdded),
    ...[...new Map(sites.map(site => [site.node, site])).values()].flatMap(commandWarnings),
    ...graph.modules.flatMap(globalWarnings),
    // These stop a load, but Claude Code's validate passes them.
    ...missingImports(graph),
  ]
}
