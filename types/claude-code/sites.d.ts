// The places that a `ui.render` hook can draw, and their props.
declare module 'claude-code' {
  type RenderPropsOf = {
    /** The band above the prompt box. Each plugin draws one row. */
    AbovePrompt: BandProps
    AbovePromptList: BandProps & { rows: readonly AbovePromptRow[] }
    AgentRow: AgentInfo & { rowIds: string[]; isHidden: boolean; body?: string; columns?: number }
    Ask: { tool: string; tool_use_id: string; input: unknown; reason?: string; plugin?: string }
    AskUserQuestion: { tool: string; questions: unknown[]; tool_use_id?: string; metadataSource?: string }
    AssistantMessage: InTranscript & { text: string; isFirstOfReply: boolean; isSummary?: true }
    Backdrop: {
      plugin: string
      scene: string
      glass: { blur: number; opacity: number; tint?: string } | false
      overrideColorScheme?: ColorScheme
    }
    BesidePrompt: { maxColumns: number; floatColumns: number; floatRows: number; isWorking: boolean; view: SiteView }
    BesidePromptList: { plugins: readonly string[] }
    CodeBlock: { source: string; language: string; isClosed: boolean }
    CommandOutput: InTranscript & { command: string; args: string; text: string; isErrored: boolean }
    CommandRow: CommandInfo
    ContextMenu: {
      selection?: UiSelection
      link?: { href: string; text?: string }
      code?: { text: string; isBlock: boolean }
      row?: { component: RenderComponent; requestId: string }
    }
    InfoNotice: InTranscript & { text: string; command: string | null }
    /** A pane opened with `$.ui.open`. */
    Pane: {
      title: string
      bodyColumns: number
      placement: 'dock' | 'inline' | 'widget' | 'full'
      isFocused: boolean
      isPromptCovered?: true
      anchoredEdges?: readonly BoxEdge[]
      scroll: SiteScroll
      view: SiteView
    }
    Placed: InTranscript & { id: string; plugin: string }
    Placeholder: { text: string | null; file: string | null; sessionId: string }
    PromptHint: { hint: string; tail?: string; isDraft: boolean; isWorking: boolean; isShellMode?: true }
    SessionMode: { modes: readonly string[] }
    Spinner: {
      word: string
      suffix: string
      message: string | null
      mode: 'requesting' | 'responding' | 'thinking' | 'tool-input' | 'tool-use'
    }
    StatusLine: { text: string | null; columns: number; maxRows: number; isManaged: boolean; isWorking: boolean }
    ToolGroup: InTranscript & {
      calls: readonly ToolGroupCall[]
      isActive: boolean
      isExpanded: boolean
      isCallsOnly?: boolean
    }
    ToolProgress: { tool_use_id: string; kind: 'background_hint'; hint: string }
    ToolResult: InTranscript & {
      tool: string
      tool_use_id: string
      output: unknown
      isErrored: boolean
      isExpanded?: boolean
    }
    ToolUse: InTranscript & ToolGroupCall & { tool_use_id: string; isExpanded?: boolean }
    TurnDuration: InTranscript & { word: string; durationMs: number; isExpanded?: boolean; waitingFor?: WaitingFor }
    Underlay: { columns: number; rows: number; isWorking: boolean; view: SiteView }
    UnderlayList: { plugins: readonly string[] }
    UserMessage: InTranscript & {
      text: string
      origin: PromptOrigin
      isExpanded: boolean
      from?: UserMessageFrom
      task?: UserMessageTask
    }
    Welcome: { version: string; model: string; plan: string; cwd: string; agent: string | null; isLive: boolean }
  }

  type BandProps = {
    bodyColumns: number
    maxRows: number
    hasSurvey: boolean
    isCollapsed: boolean
    isWorking: boolean
    isFocused?: boolean
    scroll: SiteScroll
    view: SiteView
  }
  type AbovePromptRow = { plugin: string; tree: RenderElement }
  type InTranscript = { onScreen?: OnScreen | null }
  type OnScreen = { first: number; last: number; of: number }
  type SiteScroll = { offset: number; bodyRows: number }
  type SiteView = AgentLoop & { isScrolledBack?: boolean }
  type ToolGroupCall = {
    tool: string
    tool_use_id?: string
    input: unknown
    output?: unknown
    isRunning: boolean
    isErrored: boolean
    isInterrupted: boolean
  }
  type UserMessageFrom = { name: string }
  type UserMessageTask = { id?: string; type?: string; status?: string; toolUseId?: string; durationMs?: number }
  type WaitingAgent = { id: string; agentType: string; tool_use_id?: string }
  type WaitingFor = { agents: readonly WaitingAgent[]; workflows: number }

  type RenderComponent = keyof RenderPropsOf
  type RenderSurface = keyof Elements & string
  type RenderViewport = { columns: number; rows: number; isFullscreen?: boolean }
  type RenderResultOf = Record<RenderComponent, RenderElement>
  type RenderInputOf<C extends RenderComponent, S extends RenderSurface> = {
    surface: S
    component: C
    props: RenderPropsOf[C]
    requestId: string
    plugin?: string
    viewport?: RenderViewport
  }
  type RenderInput<
    C extends RenderComponent = RenderComponent,
    S extends RenderSurface = RenderSurface,
  > = C extends unknown ? (S extends unknown ? RenderInputOf<C, S> : never) : never
  type ResolveInputOf<C extends RenderComponent, S extends RenderSurface> = { surface: S; component: C }
  type ResolveInput<
    C extends RenderComponent = RenderComponent,
    S extends RenderSurface = RenderSurface,
  > = S extends unknown ? ResolveInputOf<C, S> : never

  /** The props of the components that plugins offer, by plugin and name. A name starts with a lowercase letter. */
  interface PluginComponents {}
  type LettersOf<Text> = Text extends `${infer First}${infer Rest}` ? First | LettersOf<Rest> : never
  type PluginComponentName = `${LettersOf<'abcdefghijklmnopqrstuvwxyz'>}${string}`
  type PluginRenderInputOf<
    Plugin extends string = string,
    C extends string = PluginComponentName,
    Props = Record<string, unknown>,
    S extends RenderSurface = RenderSurface,
  > = S extends unknown
    ? { surface: S; plugin: Plugin; component: C; props: Props; requestId: string; viewport?: RenderViewport }
    : never
  type SitesOf<P> = P extends keyof PluginComponents & string
    ? {
        [C in keyof PluginComponents[P] & string]: PluginRenderInputOf<P, C, PluginComponents[P][C]>
      }[keyof PluginComponents[P] & string]
    : never
  type PluginRenderInput = OrElse<SitesOf<keyof PluginComponents>, PluginRenderInputOf>
  type UiRenderArgs<Site extends PluginRenderInput = PluginRenderInput> = Site extends unknown
    ? Pick<Site, 'plugin' | 'component' | 'props'> & { requestId?: string }
    : never
}
