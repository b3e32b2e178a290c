import type { Fields } from './methods.ts'
import type { Support } from './row.ts'

export const SURFACES = ['terminal', 'desktop', 'vscode', 'mobile'] as const
export type Surface = (typeof SURFACES)[number]

/** `missing` is accepted in a tree, and tickover does nothing with it. */
export type DrawingSupport = Support | 'missing'

export interface Stamp {
  readonly plugin: string
}

/** Names a handler that stays in its mod's realm. */
export interface Press extends Stamp {
  readonly handle: number
}

/** A drawn element: plain data, with its empty parts left out. */
export interface Element {
  /** `engine` stands for whatever the engine itself would draw there. */
  readonly type: ElementName | 'engine'
  readonly props?: Readonly<Fields>
  readonly children?: readonly Node[]
  readonly hover?: Readonly<Fields>
  readonly press?: Press
  /** On the root of what one plugin answered. */
  readonly part?: Stamp
  readonly group?: Stamp
  readonly client?: Stamp
  readonly raster?: Stamp
  readonly image?: Stamp
  readonly shader?: Stamp
  readonly ref?: number
}

export type Node = Element | string

/** What a prop may hold: a kind that `props.ts` defines, or one of a list of values. */
export type PropKind =
  | 'any'
  | 'boolean'
  | 'color'
  | 'count'
  | 'hotkey'
  | 'name'
  | 'number'
  | 'offset'
  | 'options'
  | 'size'
  | 'space'
  | 'text'
  | 'texts'
  | readonly unknown[]

export type PropKinds = Readonly<Record<string, PropKind>>

export interface ElementRow {
  /** `live` is painted in the terminal. `test-only` is built and checked, and only a test can read it. */
  readonly support: DrawingSupport
  readonly surfaces: readonly Surface[]
  readonly props: PropKinds
  readonly required?: readonly string[]
  /** Without it the element is a leaf. */
  readonly holds?: 'blocks' | 'inline'
  /** What its `hover` prop may restyle. */
  readonly hover?: PropKinds
  /** The prop whose function a press, a submit or a pick runs. */
  readonly handler?: string
  /** The field that names the plugin that drew it. */
  readonly stamp?: 'client' | 'raster' | 'image' | 'shader'
}

const all = (names: string, kind: PropKind): PropKinds => Object.fromEntries(names.split(' ').map(name => [name, kind]))
const sides = (name: string): string => ['', 'X', 'Y', 'Top', 'Bottom', 'Left', 'Right'].map(to => name + to).join(' ')

const FLAG = [true]
const ALIGNMENTS = ['flex-start', 'center', 'flex-end']
const REMOTE: readonly Surface[] = ['desktop', 'vscode', 'mobile']

const TEXT_STYLE: PropKinds = {
  ...all('color backgroundColor', 'color'),
  ...all('dimColor bold italic underline strikethrough inverse', 'boolean'),
}
const TEXT_HOVER: PropKinds = { scope: 'name', ...TEXT_STYLE }
const BOX_STYLE: PropKinds = {
  ...all('top left right bottom', 'offset'),
  ...all('borderColor backgroundColor', 'color'),
  borderStyle: 'any',
  borderDimColor: 'boolean',
}

const elements = {
  Box: {
    support: 'live',
    surfaces: SURFACES,
    holds: 'blocks',
    hover: { scope: 'name', display: ['flex'], ...BOX_STYLE },
    props: {
      key: 'any',
      ...BOX_STYLE,
      ...all('flexGrow flexShrink blur', 'offset'),
      ...all(`gap columnGap rowGap ${sides('margin')} ${sides('padding')}`, 'space'),
      ...all('width height minWidth minHeight', 'size'),
      position: ['relative', 'absolute'],
      anchor: ['above'],
      flexDirection: ['row', 'column', 'row-reverse', 'column-reverse'],
      flexWrap: ['nowrap', 'wrap', 'wrap-reverse'],
      alignItems: [...ALIGNMENTS, 'stretch'],
      alignSelf: [...ALIGNMENTS, 'auto'],
      justifyContent: [...ALIGNMENTS, 'space-between', 'space-around', 'space-evenly'],
      overflow: ['visible', 'hidden'],
      overflowX: ['visible', 'scroll'],
      overflowY: ['scroll'],
      display: ['flex', 'none'],
      mono: 'boolean',
    },
  },
  Text: {
    support: 'live',
    surfaces: SURFACES,
    holds: 'inline',
    hover: TEXT_HOVER,
    props: {
      ...TEXT_STYLE,
      ...all('mono tabular', 'boolean'),
      size: ['caption', 'footnote', 'body', 'heading', 'title'],
      weight: ['regular', 'medium', 'semibold', 'bold'],
      dir: ['ltr', 'rtl'],
      wrap: ['wrap', 'end', 'middle', 'truncate', 'truncate-start', 'truncate-middle', 'truncate-end', 'clip'],
      maxLines: 'count',
    },
  },
  Button: {
    support: 'live',
    surfaces: SURFACES,
    holds: 'blocks',
    hover: TEXT_HOVER,
    handler: 'onPress',
    required: ['label', 'key'],
    props: {
      key: 'name',
      label: 'text',
      hotkey: 'hotkey',
      action: 'name',
      plain: FLAG,
      dimColor: 'boolean',
      variant: ['primary', 'secondary'],
      role: ['dismiss'],
      autoFocus: FLAG,
    },
  },
  Input: {
    support: 'live',
    surfaces: SURFACES,
    handler: 'onSubmit',
    required: ['key'],
    props: { key: 'name', ...all('label placeholder value submitLabel', 'text'), rows: 'count', autoFocus: FLAG },
  },
  Select: {
    support: 'live',
    surfaces: SURFACES,
    handler: 'onSelect',
    required: ['key', 'options'],
    props: { key: 'name', options: 'options', label: 'text', value: 'text', autoFocus: FLAG },
  },
  Link: {
    support: 'live',
    surfaces: SURFACES,
    holds: 'inline',
    required: ['href'],
    props: { href: 'text', label: 'text' },
  },
  Code: {
    support: 'live',
    surfaces: SURFACES,
    required: ['source'],
    props: {
      ...all('source language path', 'text'),
      startLine: 'count',
      format: ['source', 'diff'],
      wrap: ['wrap', 'truncate-end'],
    },
  },
  Markdown: {
    support: 'live',
    surfaces: SURFACES,
    handler: 'onLinkPress',
    required: ['text'],
    props: { text: 'text', key: 'name', dimColor: 'boolean', pressableLinks: 'texts' },
  },
  Progress: {
    support: 'live',
    surfaces: SURFACES,
    required: ['label'],
    props: { label: 'text', value: 'number', max: 'number', valueText: 'text', color: 'color' },
  },
  Raster: {
    support: 'live',
    surfaces: ['terminal'],
    stamp: 'raster',
    required: ['key', 'columns', 'rows', 'cells'],
    props: { key: 'name', columns: 'count', rows: 'count', cells: 'text' },
  },
  Image: {
    support: 'live',
    surfaces: SURFACES,
    stamp: 'image',
    required: ['source', 'columns', 'rows', 'alt'],
    props: { key: 'name', source: 'any', columns: 'count', rows: 'count', alt: 'text' },
  },
  Client: {
    support: 'live',
    surfaces: ['terminal', 'desktop'],
    stamp: 'client',
    required: ['key', 'module'],
    props: {
      ...all('key module', 'name'),
      props: 'any',
      ...all('width height', 'size'),
      flexGrow: 'offset',
      autoFocus: FLAG,
    },
  },
  Svg: {
    support: 'test-only',
    surfaces: REMOTE,
    required: ['source', 'alt'],
    props: { source: 'text', alt: 'text', width: 'offset', height: 'offset', isInteractive: 'boolean' },
  },
  Shader: {
    support: 'missing',
    surfaces: ['desktop', 'mobile'],
    holds: 'blocks',
    stamp: 'shader',
    required: ['module'],
    props: { module: 'name', values: 'any' },
  },
} satisfies Record<string, ElementRow>

export type ElementName = keyof typeof elements

/** Every element. The constructors, the tree rules and the compatibility page all come from here. */
export const ELEMENTS: Readonly<Record<ElementName, ElementRow>> = elements

export const isElementName = (name: unknown): name is ElementName => Object.hasOwn(ELEMENTS, name as string)

/** Only the terminal is ever painted. A test can draw on any surface. */
export const SURFACE_SUPPORT: Readonly<Record<Surface, DrawingSupport>> = {
  terminal: 'live',
  desktop: 'test-only',
  vscode: 'test-only',
  mobile: 'test-only',
}

export interface ComponentRow {
  /** `live` is drawn by the terminal. `test-only` is drawn when a test mounts it. */
  readonly support: DrawingSupport
  /** Why it is test-only. */
  readonly reason?: string
  /** Each plugin is asked for an answer of its own. */
  readonly isPerPlugin?: true
  /** The component whose hooks then hide, order or wrap those answers. */
  readonly list?: string
  /** Only a hook whose matcher names the component hears it. */
  readonly isHeardByName?: true
  /** The only elements that it draws, where it does not draw them all. */
  readonly draws?: readonly ElementName[]
  /** A tree goes above the engine's own dialog, and must end in it. */
  readonly isDialog?: true
}

const LIVE: ComponentRow = { support: 'live' }
const NOT_IN_A_TERMINAL: ComponentRow = { support: 'test-only', reason: 'Claude Code raises it in its apps alone' }
const BY_NAME: ComponentRow = { ...LIVE, isHeardByName: true }

/** The engine's render sites. A component whose name starts in lower case is one that a mod offers. */
export const COMPONENTS: Readonly<Record<string, ComponentRow>> = {
  AbovePrompt: { support: 'live', isPerPlugin: true, list: 'AbovePromptList' },
  AbovePromptList: { support: 'live', isHeardByName: true },
  AgentRow: LIVE,
  Ask: { ...BY_NAME, isDialog: true, draws: ['Box', 'Text', 'Link', 'Code', 'Markdown'] },
  AskUserQuestion: { ...LIVE, isDialog: true },
  AssistantMessage: LIVE,
  Backdrop: { ...NOT_IN_A_TERMINAL, draws: ['Box', 'Text', 'Svg', 'Shader'] },
  BesidePrompt: {
    ...LIVE,
    isPerPlugin: true,
    list: 'BesidePromptList',
    draws: ['Box', 'Text', 'Client', 'Image'],
  },
  BesidePromptList: BY_NAME,
  CodeBlock: LIVE,
  CommandOutput: LIVE,
  CommandRow: { ...BY_NAME, draws: ['Box', 'Text'] },
  ContextMenu: { ...NOT_IN_A_TERMINAL, isPerPlugin: true },
  InfoNotice: LIVE,
  Pane: LIVE,
  Placed: LIVE,
  Placeholder: { ...BY_NAME, draws: [] },
  PromptHint: LIVE,
  SessionMode: LIVE,
  Spinner: LIVE,
  StatusLine: { ...LIVE, draws: ['Box', 'Text', 'Link'] },
  ToolGroup: LIVE,
  ToolProgress: {
    support: 'test-only',
    reason: 'Its one row offers a key that sends a running call to the background, and tickover has no such key',
  },
  ToolResult: LIVE,
  ToolUse: LIVE,
  TurnDuration: LIVE,
  Underlay: { ...LIVE, isPerPlugin: true, list: 'UnderlayList', draws: ['Box', 'Text', 'Raster', 'Client'] },
  UnderlayList: BY_NAME,
  UserMessage: LIVE,
  Welcome: LIVE,
}

/** A component that a mod offers to others. */
export const isOffered = (component: unknown): boolean => /^[a-z][A-Za-z\d]{0,63}$/.test(String(component))

/** An engine node from this `ref` up holds the place of an element that was passed to an offered component. */
export const FIRST_SLOT = 2 ** 41

export const TREE_LIMITS = { depth: 32, nodes: 20_000, characters: 100_000, cells: 10_000 } as const
