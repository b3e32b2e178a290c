import { ELEMENTS, type ElementName, type Surface } from '../../../api/elements.ts'
import type { Fields } from '../../../api/methods.ts'
import { expectedOf } from '../../../api/props.ts'
import { DIRECT, type Draft, Fragment, flatten } from './jsx.ts'

export type Constructor = (props?: Fields) => Draft
export type Table = Readonly<Record<ElementName, Constructor>>

type Handler = (...args: unknown[]) => unknown
/** Gives the path, from the plugin's root, of a file that the calling module names. */
type Locate = (path: string) => string

const BUTTON_HOLDS = ['Text', 'Box', 'Image', 'Svg']
const isControl = (type: ElementName): boolean => type === 'Button' || type === 'Input' || type === 'Select'

function misuse(type: ElementName, props: Fields, reason: string): Error {
  return new Error(`<${type}${typeof props.key === 'string' ? ` key="${props.key}"` : ''}> ${reason}`)
}

/** Box and Text pass every prop on, for the tree rules to judge. */
function styledProps(type: 'Box' | 'Text', given: Fields): Fields {
  const props: Fields = {}
  for (const name in given) {
    const isApart = name === 'children' || name === 'hover' || (name === 'key' && type === 'Text')
    if (!isApart && given[name] !== undefined && given[name] !== null) props[name] = given[name]
  }
  return props
}

/** The other elements take the props that they know, and throw for those that they cannot do without. */
function knownProps(type: ElementName, given: Fields): Fields {
  const { props: kinds, required = [] } = ELEMENTS[type]
  const props: Fields = {}
  for (const [name, kind] of Object.entries(kinds)) {
    const value = given[name]
    if (value !== undefined) props[name] = value
    else if (required.includes(name)) throw misuse(type, given, `needs the prop ${name}`)
    else continue
    const isJudgedNow = isControl(type) || (required.includes(name) && kind !== 'count')
    const expected = isJudgedNow && expectedOf(kind, value)
    if (expected) throw misuse(type, given, `${name} must be ${expected}`)
  }
  return props
}

/** The words in a Button's children. Those of a card, whose children stack, are a space apart. */
function wordsOf(children: unknown[], owner: Fields, separator: string): string {
  const words = children.map(child => {
    if (typeof child !== 'object') return String(child)
    const { type, props, children = [] } = child as Draft
    if (!BUTTON_HOLDS.includes(type))
      throw misuse('Button', owner, `cannot hold <${type}>: only text, Box, Image and Svg`)
    return String(props?.alt ?? wordsOf(children, owner, type === 'Text' ? '' : separator))
  })
  return words.filter(Boolean).join(separator)
}

/** A Button's label defaults to its words, and its key to a label that cannot change with its children. */
function withButtonDefaults(given: Fields, children: unknown[]): Fields {
  const isCard = children.some(child => typeof child === 'object' && (child as Draft).type !== 'Text')
  const words = wordsOf(children, given, isCard ? ' ' : '')
  if (given.label === undefined && children.length === 0) throw misuse('Button', given, 'needs a label, or children')
  const isOneString = given.label === undefined && children.length === 1 && typeof children[0] === 'string'
  if (isOneString) children.pop()
  return { ...given, label: given.label ?? words, key: given.key ?? given.label ?? (isOneString ? words : undefined) }
}

/** One function of the event, whichever arguments the element's own handlers take. */
function listenerOf(type: ElementName, given: Fields): ((e: Fields) => unknown) | undefined {
  const name = ELEMENTS[type].handler
  const handler = name && (given[name] as Handler | undefined)
  if (typeof handler !== 'function') return undefined
  if (type === 'Button') return handler
  if (type === 'Markdown') return e => handler(e.link, e)
  return e => (e.kind === 'change' ? (given.onInput as Handler | undefined) : handler)?.(e.value, e)
}

function construct(type: ElementName, written: Fields, children: unknown[], locate: Locate): Draft {
  const row = ELEMENTS[type]
  const given = type === 'Button' ? withButtonDefaults(written, children) : written
  const props = type === 'Box' || type === 'Text' ? styledProps(type, given) : knownProps(type, given)
  if (!row.holds && children.length > 0) throw misuse(type, given, 'takes no children')

  if (type === 'Select') {
    props.options = (props.options as Fields[]).map(({ value, label }) =>
      label === undefined ? { value } : { value, label },
    )
  }
  if (type === 'Client' || type === 'Shader') props.module = locate(props.module as string)
  const listener = listenerOf(type, given)
  const answersLinks = type === 'Markdown' && (listener || props.pressableLinks)
  if (answersLinks && !(listener && props.key))
    throw misuse(type, given, 'needs a key and onLinkPress to answer its links')

  const element: Draft = { type }
  if (Object.keys(props).length > 0) element.props = props
  if (row.hover && given.hover !== undefined && given.hover !== null) element.hover = given.hover
  if (children.length > 0) element.children = children
  if (row.stamp) element[row.stamp] = { plugin: '' }
  if (listener || isControl(type)) element.press = { plugin: '', handle: 0 }
  if (listener) element[type === 'Button' ? 'onPress' : 'onEvent'] = listener
  return Object.freeze(element)
}

/** Every surface has every name. One that it cannot draw is a fragment, so that a shared tree still stands. */
export function buildTable(surface: Surface, locate: Locate, onUndrawable?: (type: ElementName) => void): Table {
  const entries = (Object.keys(ELEMENTS) as ElementName[]).map(type => {
    const drawn: Constructor = props => construct(type, props ?? {}, flatten(props?.children), locate)
    DIRECT.set(drawn, (props, children) => construct(type, props, children, locate))
    const fragment: Constructor = props => {
      const box = Fragment(props)
      if (!box.children?.length) onUndrawable?.(type)
      return box
    }
    return [type, ELEMENTS[type].surfaces.includes(surface) ? drawn : fragment]
  })
  return Object.freeze(Object.fromEntries(entries))
}
