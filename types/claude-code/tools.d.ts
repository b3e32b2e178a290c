// Tool calls, their permission, and MCP.
declare module 'claude-code' {
  type CoreTool = Pick<EventCalls['tool'], 'call' | 'check'> & {
    list: () => Promise<ToolInfo[]>
    /** The model sees it as `mcp__<mod>__<name>`. Answer it in a `tool.call` or `tool.run` hook. */
    register: (tool: ToolSpec) => Promise<Disposing<{ tool: string }>>
  }

  /** Arguments and results by tool name. Merge into these to type more tools. */
  interface BuiltinToolInputs {}
  interface BuiltinToolResults {}
  interface McpToolInputs {}

  type BuiltinToolName = keyof BuiltinToolInputs & string
  type McpToolName = `mcp__${string}__${string}`
  type ToolNamed<Name extends string> = { readonly tool: Name }
  /** A tool's arguments stand beside its name. */
  type ToolInputOf<Name extends string, Arguments> = { tool: Name; tool_use_id: string } & Arguments
  type ToolInputsIn<Table, Extra = unknown> = {
    [Name in keyof Table & string]: ToolInputOf<Name, Table[Name] & Extra>
  }[keyof Table & string]
  type BuiltinToolCallInputFallback = { tool: string; tool_use_id: string; [argument: string]: unknown }
  type McpToolCallInputFallback = { tool: McpToolName; tool_use_id: string; [argument: string]: unknown }
  type BuiltinToolCallInput = OrElse<ToolInputsIn<BuiltinToolInputs>, BuiltinToolCallInputFallback>
  type McpToolCallInput = OrElse<ToolInputsIn<McpToolInputs, Record<string, unknown>>, McpToolCallInputFallback>
  type ToolCallEnvelope = BuiltinToolCallInput | McpToolCallInput
  type ToolRequestMeta = { requestMeta?: Record<string, string> }
  type ToolCallInput = ToolCallEnvelope & AgentLoop & ToolRequestMeta

  type ToolCallReserved<Name> = { tool: Name; tool_use_id?: string; consent?: string }
  type WithoutId<Call> = Call extends { tool: infer Name }
    ? { [K in keyof Call as Exclude<K, 'tool_use_id'>]: Call[K] } & ToolCallReserved<Name>
    : never
  type ToolCallArgs = WithoutId<ToolCallEnvelope>
  type ToolCallOverloads = {
    <Name extends string>(input: ToolCallArgs & ToolNamed<Name>): Promise<ToolCallResult<Name>>
    (input: ToolCallArgs): Promise<ToolCallResult>
  }

  type ToolResultOf<Name extends string> = Name extends keyof BuiltinToolResults ? BuiltinToolResults[Name] : unknown
  /** `text` is what the model reads, and `context` is added after it. */
  type ToolReport = { text?: string; context?: readonly string[]; ref?: number; isReadOnly?: true }
  type ToolCallResult<Name extends string = string> = Exclusive<
    | (ToolReport & { result: ToolResultOf<Name>; content?: readonly ApiContentBlock[]; isEnd?: boolean })
    | (ToolReport & { result: unknown; isError: true })
    | { deny: string }
  >

  /** What a Bash command did, as far as its output tells. */
  type GitOperation = {
    commit?: { sha: string; kind: 'committed' | 'amended' | 'cherry-picked'; branch?: string }
    push?: { branch: string }
    branch?: { ref: string; action: 'merged' | 'rebased' }
    pr?: { number: number; url?: string; action: PullRequestAction; changed?: boolean }
  }
  type PullRequestAction =
    | ('created' | 'edited' | 'commented' | 'ready' | 'draft' | 'merged' | 'closed' | 'reopened')
    | `auto-merge-${'enabled' | 'disabled'}`

  /** A deferred tool reaches the model by name only, until the model asks for its schema. */
  type ToolDeferral = boolean
  type ToolTraits = {
    title?: string
    whenToUse?: string
    searchHint?: string
    isDeferred?: ToolDeferral
    isReadOnly?: true
    isDestructive?: true
    isConcurrencySafe?: true
    runsCode?: true
  }
  type RegisteredToolSpec = ModelTool & ToolTraits
  type ToolSpec = WithOptional<RegisteredToolSpec, 'inputSchema'>
  type ToolInfo = ToolSpec & { mcp: boolean; registeredBy?: Origin }

  type ToolCheckDecision = PermissionBehavior
  type ToolCheckApprover = 'host' | 'person'
  type ToolCheckArgs = { tool: string; input: unknown }
  type ToolCheckInput = ToolCheckArgs &
    AgentLoop & {
      tool_use_id?: string
      approver?: ToolCheckApprover
      ceiling?: ToolCheckDecision
      isCeilingUnread?: true
      isReadOnly?: true
      op?: `fs.${'exists' | 'list' | 'read' | 'stat' | 'write'}` | `process.${'run' | 'spawn'}`
    }
  type ToolCheckResult = ToolJudgeResult & {
    rule?: string
    hook?: string
    setting?: string
    ceiling?: ToolCheckDecision
  }
  type ToolJudgeInput = ToolCheckInput & { tool_use_id: string }
  type ToolJudgeResult = { decision: ToolCheckDecision; reason?: string; plugin?: string }

  type ToolDescribeInput = {
    tool: string
    description: string
    provider: Origin
    isDeferred?: true
    mcpServer?: ToolMcpServer
  }
  type ToolDescribeResult = { description: string; isDeferred?: ToolDeferral; breakPromptCache?: boolean }
  type ToolOfferInput = AgentLoop & { tool: string; provider: Origin; for: 'list' | 'call'; subagentType?: string }
  type ToolOfferResult = { isOffered: boolean; breakPromptCache?: boolean }

  type CoreMcp = {
    call: (
      server: string,
      tool: string,
      args?: Record<string, unknown>,
      options?: { asApp?: boolean },
    ) => Promise<McpToolResult>
    connect: (server: string) => Promise<McpConnectResult>
  }
  type McpTransport = 'stdio' | 'http' | 'sse' | 'ws'
  type ToolMcpServer = {
    type: McpTransport | 'sdk' | 'sse-ide' | 'ws-ide' | 'claudeai-proxy'
    origin?: string
    connectorId?: string
  }
  type McpContentBlock = ApiContentBlock & { text?: string; uri?: string; mimeType?: string }
  type McpToolResult = {
    content: McpContentBlock[]
    isError: boolean
    structuredContent?: unknown
    serverContent?: McpContentBlock[]
    _meta?: Record<string, unknown>
  }
  type McpConnectRefusal = 'auth' | 'disabled' | 'failed' | 'policy' | 'unapproved' | 'unlisted'
  type McpConnectResult =
    { isConnected: true; server: string } | { isConnected: false; reason: McpConnectRefusal; message: string }
}
