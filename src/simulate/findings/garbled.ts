import type { Element, Node } from '../../api/elements.ts'
import type { Fields } from '../../api/methods.ts'
import type { Position } from '../../base/errors.ts'
import { elementsOf } from '../../ui/tree.ts'
import type { Detector, Findings } from './findings.ts'
import { shortened } from './wording.ts'

/** What JavaScript prints for a value that is missing or is not text. */
const SLIP = /\bundefined|NaN|\[object [A-Z]\w+\]|Invalid Date/
const SAYINGS = ['ui.status', 'ui.toast', 'ui.notify', 'prompt.submit', 'prompt.fill']
/** Text from outside, which a mod may quote. */
const INPUT_EVENTS = ['prompt.submit', 'command.run', 'tool.run', 'turn.complete', 'ui.input']
const INPUT_CALLS = ['fs.read', 'process.run', 'http.fetch', 'mcp.call', 'model.complete', 'model.fork', 'ui.ask']
/** An error's message, or prose about values, which the mod shows on purpose. */
const PROSE = /(of|is|be|not|or|got|received|reading|to) undefined|undefined (is|reference|symbol|variable)/i

const linesOf = (tree: Element): string[] =>
  elementsOf(tree).map(({ props, children = [] }) =>
    [props?.label, props?.text, ...children].filter(part => typeof part === 'string').join(''),
  )

/** A part that it shares with a `clean` tree is not read again. */
function hasSlip(node: Node, clean: Node | undefined): boolean {
  if (node === clean) return false
  if (typeof node === 'string') return SLIP.test(node)
  const before = typeof clean === 'object' ? clean : undefined
  const { props, children = [] } = node
  if (props !== before?.props && SLIP.test(`${props?.label ?? ''} ${props?.text ?? ''}`)) return true
  return children.some((child, at) => hasSlip(child, before?.children?.[at]))
}

/** `garbled-text`: `undefined`, `NaN` or `[object Object]` is shown in place of a value. */
export function garbledText(findings: Findings): Detector {
  const quotable = new Set<string>()

  function hear(input: unknown): void {
    const text = JSON.stringify(input) ?? ''
    if (SLIP.test(text)) for (const [slip] of text.matchAll(new RegExp(SLIP, 'g'))) quotable.add(slip)
  }

  function read(origin: { mod: string; position: Position | undefined }, place: string, text: unknown): void {
    const [slip] = (typeof text === 'string' && SLIP.exec(text)) || []
    if (!slip || quotable.has(slip)) return
    const line = String(text)
      .split('\n')
      .find(each => each.includes(slip)) as string
    if (PROSE.test(line)) return
    const message = `${place} has ${slip} in place of a value: ${shortened(JSON.stringify(line.trim()))}`
    findings.find('garbled-text', origin, () => message, { doubt: 'reply' })
  }

  return {
    observe(observer) {
      const toolRuns = new Set<number>()
      observer.onEvent('dispatch', INPUT_EVENTS, ({ id, event, e }) => {
        if (Object(e.origin).kind === 'plugin') return
        hear(e)
        if (event === 'tool.run') toolRuns.add(id)
      })
      observer.onEvent('dispatched', ['tool.run'], ({ id, value }) => void (toolRuns.delete(id) && hear(value)))
      observer.onAnswer(INPUT_CALLS, (_, { value }) => hear(value))

      observer.onCall(SAYINGS, call => read(call, `The text of $.${call.method}`, call.e.text))
      observer.onHandled('command.run', handled => {
        const { e, result, beneath } = handled
        if (!result || result.equals(beneath)) return
        read(observer.placeOf(handled), `The answer to /${e.value.command}`, (result.value as Fields).text)
      })
      /** Each mod's latest tree with no slip in it. */
      const clean = new Map<string, Element>()
      observer.onHandled('ui.render', handled => {
        const { mod, e, result, beneath } = handled
        if (!result) return
        const before = clean.get(mod)
        if (!hasSlip(result.value as Element, before)) return void clean.set(mod, result.value as Element)
        if (SLIP.test(beneath?.text ?? '') || SLIP.test(e.text)) return
        for (const line of linesOf(result.value as Element))
          read(observer.placeOf(handled), `Its ${e.value.component}`, line)
      })
    },
  }
}
