// What the mods would have changed in the recorded sessions.

import { isDeepStrictEqual } from 'node:util'
import { recordOf } from '../../api/checks.ts'
import type { Fields } from '../../api/methods.ts'
import { entry } from '../../base/maps.ts'
import type { TraceRecord } from '../../kernel/trace.ts'
import type { Detector, Findings } from '../findings/findings.ts'
import { shortened } from '../findings/wording.ts'
import type { SessionObserver } from '../observer.ts'
import type { Change } from '../report.ts'

const EVENTS = [
  ...['prompt.submit', 'classic.UserPromptSubmit', 'turn.step', 'session.compact', 'classic.PreCompact'],
  ...['tool.call', 'classic.PreToolUse', 'tool.check', 'classic.PermissionRequest', 'tool.run', 'classic.PostToolUse'],
  ...['agent.spawn', 'agent.report', 'classic.Stop', 'classic.SubagentStop'],
]

/** Of each change, so that a report stays small. */
const MAX_EXAMPLES = 20

type Verdict = readonly [action: Change['action'], detail: string]

const shown = (value: unknown): string => (typeof value === 'string' ? value : (JSON.stringify(value) ?? 'nothing'))

function refusalIn(result: Fields): Verdict | undefined {
  const { deny, drop, block, skip, consumed, ask, decision, reason } = result
  const { behavior = decision, message = reason ?? '' } = recordOf(decision)
  const why = deny ?? drop ?? block ?? skip ?? consumed ?? (behavior === 'deny' ? message : undefined)
  if (why !== undefined) return ['denied', shown(why)]
  return ask !== undefined || behavior === 'ask' ? ['asked', shown(ask ?? message)] : undefined
}

const differences = (before: Fields, after: Fields, keys = Object.keys({ ...before, ...after })): string =>
  keys
    .filter(key => !isDeepStrictEqual(before[key], after[key]))
    .map(key => `${key} → ${shown(after[key])}`)
    .join(', ')

function verdictOn({ event, e, passed, result, beneath, isPassedOn }: TraceRecord<'handled'>): Verdict | undefined {
  const [own, inner] = [recordOf(result?.value), recordOf(beneath?.value)]
  const refusal = refusalIn(own)
  if (refusal && refusal[0] !== refusalIn(inner)?.[0]) return refusal
  const input = passed && passed !== e ? differences(e.value, passed.value) : ''
  const updates = differences(inner, own, result ? ['updatedInput', 'updatedToolOutput', 'updatedMCPToolOutput'] : [])
  if (input || updates) return ['rewritten', input || updates]
  if (!result || !/^(tool\.(call|run)|turn\.step|session\.compact|agent\.\w+)$/.test(event)) return undefined
  if (!isPassedOn) return ['answered', shown(own.result ?? own.answer ?? own.text ?? '')]
  const output = differences(inner, own, ['result', 'text', 'answer', 'messages'])
  return output ? ['rewritten', output] : undefined
}

/** One hook that does the same to many calls of one tool is one change. */
export class Changes implements Detector {
  readonly #all = new Map<
    string,
    Omit<Change, 'count' | 'examples'> & { count: number; examples: Change['examples'][0][] }
  >()

  constructor(private readonly findings: Findings) {}

  observe(observer: SessionObserver): void {
    for (const event of EVENTS) {
      observer.onHandled(event, handled => {
        const e = handled.e.value
        const tool = (e.tool ?? e.tool_name) as string | undefined
        const [action, detail] = verdictOn(handled) ?? []
        // A mod that answers its own tool changes nothing.
        if (!action || (action === 'answered' && tool?.startsWith(`mcp__${handled.mod}__`))) return
        const { mod, position: { file, line } = {} } = observer.placeOf(handled)
        const make = () => ({ mod, file, line, event, action, tool, count: 0, examples: [] })
        const change = entry(this.#all, `${mod} ${file}:${line} ${event} ${action} ${tool}`, make)
        if (change.count++ >= MAX_EXAMPLES) return
        const subject = e.command ?? e.file_path ?? recordOf(e.input ?? e.tool_input).command ?? e.text ?? e.prompt
        const hide = (text: string): string => shortened(observer.kernel.trace.secrets.hide(text))
        change.examples.push({
          at: handled.since - this.findings.from,
          toolUseId: e.tool_use_id as string | undefined,
          text: [subject, detail].flatMap(part => (part ? [hide(shown(part))] : [])).join(': '),
        })
      })
    }
  }

  list(): Change[] {
    return [...this.#all.values()]
  }
}
