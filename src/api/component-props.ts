// What a `ui.render` hook may do to a component's props on their way to `next`.
import { isDeepStrictEqual } from 'node:util'
import type { RenderPropsOf } from 'claude-code'
import { isRecord } from './checks.ts'
import type { Fields } from './methods.ts'

/** A prop that is not named here may change, and keeps its type. */
interface PropRules<Name> {
  readonly pinned?: readonly Name[]
  /** Pinned, but it may be left out. */
  readonly kept?: readonly Name[]
  readonly optional?: readonly Name[]
  /** A text or null. */
  readonly nullable?: readonly Name[]
  readonly untyped?: readonly Name[]
}

const RULES: { readonly [C in keyof RenderPropsOf]?: PropRules<keyof RenderPropsOf[C]> } = {
  AbovePrompt: { pinned: ['view'], optional: ['isFocused'] },
  AgentRow: { pinned: ['id', 'type', 'status', 'rowIds', 'columns'], optional: ['body'] },
  AskUserQuestion: { kept: ['tool_use_id'], optional: ['metadataSource'] },
  AssistantMessage: { pinned: ['isSummary', 'onScreen'] },
  CodeBlock: { pinned: ['isClosed'] },
  CommandOutput: { pinned: ['command', 'onScreen'] },
  CommandRow: { pinned: ['name', 'description', 'source'] },
  InfoNotice: { pinned: ['onScreen'], nullable: ['command'] },
  Placeholder: { pinned: ['file', 'sessionId'], nullable: ['text'] },
  PromptHint: { optional: ['tail'] },
  SessionMode: {},
  Spinner: { nullable: ['message'], optional: ['suffix'] },
  StatusLine: { pinned: ['columns', 'maxRows', 'isManaged', 'isWorking'], nullable: ['text'] },
  ToolGroup: { pinned: ['onScreen'], optional: ['isCallsOnly'] },
  ToolProgress: { pinned: ['tool_use_id', 'kind'] },
  ToolResult: { pinned: ['tool_use_id', 'onScreen'], optional: ['isExpanded'], untyped: ['output'] },
  ToolUse: { pinned: ['tool_use_id', 'onScreen'], optional: ['isExpanded'], untyped: ['input', 'output'] },
  TurnDuration: { pinned: ['onScreen'], optional: ['isExpanded', 'waitingFor'] },
  UserMessage: { pinned: ['origin', 'isExpanded', 'from', 'task', 'onScreen'] },
  Welcome: { nullable: ['agent'] },
}

const rulesOf = ({ component }: Fields): PropRules<string> | undefined => RULES[component as keyof RenderPropsOf]

const typeOf = (value: unknown): string =>
  value === null ? 'null' : Array.isArray(value) ? 'a list' : isRecord(value) ? 'an object' : `a ${typeof value}`

const idsOf = (calls: unknown): unknown => (Array.isArray(calls) ? calls.map(call => Object(call).tool_use_id) : calls)

function checkProp(rules: PropRules<string>, name: string, was: unknown, is: unknown): string | undefined {
  if (isDeepStrictEqual(was, is) || rules.untyped?.includes(name)) return undefined
  if (is === undefined && (rules.optional?.includes(name) || rules.kept?.includes(name))) return undefined
  if (rules.pinned?.includes(name) || rules.kept?.includes(name)) return 'changed, which a hook may not do'
  if (name === 'calls' && !isDeepStrictEqual(idsOf(was), idsOf(is))) return 'holding other calls than it was given'
  if (was === undefined) return undefined
  const types = rules.nullable?.includes(name) ? ['a string', 'null'] : [typeOf(was)]
  if (types.includes(typeOf(is))) return undefined
  return is === undefined ? 'left out' : `as ${typeOf(is)}, not ${types.join(' or ')}`
}

/** Why the props that a hook passed on are refused. */
export function checkProps(given: Fields, passed: Fields): string | undefined {
  const rules = rulesOf(given)
  if (!rules) return undefined
  const [before, after]: Fields[] = [Object(given.props), Object(passed.props)]
  for (const name of Object.keys({ ...before, ...after })) {
    const fault = checkProp(rules, name, before?.[name], after?.[name])
    if (fault) return `passed next() props.${name} ${fault}`
  }
  return undefined
}

/** `passed`, with the props put back that a hook may leave out but not remove. */
export function restoreProps(given: Fields, passed: Fields): Fields {
  const [before, after] = [Object(given.props), Object(passed.props)]
  const lost = rulesOf(given)?.kept?.filter(name => after[name] !== before[name]) ?? []
  if (lost.length === 0) return passed
  return { ...passed, props: { ...after, ...Object.fromEntries(lost.map(name => [name, before[name]])) } }
}
