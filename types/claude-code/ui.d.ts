// `$.ui`, and the events that a person causes on screen.
declare module 'claude-code' {
  type CoreUi = Pick<EventCalls['ui'], 'focus' | 'scroll'> & {
    /** The elements to draw with: `const { Box, Text } = $.ui.resolve(e)`. */
    resolve: <E extends { surface: RenderSurface; component: string }>(e: E) => Elements[E['surface']]
    /** Draws a component that another plugin offers. */
    render: (args: UiRenderArgs) => Promise<RenderElement>
    /** Raises an event anew. A drawing needs this when it depends on something other than `$.state`. */
    invalidate: (event: InvalidatableEventName, loop?: AgentLoop) => void
    log: (text: string, options?: UiLogOptions) => void
    /** The mod's entry in the status line. `undefined` removes it. */
    status: (text: string | undefined) => void
    toast: (text: string | undefined, options?: ToastOptions) => void
    /** A line under a tool call. */
    notice: (tool_use_id: string, text: string | undefined) => void
    /** A notification from the terminal or the system. */
    notify: (text: string, options?: NotifyOptions) => Promise<UiNotifyResult>
    cancelNotify: (key: string) => Promise<{ isSent: boolean }>
    /** Puts a question to the person, and resolves to the answer. */
    ask: (question: string, options?: readonly string[] | AskOptions) => Promise<string>
    /** Opens a pane. Draw it in a `ui.render` hook on `Pane`, whose `requestId` is this `id`. */
    open: (pane: PaneOpenArgs) => Promise<UiOpenResult>
    close: (pane: PaneCloseArgs) => Promise<void>
    panes: () => Promise<readonly UiPane[]>
    place: (args: UiPlaceArgs) => Promise<UiPlaceResult>
    /** Replaces a `Raster`'s cells or an `Image`'s source without a redraw. */
    blit: (args: UiBlitArgs) => Promise<UiBlitResult>
    copy: (args: UiCopyArgs) => Promise<UiCopyResult>
    selection: () => Promise<UiSelection | undefined>
    view: (view: SiteView) => Promise<UiViewResult>
  }

  type RenderEventName = 'ui.render'
  type InvalidatableEventName =
    | RenderEventName
    | 'ui.offer'
    | `${'command' | 'config' | 'tool'}.describe`
    | `prompt.${'attachment' | 'context' | 'section'}`
    | `tool.${'list' | 'offer'}`
  type UiLogSink = 'transcript' | 'debug'
  type UiLogOptions = { to?: UiLogSink }
  type ToastOptions = {
    timeoutMs?: number
    key?: string
    place?: 'bar'
    position?: 'top' | 'bottom'
    priority?: 'low' | 'medium'
  }
  type AskOptions = { header?: string; options?: readonly string[]; multiSelect?: true }
  type NotifyOptions = { title?: string; key?: string; at?: number; delayMs?: number; untilBack?: boolean }
  type CancelNotifyArgs = { key: string }
  type UiNotifyResult =
    | { isSent: true; channel: 'client' | 'ghostty' | 'iterm2' | 'iterm2_with_bell' | 'kitty' | 'terminal_bell' }
    | { isSent: false; reason: 'disabled' | 'no-channel' | 'no-surface' | 'refused' }
  type UiCopyArgs = { text: string; surface?: RenderSurface }
  type UiCopyResult =
    { isCopied: true } | { isCopied: false; reason: 'no-clipboard' | 'no-surface' | 'refused' | 'unanswered' }
  type UiSelection = { text: string; requestId?: string }
  type UiViewResult = MayDeny

  type PaneOpenArgs = {
    id: string
    title?: string
    rows?: number
    columns?: number
    placement?: 'widget' | 'full'
    backgroundColor?: Color
    focus?: true
    closeOnEscape?: true
    holdToasts?: true
    wait?: true
  }
  type PaneCloseArgs = { id: string; value?: unknown }
  type PaneCloseOrigin = { kind: 'person' | 'plugin' | 'unload' }
  type PaneCloseInput = PaneCloseArgs & { origin: PaneCloseOrigin }
  type UiOpenResult =
    { isPlaced: true; origin?: PaneCloseOrigin; value?: unknown } | { isPlaced: false; reason: string }
  type UiPane = { id: string; title: string; isPlaced: boolean; isShown: boolean; isFocused: boolean }
  type UiPlaceArgs = { id: string }
  type UiPlaceResult = { isPlaced: true; requestId: string } | { isPlaced: false; reason: string; requestId?: string }

  type BlitTarget = UiFocusArgs & { columns?: number; rows?: number }
  type RasterBlitArgs = BlitTarget & { cells: string }
  type ImageBlitArgs = BlitTarget & { source: ImageSource }
  type UiBlitArgs = RasterBlitArgs | ImageBlitArgs
  type UiBlitResult = MayDeny & { fix?: 'tmux-passthrough' }

  /** `element` is the `key` of what was acted on. */
  type ElementPlace = { surface: RenderSurface; component: RenderComponent; requestId: string; element: string }
  type PressedLink = { href: string }
  type UiPressArgument = ElementPlace & { plugin: string; link?: PressedLink }
  type UiPressResult = { element: string }
  type UiSelectArgument = ElementPlace & { plugin: string; value: string }
  type UiSelectResult = { element: string; value: string }
  type UiInputArgument = UiSelectArgument & { kind: 'change' | 'submit' }
  type UiInputResult = { element: string; value: string }
  type UiMessageArgument = ElementPlace & { module: string; data: unknown }
  type UiMessageResult = { props?: unknown }
  type UiFaultPhase = 'load' | 'render' | 'run'
  type UiFaultInput = ElementPlace & { module: string; phase: UiFaultPhase; reason: string }
  type UiFaultResult = EmptyResult

  type UiFocusComponent = 'AbovePrompt' | 'Pane'
  type UiFocusOrigin = { kind: 'person' } | ByPlugin
  type UiFocusArgs = { requestId: string; key: string }
  type UiFocusInput = {
    component: UiFocusComponent
    requestId: string
    origin: UiFocusOrigin
    plugin?: string
    element?: string
  }
  type UiFocusResult = MayDeny
  type UiKeyInput = ClientKeyEvent & {
    component: UiFocusComponent | 'Prompt'
    requestId: string
    plugin?: string
    action?: string
  }
  type UiKeyResult = EmptyResult
  type UiPointerInput = {
    type: 'click'
    x: number
    y: number
    surface: RenderSurface
    component: 'Backdrop'
    requestId: string
    scene: string
  }
  type UiPointerResult = EmptyResult

  type UiScrollComponent = UiFocusComponent
  type UiScrollOrigin = UiFocusOrigin
  type UiScrollTarget = 'start' | 'end' | { key: string } | { requestId: string }
  type UiScrollBlock = 'start' | 'center' | 'end' | 'nearest'
  type UiScrollPointer = { column: number; row: number }
  type UiScrollArgs = { to: UiScrollTarget; in?: string; block?: UiScrollBlock }
  type UiScrollInput = SiteScroll & {
    component: UiScrollComponent
    requestId: string
    by: number
    contentRows: number
    origin: UiScrollOrigin
    pointer?: UiScrollPointer
  }
  type UiScrollResult = MayDeny

  type UiOfferInput = { id: string; kind: 'hint' | 'suggestion' | 'upsell'; place: 'prompt' | 'toast' }
  type UiOfferResult = { isShown: boolean }
  type UiTipCandidate = {
    id: string
    label?: string
    source: 'marketplace' | 'organization' | 'served' | 'shipped'
    priority: number
    sessionsSinceShown: number | null
  }
  type UiTipInput = { candidates: readonly UiTipCandidate[] }
  type UiTipResult = Exclusive<{ id: string | null } | { id: string; text: string; label?: string }>
}
