// What a drawing is made of.
declare module 'claude-code' {
  type ElementPropsOf = {
    Box: BoxProps
    Button: ButtonProps
    Client: ClientProps
    Code: CodeProps
    Image: ImageProps
    Input: InputProps
    Link: LinkProps
    Markdown: MarkdownProps
    Progress: ProgressProps
    Raster: RasterProps
    Select: SelectProps
    Shader: ShaderProps
    Svg: SvgProps
    Text: TextProps
  }
  type ElementName = keyof ElementPropsOf
  type ElementChildren = { children?: RenderChildren }
  type ElementConstructor<Props> = (props: Props & ElementChildren) => RenderElement
  type ElementsBut<Missing extends ElementName> = {
    [Name in Exclude<ElementName, Missing>]: ElementConstructor<ElementPropsOf[Name]>
  }

  /** The elements that each surface can draw. Test `e.surface` before using one that some surface lacks. */
  interface Elements {
    terminal: ElementsBut<'Shader' | 'Svg'>
    desktop: ElementsBut<'Raster'>
    mobile: ElementsBut<'Client' | 'Raster'>
    vscode: ElementsBut<'Client' | 'Raster' | 'Shader'>
  }
  type ElementTable<S extends RenderSurface = RenderSurface> = Elements[S]

  type Color = ThemeKey | (string & {})
  type ThemeKey =
    | 'text'
    | 'inverseText'
    | 'inactive'
    | 'subtle'
    | 'success'
    | 'warning'
    | 'error'
    | 'claude'
    | 'suggestion'
    | 'remember'
    | 'merged'
    | 'permission'
    | 'planMode'
    | 'autoAccept'
    | 'ide'
    | `${'prompt' | 'bash'}Border`
    | `diff${'Added' | 'Removed'}${'' | 'Dimmed' | 'Word'}`
  type Space = number | 'xs' | 'sm' | 'md' | 'lg' | 'xl'
  type BoxEdge = 'top' | 'right' | 'bottom' | 'left'
  type BoxSide = '' | 'X' | 'Y' | Capitalize<BoxEdge>
  type FlexPlace = 'flex-start' | 'center' | 'flex-end'

  type BoxLook = { [Edge in BoxEdge]?: number } & {
    backgroundColor?: Color
    borderStyle?: string
    borderColor?: Color
    borderDimColor?: boolean
  }
  type BoxHoverProps = BoxLook & { scope?: string; display?: 'flex' }
  type BoxProps = BoxLook & {
    [Name in `${'margin' | 'padding'}${BoxSide}` | 'gap' | 'rowGap' | 'columnGap']?: Space
  } & { [Name in 'width' | 'height' | 'minWidth' | 'minHeight']?: number | string } & {
    key?: string
    flexDirection?: `${'row' | 'column'}${'' | '-reverse'}`
    flexGrow?: number
    flexShrink?: number
    flexWrap?: 'nowrap' | 'wrap' | 'wrap-reverse'
    alignItems?: FlexPlace | 'stretch'
    alignSelf?: FlexPlace | 'auto'
    justifyContent?: FlexPlace | `space-${'around' | 'between' | 'evenly'}`
    display?: 'flex' | 'none'
    position?: 'relative' | 'absolute'
    anchor?: 'above'
    overflow?: 'visible' | 'hidden'
    overflowX?: 'visible' | 'scroll'
    overflowY?: 'scroll'
    mono?: boolean
    blur?: number
    hover?: BoxHoverProps
  }

  type TextStyle = { color?: Color; backgroundColor?: Color } & {
    [Flag in 'bold' | 'dimColor' | 'inverse' | 'italic' | 'strikethrough' | 'underline']?: boolean
  }
  type TextHoverProps = TextStyle & { scope?: string }
  type TextProps = TextStyle & {
    wrap?: 'wrap' | 'clip' | 'end' | 'middle' | `truncate${'' | '-start' | '-middle' | '-end'}`
    maxLines?: number
    size?: 'caption' | 'footnote' | 'body' | 'heading' | 'title'
    weight?: FontWeight
    mono?: boolean
    tabular?: boolean
    dir?: 'ltr' | 'rtl'
    hover?: TextHoverProps
  }
  type FontWeight = 'regular' | 'medium' | 'semibold' | 'bold'

  type ButtonProps = {
    onPress: (e: UiPressArgument) => unknown
    /** The label, unless given. */
    key?: string
    /** The children's text, unless given. */
    label?: string
    hotkey?: string
    action?: string
    variant?: 'primary' | 'secondary'
    role?: 'dismiss'
    plain?: true
    dimColor?: boolean
    autoFocus?: true
    hover?: TextHoverProps
  }
  type FieldProps = { key: string; label?: string; value?: string; autoFocus?: true }
  type InputProps = FieldProps & {
    onSubmit: (value: string, e: UiInputArgument) => void
    onInput?: (value: string, e: UiInputArgument) => void
    placeholder?: string
    submitLabel?: string
    rows?: number
  }
  type SelectOption = { value: string; label?: string }
  type SelectProps = FieldProps & {
    options: readonly SelectOption[]
    onSelect: (value: string, e: UiSelectArgument) => void
  }
  type LinkProps = { href: string; label?: string }
  type CodeProps = {
    source: string
    language?: string
    path?: string
    format?: 'source' | 'diff'
    startLine?: number
    wrap?: 'wrap' | 'truncate-end'
  }
  type MarkdownLeafProps = { text: string; key?: string; dimColor?: boolean; pressableLinks?: readonly string[] }
  type MarkdownProps = MarkdownLeafProps & { onLinkPress?: (link: PressedLink, e: UiPressArgument) => unknown }
  type ProgressProps = { label: string; value?: number; max?: number; valueText?: string; color?: Color }
  type RasterProps = { key: string; columns: number; rows: number; cells: string }
  type SvgProps = { source: string; alt: string; width?: number; height?: number; isInteractive?: boolean }
  type ShaderProps = { module: string; values?: Readonly<Record<string, number>> }
  type ImageProps = { source: ImageSource; alt: string; columns: number; rows: number; key?: string }
  type RawPixels = { format: 'rgb' | 'rgba'; width: number; height: number; generation?: number }
  type ImageSource =
    | { png: string }
    | { rgba: string; width: number; height: number }
    | { file: string; format: 'png'; generation?: number }
    | (RawPixels & ({ file: string } | { shm: string }))

  /** A tree as it is drawn: plain data, with a handle in place of each callback. */
  type RenderElement =
    | StyledElement<'Box', BoxHoverProps>
    | StyledElement<'Text', TextHoverProps>
    | ({
        type: 'Button'
        props: Omit<ButtonProps, 'onPress' | 'hover'> & { key: string; label: string }
        hover?: TextHoverProps
        children?: RenderNode[]
      } & Pressable)
    | (Leaf<'Input', Omit<InputProps, 'onInput' | 'onSubmit'>> & Pressable)
    | (Leaf<'Select', Omit<SelectProps, 'onSelect'>> & Pressable)
    | (Leaf<'Markdown', MarkdownLeafProps> & (Pressable | { part?: PluginStamp }))
    | (Leaf<'Client', ClientProps> & { client: PluginStamp })
    | (Leaf<'Raster', RasterProps> & { raster: PluginStamp })
    | (Leaf<'Image', ImageProps> & { image: PluginStamp })
    | Leaf<'Code', CodeProps>
    | Leaf<'Progress', ProgressProps>
    | Leaf<'Svg', SvgProps>
    | { type: 'Link'; props: LinkProps; children?: RenderNode[] }
    | { type: 'Shader'; props: ShaderProps; shader?: PluginStamp; children?: RenderNode[] }
    | { type: 'engine'; ref: number }
  type RenderNode = RenderElement | string
  type RenderChildren = RenderNode | number | boolean | null | undefined | readonly RenderChildren[]
  type PluginStamp = { plugin: string }
  type Pressable = { press: { plugin: string; handle: number } }
  type Leaf<Type, Props> = { type: Type; props: Props; children?: undefined }
  type StyledElement<Type extends 'Box' | 'Text', Hover> = {
    type: Type
    props?: Record<string, string | number | boolean>
    children?: RenderNode[]
    hover?: Hover
    part?: PluginStamp
    group?: PluginStamp
  }

  /** `module` is a file of the mod that draws on the surface itself, with its own state and clock and no `$`. */
  type ClientProps = {
    key: string
    module: string
    props?: unknown
    width?: number | string
    height?: number | string
    flexGrow?: number
    autoFocus?: true
  }
  type ClientModule<Props extends JsonValue = JsonValue, State = unknown> = (
    props: Props,
    surface: ClientSurface<State>,
  ) => RenderElement
  type ClientElements = ElementsBut<'Client' | 'Image' | 'Progress' | 'Raster' | 'Shader' | 'Svg'>
  type ClientSurface<State = unknown> = Readonly<{
    elements: ClientElements
    state: State | undefined
    columns: number
    rows: number
    beneath: readonly Beneath[]
    isWindowFocused: boolean
    isMotionReduced: boolean
  }> & {
    setState: (state: State) => void
    /** Raises `ui.message` in the mod. */
    post: (data: JsonValue) => void
    every: (ms: number, callback: () => void) => () => void
    onKey: (listener: (event: ClientKeyEvent) => void) => () => void
    onPointer: (listener: (event: ClientPointerEvent) => void) => () => void
  }
  type Beneath = { kind: 'conversation' | 'interface'; x: number; y: number; columns: number; rows: number }
  type ClientKeyEvent = { key: string; ctrl?: true; meta?: true; shift?: true }
  type ClientPointerType = 'down' | 'up' | 'move' | 'enter' | 'leave'
  type ClientPointerEvent = {
    type: ClientPointerType
    x: number
    y: number
    fine?: { x: number; y: number }
    button?: 'left' | 'middle' | 'right'
    alt?: true
    ctrl?: true
    shift?: true
  }
}
