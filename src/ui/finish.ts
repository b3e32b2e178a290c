// What a surface is handed: a tree that kept the rules, with what it cannot draw put in a lesser form.
import { type Element, type Node, type Surface, TREE_LIMITS } from '../api/elements.ts'
import type { Fields } from '../api/methods.ts'
import { figureOf, percentOf } from './tree.ts'

const BORDER_STYLES = 'single double round bold singleDouble doubleSingle classic arrow dashed quote'.split(' ')
const HUNK_HEADER = /^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@/
const REMOTE_ADDRESS = /^(https:\/\/|http:\/\/localhost([:/]|$))/i

function without(element: Element, ...names: string[]): Element {
  const kept = Object.entries(element.props ?? {}).filter(([name]) => !names.includes(name))
  return { ...element, props: Object.fromEntries(kept) }
}

function finishBox(box: Element): Element {
  const { borderStyle, key } = box.props ?? {}
  const drawn = key === '' || typeof key === 'object' ? without(box, 'key') : box
  return borderStyle === undefined || BORDER_STYLES.includes(borderStyle as string)
    ? drawn
    : without(drawn, 'borderStyle')
}

/** Whether there is a hunk, and each has all the lines that its header counts. */
function isDiff(source: string): boolean {
  let owed = 0
  let hasHunk = false
  for (const line of source.split('\n')) {
    const [header, removed = 1, added = 1] = HUNK_HEADER.exec(line) ?? []
    if (header) {
      if (owed > 0) return false
      owed = Number(removed) + Number(added)
      hasHunk = true
    } else if (!line.startsWith('\\')) owed -= /^[+-]/.test(line) ? 1 : 2
  }
  return hasHunk && owed <= 0
}

function finishLink(link: Element, surface: Surface): Element {
  const { href, label } = link.props as { href: string; label?: string }
  const opens = surface === 'terminal' ? href.trim() !== '' : REMOTE_ADDRESS.test(href)
  return opens ? link : { type: 'Text', children: link.children ?? [label ?? href] }
}

function finishProgress(given: Element, surface: Surface): Element {
  const { value = Number.NaN, max = 1, ...props } = given.props as { value?: number; max?: number } & Fields
  const isKnown = Number.isFinite(value) && Number.isFinite(max) && max > 0
  const fraction = Math.min(1, Math.max(0, value / max))
  const progress: Element = { type: 'Progress', props: isKnown ? { ...props, value: fraction } : props }
  // A phone has a bar of its own, and the terminal a spinner.
  if (surface === 'mobile' || (surface === 'terminal' && !isKnown)) return progress

  const figure: Element = { type: 'Text', props: { dimColor: true }, children: [figureOf(progress)] }
  const words: Element = { type: 'Text', children: [props.label as string, ' ', figure] }
  if (!isKnown) return words
  const [height, track] = surface === 'terminal' ? [1, 'userMessageBackground'] : [0.3, 'promptBorder']
  const fill: Element = {
    type: 'Box',
    props: { width: `${percentOf(fraction)}%`, height, backgroundColor: props.color ?? 'suggestion' },
  }
  const bar: Element = { type: 'Box', props: { width: '100%', height, backgroundColor: track }, children: [fill] }
  return { type: 'Box', props: { flexDirection: 'column', width: '100%' }, children: [words, bar] }
}

export function finishTree(tree: Element, surface: Surface): Element {
  let room: number = TREE_LIMITS.characters

  /** A tree shows only so much text. The text that runs over says how much it lost, and later ones are empty. */
  function shorten(text: string): string {
    const before = room
    room -= text.length
    if (room >= 0) return text
    return before < 0 ? '' : `${text.slice(0, before)}\n… ${-room} more characters, not drawn`
  }

  function shortenProp(element: Element, name: string): Element {
    const text = element.props?.[name] as string
    const shown = shorten(text)
    return shown === text ? element : { ...element, props: { ...element.props, [name]: shown } }
  }

  function finish(node: Node): Node {
    if (typeof node === 'string') return shorten(node.toWellFormed())
    const children = node.children?.map(finish)
    const element = children?.some((child, at) => child !== node.children?.[at]) ? { ...node, children } : node
    switch (element.type) {
      case 'Box':
        return finishBox(element)
      case 'Link':
        return finishLink(element, surface)
      case 'Progress':
        return finishProgress(element, surface)
      case 'Markdown':
        return shortenProp(element, 'text')
      case 'Code': {
        const code = shortenProp(element, 'source')
        const isBrokenDiff = code.props?.format === 'diff' && !isDiff(code.props.source as string)
        return isBrokenDiff ? without(code, 'format', 'startLine') : code
      }
      default:
        return element
    }
  }

  return finish(tree) as Element
}
