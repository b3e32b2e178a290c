// The session, its life and its messages.
declare module 'claude-code' {
  type CoreSession = Pick<EventCalls['session'], 'compact' | 'load' | 'send'> & {
    /** Changes at `/clear`. */
    id: () => Promise<string>
    cwd: () => Promise<string>
    root: () => Promise<string>
    repo: () => Promise<SessionRepo | null>
    model: () => Promise<string>
    turns: () => Promise<number>
    messages: SessionMessagesCall
    /** Adds a message to the conversation without starting a turn. */
    append: (args: SessionAppendArgs) => Promise<SessionAppendResult>
    usage: (args?: SessionUsageArgs) => Promise<SessionUsage>
    /** `null` when headless. */
    surface: () => Promise<RenderSurface | null>
    surfaces: () => Promise<readonly RenderSurface[]>
    version: () => Promise<SessionVersion>
    info: () => Promise<SessionInfo>
    machine: () => Promise<SessionMachine>
    identity: () => Promise<SessionIdentity>
    authorize: () => Promise<SessionAuthorization>
    redact: (text: string) => Promise<string>
    waitUntil: (work: PromiseLike<unknown>, options?: { label?: string }) => void
  }
  type SessionRepo = { root: string; name: string | null; remote: string | null; internal: boolean }
  type SessionVersion = { version: string; base?: string; builtAt?: string }
  type SessionMachine = {
    sysname: string
    release: string
    machine: string
    runtimes: string[]
    packageManagers: string[]
  }
  type SessionAuthorization = { kind: 'api-key' | 'bearer'; handle: string } | null
  type SessionIdentity = Exclusive<
    | {
        kind: string
        isVerified: boolean
        email?: string
        contextEmail?: string
        accountId?: string
        accountCreatedAt?: string
        organizationId?: string
        organizationType?: string
      }
    | { deny: string }
  >
  type SessionInfo = {
    transcriptPath: string
    configRoot?: string
    draftsDir?: string
    scratchpadDir?: string
    promptId?: string
    agentType?: string
    state?: SessionState
    platform?: 'linux' | 'macos' | 'windows' | 'wsl' | 'unknown'
    isHosted?: boolean
    isScreenReader?: boolean
    isWorkspaceRemote?: boolean
    dataRules?: readonly string[]
  }

  /** Raised at start-up and after each reload of the mod, but not after `/clear`. */
  type SessionStartInput = { cwd: string; surface: RenderSurface | null; isInteractive: boolean }
  type SessionStartResult = { cwd: string }
  type SessionEndReason = ExitReason | 'unload'
  type SessionResume = { id: string }
  /** Raised at exit and at `/clear`, but not at a reload. */
  type SessionEndInput = { sessionId: string; reason: SessionEndReason; resume: SessionResume }
  type SessionEndResult = { sessionId: string }
  type SessionState = {
    status: 'idle' | 'busy' | 'waiting'
    waitingFor?:
      | 'dialog open'
      | 'goal proposal'
      | 'input needed'
      | 'permission prompt'
      | 'sandbox request'
      | 'worker request'
  }
  type SessionStateResult = Pick<SessionState, 'status'>
  type SessionStopResult = { isTurnRunning: boolean }
  type SessionStopInput = SessionStopResult & { source?: 'user' | 'session' | 'system'; via?: 'terminal' | 'client' }
  type SessionAttachResult = { clientId: string }
  type SessionAttachInput = { clientId: string; surface: RenderSurface; viewport?: RenderViewport }
  type SessionDetachReason = 'detach' | 'end'
  type SessionDetachResult = { clientId: string }
  type SessionDetachInput = { clientId: string; surface: RenderSurface; reason: SessionDetachReason }

  type SessionMessage = {
    role: 'user' | 'assistant'
    text: string
    toolUses: ToolUseSummary[]
    toolResults?: ToolResultSummary[]
    uuid?: string
    handle?: string
    name?: string
    data?: unknown
  }
  type ToolSummary = { tool_use_id: string; result?: unknown; meta?: Record<string, unknown> }
  type ToolUseSummary = ToolSummary &
    AgentLoop & { tool: string; input: Record<string, unknown>; text?: string; isError?: true; durationMs?: number }
  type ToolResultSummary = ToolSummary & { text: string; isError: boolean }

  type SessionMessagesArgs = AgentLoop & { id?: string; as?: 'api'; last?: number; after?: string; name?: string }
  type SessionMessagesAgentArgs = SessionMessagesArgs & { as?: undefined }
  type SessionMessagesApiArgs = AgentLoop & { as: 'api'; last?: number; after?: undefined }
  type SessionMessagesMainApiArgs = SessionMessagesApiArgs & { agentId?: undefined }
  type SessionMessagesDeny = { deny: string }
  type SessionMessagesResult = SessionMessage[] | SessionMessagesDeny
  type SessionMessagesApiResult = ApiMessage[] | SessionMessagesDeny
  type SessionMessagesValue = SessionMessagesResult | SessionMessagesApiResult
  type SessionMessagesCall = {
    (): Promise<SessionMessage[]>
    (args: SessionMessagesMainApiArgs): Promise<ApiMessage[]>
    (args: SessionMessagesApiArgs): Promise<SessionMessagesApiResult>
    (args: SessionMessagesAgentArgs): Promise<SessionMessagesResult>
    (args: SessionMessagesArgs): Promise<SessionMessagesValue>
  }

  type SessionAppendArgs = AgentLoop & {
    message: { type: 'user' | 'system'; content: ApiContentBlock[]; name?: `${string}.${string}`; data?: JsonValue }
  }
  type SessionAppendMessage = {
    type: 'user' | 'assistant' | 'system' | 'attachment'
    content: ApiContentBlock[]
    role?: 'user' | 'assistant'
    name?: string
    data?: unknown
    isMeta?: true
  }
  type SessionAppendDoor =
    | 'attachment'
    | 'command'
    | 'compaction'
    | 'delivery'
    | 'hook-context'
    | 'note'
    | 'notice'
    | 'prompt'
    | 'queue'
    | 'response'
    | 'tool-message'
    | 'tool-result'
  type SessionAppendOrigin =
    PromptOrigin | PromptAttachmentOrigin | { kind: 'model'; model: string } | { kind: 'tool'; tool: string }
  type SessionAppendInput = AgentLoop & {
    message: SessionAppendMessage
    uuid: string
    door: SessionAppendDoor
    origin: SessionAppendOrigin
  }
  type SessionAppendResult = Exclusive<{ message: SessionAppendMessage; uuid: string } | { deny: string }>

  type SessionCompactTrigger = 'auto' | 'manual' | 'plugin' | 'precompute'
  type SessionCompactArgs = { instructions?: string }
  type SessionCompactInput = SessionCompactArgs &
    AgentLoop & { trigger: SessionCompactTrigger; messages: readonly SessionMessage[] }
  type SessionCompacted = {
    messages: readonly SessionMessage[]
    tokensBefore?: number
    tokensAfter?: number
    usage?: ModelUsage
    skip?: undefined
  }
  type SessionCompactSkipped = { skip: string; messages?: undefined }
  type SessionCompactResult = SessionCompacted | SessionCompactSkipped
  type SessionLoadInput = { id?: string; messages?: readonly SessionMessage[] }
  type SessionLoadResult = Exclusive<{ id: string } | { skip: string }>

  type SessionSendAddress = string | { agentId: string } | { sessionId: string }
  type SessionSendArgs = { to: SessionSendAddress; text: string }
  type SessionSendOrigin = { kind: 'model' } | ByPlugin
  type SessionSendInput = AgentLoop & { to: string; text: string; origin: SessionSendOrigin }
  type SessionSendResult = Exclusive<{ isDelivered: true } | { isDelivered: false; reason: string }>
  type PeerOrigin = { kind: 'peer' | 'coordinator'; plugin?: string }
  type SessionReceiveOrigin =
    { kind: DeliveryKind | 'bridge' } | PeerOrigin | (PeerOrigin & { teammate: string; isVerified: boolean })
  type SessionReceiveEvent = {
    source: string
    kind: string
    from?: string
    data: Record<string, unknown>
    untrustedKeys: readonly string[]
  }
  type SessionReceiveInput = AgentLoop & { text: string; origin: SessionReceiveOrigin; event?: SessionReceiveEvent }
  type SessionReceiveResult = Exclusive<{ text: string } | { consumed: string }>
}
