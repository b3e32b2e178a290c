// What a tree must be for a site to draw it. Trees come from mods, so nothing here takes their types on trust.
import {
  COMPONENTS,
  ELEMENTS,
  type Element,
  type ElementName,
  FIRST_SLOT,
  isElementName,
  type Node,
  type PropKinds,
  type Surface,
  TREE_LIMITS,
} from '../api/elements.ts'
import type { Fields } from '../api/methods.ts'
import { expectedOf } from '../api/props.ts'
import { checkImage, checkRaster } from './pictures.ts'
import { elementsOf, textOf } from './tree.ts'

export interface Place {
  readonly surface: Surface
  readonly component: string
}

/** What lies around a node. */
interface Around {
  readonly depth: number
  readonly isInline?: boolean
  readonly isInButton?: boolean
  /** The nearest Box with a key. */
  readonly keyed?: Element
  /** A prop above that could hide or cut what the engine draws. */
  readonly confinedBy?: string
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: finding them is the point
export const CONTROL = /[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]/
const OFFSETS = ['top', 'left', 'right', 'bottom']
const CONFINING = 'width height minWidth minHeight mono overflow overflowX overflowY display position blur'
  .split(' ')
  .concat(OFFSETS)
const KEYED_ONCE = new Set(['Input', 'Select', 'Markdown', 'Raster', 'Image', 'Client'])
const SVG_CHARACTERS = 131_072
const DIALOG_ROWS = { terminal: 12, remote: 48, columns: 40 }

function checkProps(what: string, props: Readonly<Fields>, kinds: PropKinds): string | undefined {
  for (const name in props) {
    const value = props[name]
    if (!Object.hasOwn(kinds, name)) return `${what} prop "${name}" is not allowed`
    const expected = value !== undefined && expectedOf(kinds[name] ?? 'any', value)
    if (expected) return `${what} prop "${name}" must be ${expected}`
    if (typeof value === 'string' && CONTROL.test(value)) return `${what} prop "${name}" holds a control character`
  }
  return undefined
}

/** Why a value cannot go to or from a Client as it is. */
export function checkJson(value: unknown): string | undefined {
  let fault: string | undefined
  const text = JSON.stringify(value, (_, item: unknown) => {
    if (item === undefined || (typeof item === 'number' && !Number.isFinite(item))) fault ??= `holds ${item}`
    return item
  })
  return fault ?? (text.length > TREE_LIMITS.characters ? `is over ${TREE_LIMITS.characters} characters` : undefined)
}

function checkHover(element: Element, keyed: Element | undefined): string | undefined {
  const { type, hover = {}, props = {} } = element
  const kinds = ELEMENTS[type as ElementName].hover
  if (!kinds || typeof hover !== 'object' || hover === null) return `${type} cannot take that hover`
  const fault = checkProps(`${type} hover`, hover, kinds)
  if (fault) return fault
  if (!hover.scope && !keyed) return `${type} hover needs a Box with a key around it, or a scope`
  if (!hover.scope && keyed?.props?.display === 'none') return `${type} hover is under a keyed Box that is never shown`
  if (hover.display && props.display !== 'none') return 'Box hover display is for a Box with display "none"'
  if (hover.borderStyle && !props.borderStyle) return 'Box hover borderStyle is for a Box that has a border'
  const moved = props.position !== 'absolute' && OFFSETS.find(side => hover[side] !== undefined)
  return moved ? `Box hover prop "${moved}" is for a Box with position "absolute"` : undefined
}

function checkBox({ props = {}, children = [] }: Element, around: Around, place: Place): string | undefined {
  const isAbsolute = (node: Node): boolean => (node as Element).props?.position === 'absolute'
  if (props.anchor && (place.component !== 'BesidePrompt' || props.position !== 'absolute')) {
    return 'Box prop "anchor" is for an absolute Box in a BesidePrompt cell'
  }
  if (props.blur !== undefined && props.position !== 'absolute' && !children.some(isAbsolute)) {
    return 'Box prop "blur" needs position "absolute" on the Box or on a child'
  }
  if (!around.isInButton) return undefined
  const leaves = (name: string): boolean =>
    props[name] !== undefined && !['relative', 'visible'].includes(props[name] as string)
  const name = ['position', 'overflowX', 'overflowY', 'blur', ...OFFSETS].find(leaves)
  return name && `Box prop "${name}" cannot be used inside a Button`
}

function checkOptions(options: { value: string; label?: string }[]): string | undefined {
  const values = new Set<string>()
  for (const { value, label = value } of options) {
    if (CONTROL.test(label)) return 'an option holds a control character'
    if (values.has(value)) return `option "${value}" is listed twice`
    values.add(value)
  }
  return undefined
}

/** The rules of one element alone, once its props are known to be of the right kinds. */
function faultOfKind({ type, props = {} }: Element, place: Place): string | undefined {
  switch (type) {
    case 'Raster':
      return checkRaster(props)
    case 'Image':
      return checkImage(props)
    case 'Select':
      return checkOptions(props.options as [])
    case 'Button':
      return /^\w+:[\w:-]+$/.test(`${props.action ?? 'no:action'}`) ? undefined : 'action is not a keybinding action'
    case 'Progress':
      return (props.label as string).trim() ? undefined : 'label must not be blank'
    case 'Svg':
      return (props.source as string).length > SVG_CHARACTERS
        ? `source is over ${SVG_CHARACTERS} characters`
        : undefined
    case 'Shader':
      return place.component === 'Backdrop' ? undefined : 'is drawn only in a Backdrop'
    case 'Client': {
      const fault = props.props !== undefined && checkJson(props.props)
      return fault ? `props ${fault}` : undefined
    }
    default:
      return undefined
  }
}

function checkElement(element: Element, around: Around, place: Place): string | undefined {
  const { type, props = {}, children = [] } = element
  if (typeof type !== 'string') return 'it holds an object that is not an element'
  if (around.isInline && type !== 'Text' && type !== 'Link') return `${type} cannot be inside a Text or a Link`
  if (type === 'engine') {
    if (Object.keys(element).some(field => field !== 'type' && field !== 'ref'))
      return 'what next(e) answered was changed'
    const isConfined = around.confinedBy && !((element.ref as number) >= FIRST_SLOT)
    return isConfined ? `what next(e) answered cannot be under a Box with prop "${around.confinedBy}"` : undefined
  }
  if (!isElementName(type)) return `"${type}" is not an element: take one from $.ui.resolve(e)`
  const row = ELEMENTS[type]
  const { draws } = COMPONENTS[place.component] ?? {}
  if (!row.surfaces.includes(place.surface)) return `${type} is not an element of the ${place.surface} surface`
  if (draws?.length === 0) return `${type} is not drawn here: rewrite the props, and answer what next(e) does`
  if (draws && !draws.includes(type)) return `${type} is not drawn here, only ${draws.join(', ')}`
  if (typeof props !== 'object' || props === null) return `${type} props must be an object`
  if (!row.holds && children.length > 0) return `${type} takes no children`
  const missing = row.required?.find(name => props[name] === undefined)
  if (missing) return `${type} needs the prop "${missing}"`
  if (!row.handler && element.press) return `${type} cannot be pressed: put it in a Button`
  if (row.handler && type !== 'Markdown' && !element.press)
    return `${type} has no ${row.handler}: make it with <${type}>`

  const fault = checkProps(type, props, row.props)
  if (fault || type === 'Box') return fault ?? checkBox(element, around, place)
  const own = faultOfKind(element, place)
  return own && `${type} ${props.key === undefined ? '' : `"${props.key}" `}${own}`
}

/** A Box has few props, and most have none of these. */
const confiningIn = (props: Readonly<Fields>): string | undefined =>
  Object.keys(props).some(name => CONFINING.includes(name))
    ? CONFINING.find(name => props[name] !== undefined)
    : undefined

function within(element: Element, around: Around): Around {
  const { type, props = {} } = element
  const isBox = type === 'Box'
  return {
    depth: around.depth + 1,
    isInline: type === 'Text' || type === 'Link',
    isInButton: around.isInButton || type === 'Button',
    keyed: isBox && props.key ? element : around.keyed,
    confinedBy: around.confinedBy ?? (isBox ? confiningIn(props) : undefined),
  }
}

function checkNode(node: Node, around: Around, place: Place): string | undefined {
  if (typeof node === 'string') return CONTROL.test(node) ? 'a text holds a control character' : undefined
  if (around.depth > TREE_LIMITS.depth) return `it is deeper than ${TREE_LIMITS.depth}`
  let fault = checkElement(node, around, place)
  if (fault || node.type === 'engine') return fault
  const inner = within(node, around)
  if (node.hover !== undefined) fault = checkHover(node, inner.keyed)
  for (const child of node.children ?? []) fault ??= checkNode(child, inner, place)
  return fault
}

function checkKeys(elements: readonly Element[]): string | undefined {
  const taken = new Set<string>()
  for (const element of elements) {
    if (!KEYED_ONCE.has(element.type)) continue
    const { type, props, press, raster, image, client } = element
    const owner = press ?? raster ?? image ?? client
    if (!owner || props?.key === undefined) continue
    const address = JSON.stringify([owner.plugin, type, props.key])
    if (taken.has(address)) return `${type} "${props.key}" is drawn twice: give each its own key`
    taken.add(address)
  }
  return undefined
}

function rowsOf(node: Node): number {
  if (typeof node === 'object' && node.type === 'Box') {
    return (node.children ?? []).reduce((sum: number, child) => sum + rowsOf(child), 0)
  }
  const lines = textOf(node).split('\n')
  return lines.reduce((sum, line) => sum + 1 + Math.floor(line.length / DIALOG_ROWS.columns), 0)
}

function checkDialog(tree: Element, elements: readonly Element[], { surface }: Place): string | undefined {
  const dialogs = elements.filter(({ type }) => type === 'engine')
  if (dialogs.length !== 1 || dialogs[0] !== elements.at(-1)) return 'it must end in what next(e) answered, once'
  const most = DIALOG_ROWS[surface === 'terminal' ? surface : 'remote']
  return rowsOf(tree) - 1 > most ? `it takes more than ${most} rows above the dialog` : undefined
}

/** Why a sealed tree cannot be drawn there. With `isPart` it is only a piece of the site's tree. */
export function checkTree(tree: Element, place: Place, isPart = false): string | undefined {
  const elements = elementsOf(tree)
  if (elements.length > TREE_LIMITS.nodes) return `it has more than ${TREE_LIMITS.nodes} elements`
  const fault = checkNode(tree, { depth: 1 }, place) ?? checkKeys(elements)
  if (fault) return fault
  const scrollers = elements.filter(({ props }) => props?.overflowY === 'scroll').length
  if (scrollers > (place.component === 'Pane' ? 1 : 0)) return 'Box prop "overflowY" is for one Box of a Pane'
  return COMPONENTS[place.component]?.isDialog && !isPart ? checkDialog(tree, elements, place) : undefined
}
