// tickover's own look of each component, as a tree. It is what `next(e)` stands for.
import path from 'node:path'
import { stripVTControlCharacters } from 'node:util'
import type { RenderPropsOf } from 'claude-code'
import type { Element, Node } from '../api/elements.ts'
import type { Fields } from '../api/methods.ts'
import { printable } from '../base/text.ts'
import { formatDuration, plural } from '../base/units.ts'
import { isInside } from '../plugin/files.ts'
import { splitFences } from './fences.ts'

/** What a look shows and no prop carries. */
export interface Details {
  readonly cwd?: string
  readonly elapsedMs?: number
  /** A tool's result as the model read it. */
  readonly resultText?: string
  readonly mods?: readonly string[]
  readonly toolUses?: number
  /** A subagent's latest tool call. */
  readonly doing?: { readonly tool: string; readonly input: unknown }
  /** The trees of the components inside this one, in order. */
  readonly parts?: readonly Element[]
}

type Looks = { readonly [C in keyof RenderPropsOf]?: (props: RenderPropsOf[C], details: Details) => Element }

export const SPINNER_MS = 100
const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏'
const RESULT_LINES = 3
const LINE_CHARACTERS = 500
/** The argument that says most about a call, in order of preference. */
const SUBJECTS = ['command', 'pattern', 'file_path', 'path', 'url', 'description']
const DIM = { dimColor: true }
const CUT = { wrap: 'truncate-end' }

export const NOTHING: Element = { type: 'Box', props: {}, children: [] }

function text(props: Fields, ...children: Node[]): Element {
  return {
    type: 'Text',
    props,
    children: children.map(child => (typeof child === 'string' ? printable(child) : child)),
  }
}

const flat = (words: string): string => words.slice(0, LINE_CHARACTERS).replace(/\s*[\r\n]\s*/g, ' ')
const dimLine = (words: string): Element => (words ? text({ ...DIM, ...CUT }, flat(words)) : NOTHING)
const column = (children: readonly Element[]): Element => ({
  type: 'Box',
  props: { flexDirection: 'column' },
  children,
})
const markdown = (source: string): Element => ({ type: 'Markdown', props: { text: printable(source) } })

export const spinnerMark = (ms: number): string => SPINNER.charAt((ms / SPINNER_MS) % SPINNER.length)
export const wholeSeconds = (ms: number): string => formatDuration(Math.max(1_000, ms - (ms % 1_000)))

/** A mark, and a body whose lines all start to the right of it. */
function marked(mark: string, style: Fields, body: readonly Element[], gap = 0): Element {
  const gutter: Element = { type: 'Box', props: { flexShrink: 0, width: mark.length }, children: [text(style, mark)] }
  const rest: Element = { type: 'Box', props: { flexDirection: 'column', flexGrow: 1, gap }, children: body }
  return { type: 'Box', props: {}, children: [gutter, rest] }
}

/** From the working folder, for a file inside it. */
export function shorten(file: string, cwd: string): string {
  const whole = path.resolve(cwd, file)
  return (isInside(cwd, whole) && path.relative(cwd, whole)) || file
}

export const noteLook = (words: string): Element => marked('· ', DIM, [text(DIM, words)])

export const outputLook = (words: string, isError: boolean): Element =>
  words ? marked('  └ ', DIM, [text(isError ? { color: 'error' } : {}, words)]) : NOTHING

function callLook(mark: Element, tool: string, input: unknown, cwd: string | undefined): Element {
  const fields: Fields = Object(input)
  const name = SUBJECTS.find(key => typeof fields[key] === 'string')
  const given = name ? String(fields[name]) : JSON.stringify(fields).slice(1, -1)
  const subject = cwd && name?.endsWith('path') ? shorten(given, cwd) : given
  return text(CUT, mark, ' ', text({ bold: true }, flat(tool)), `(${flat(subject)})`)
}

function textOfOutput(output: unknown): string {
  if (typeof output === 'string') return output
  const { stdout, stderr, file, content, filenames } = Object(output)
  const texts = [stdout, stderr, file?.content, content, filenames].flat().filter(part => typeof part === 'string')
  return texts.length > 0 ? texts.filter(Boolean).join('\n') : (JSON.stringify(output) ?? '')
}

function resultLook(output: unknown, isError: boolean, { resultText = textOfOutput(output) }: Details): Element {
  const lines = resultText.trimEnd().split('\n')
  const shown = lines.slice(0, RESULT_LINES).map(line => flat(line.trimEnd()) || ' ')
  if (lines.length > RESULT_LINES) shown.push(`… ${lines.length - RESULT_LINES} more`)
  const style = isError ? { color: 'error' } : DIM
  const body = shown.map(line => text({ ...style, ...CUT }, line))
  return marked('  └ ', style, body)
}

function stateMark({ isRunning, isErrored }: { isRunning: boolean; isErrored: boolean }): Element {
  return isRunning ? text(DIM, '○') : isErrored ? text({ color: 'error' }, '✗') : text({ color: 'success' }, '✓')
}

const LOOKS: Looks = {
  AgentRow({ type, label, status, body, isHidden }, { toolUses = 0, doing, cwd }) {
    if (isHidden || body === '') return NOTHING
    if (body !== undefined) return marked('  ◇ ', DIM, [text(CUT, stripVTControlCharacters(body))])
    const head = dimLine(`${type}: ${label} · ${status} · ${plural(toolUses, 'tool call')}`)
    return marked('  ◇ ', DIM, doing ? [head, callLook(text(DIM, '○'), doing.tool, doing.input, cwd)] : [head])
  },

  AssistantMessage({ text: source, isFirstOfReply }, { parts = [] }) {
    const mark = isFirstOfReply ? '● ' : '  '
    if (parts.length === 0) return marked(mark, {}, [markdown(source)])
    const blocks = [...parts]
    const body = splitFences(source).map(piece => (piece.fence && blocks.shift()) || markdown(piece.text))
    return marked(mark, {}, body, 1)
  },

  CodeBlock: ({ source, language }) => ({ type: 'Code', props: { source: printable(source), language } }),
  CommandOutput: ({ text: words, isErrored }) => outputLook(words, isErrored),
  CommandRow: ({ name }) => text({}, `/${name}`),
  InfoNotice: ({ text: words, command }) => (words ? text(DIM, command ? `${words} ${command}` : words) : NOTHING),
  Placeholder: ({ text: words }) => dimLine(words ?? ''),
  PromptHint: ({ hint, tail }) => dimLine([hint, tail].filter(Boolean).join(' ')),
  SessionMode: ({ modes }) => dimLine(modes.join(' & ')),

  Spinner({ word, message, suffix }, { elapsedMs = 0 }) {
    const doing = message ?? word
    const mark = text({ color: 'claude' }, spinnerMark(elapsedMs))
    const label = flat(suffix === '…' && doing.endsWith('…') ? doing : doing + suffix)
    return text(CUT, mark, ' ', text(DIM, `${label} · ${wholeSeconds(elapsedMs)} · esc interrupts`))
  },

  StatusLine({ text: words }) {
    const lines = words ? stripVTControlCharacters(words).split('\n') : []
    return column(lines.map(dimLine))
  },

  ToolGroup({ calls, isExpanded }, { parts = [] }) {
    if (isExpanded) return column(parts)
    const state = { isRunning: calls.some(call => call.isRunning), isErrored: calls.some(call => call.isErrored) }
    const tools = calls.map(({ tool }) => tool)
    const counts = [...new Set(tools)].map(tool => `${tool} ×${tools.filter(each => each === tool).length}`)
    return text(CUT, stateMark(state), ' ', text({ bold: true }, flat(counts.join(', '))))
  },

  ToolProgress: ({ hint }) => dimLine(hint),
  ToolResult: ({ output, isErrored }, details) => resultLook(output, isErrored, details),

  /** Only a row of an unfolded group has its result in it. */
  ToolUse(props, details) {
    const call = callLook(stateMark(props), props.tool, props.input, details.cwd)
    const hasResult = props.isExpanded && !props.isRunning
    return hasResult ? column([call, resultLook(props.output, props.isErrored, details)]) : call
  },

  TurnDuration: ({ word, durationMs }) => dimLine(`✻ ${word} for ${wholeSeconds(durationMs)}`),

  UserMessage({ text: words, origin }) {
    if (origin.kind === 'task-notification') return noteLook(words)
    const sender = origin.kind === 'plugin' ? [text({ color: 'merged' }, `sent by ${flat(origin.name)}`)] : []
    return marked('❯ ', DIM, [...sender, text({ bold: true }, words)])
  },

  Welcome: ({ version }, { mods = [] }) =>
    text({}, text({ bold: true, color: 'claude' }, 'tickover'), ' ', text(DIM, version), `  ${mods.join(', ')}`),
}

/** A component with no look of its own, such as `Placed`, is empty until a mod draws it. */
export function lookOf(component: string, props: Fields, details: Details): Element {
  return LOOKS[component as keyof Looks]?.(props as never, details) ?? NOTHING
}
