// Subagents and teammates.
declare module 'claude-code' {
  type CoreAgent = {
    /** Starts a subagent, which spends the person's quota. */
    spawn: EventCalls['agent']['spawn']
    call: (args: AgentCallArgs, options?: AgentCallOptions) => Promise<ToolCallResult>
    list: () => Promise<AgentInfo[]>
    limits: () => Promise<AgentLimits>
    register: (spec: AgentSpec) => Promise<Disposing<{ agent: string }>>
  }
  type AgentCallArgs = AgentLoop & { tool: string; input: Record<string, unknown> }
  type AgentCallOptions = Abortable
  type AgentCallRecord = { agentId: string; resolvedModel?: string }
  type AgentTeammateRecord = Partial<AgentCallRecord> & {
    status: 'teammate_spawned'
    name: string
    prompt: string
    agent_id: string
    teammate_id: string
    agent_type?: string
    team_name?: string
    model?: string
  }
  type AgentLimits = { concurrent: number; depth: number; isBackgroundEnabled: boolean }
  type AgentSpec = {
    name: string
    description: string
    prompt: string
    initialPrompt?: string
    model?: string
    effort?: string | number
    maxTurns?: number
    autoCompactWindow?: number
    tools?: readonly string[]
    disallowedTools?: readonly string[]
    skills?: readonly string[]
    mcpServers?: readonly (string | Record<string, unknown>)[]
    hooks?: Record<string, unknown>
    permissionMode?: string
    memory?: 'user' | 'project' | 'local'
    isolation?: 'worktree' | 'remote'
    background?: true
    omitClaudeMd?: true
  }

  type AgentTaskPhase = 'pending' | 'running' | 'completed' | 'failed' | 'killed'
  type AgentStatus = AgentTaskPhase | 'waiting' | 'idle'
  type AgentRequest = { at: number; model: string; effort?: ModelEffort | number; cacheTtl?: CacheTtl }
  type AgentInfo = {
    id: string
    name?: string
    label: string
    description: string
    type: string
    kind: 'local_agent' | 'in_process_teammate'
    teammateId?: string
    parentId?: string
    spawnedBy?: string
    status: AgentStatus
    taskStatus: AgentTaskPhase | 'paused'
    startTime: number
    cwd: string
    hasRow: boolean
    model?: string
    effort?: ModelEffort | number
    contextWindowSize?: number
    tokenCount: number
    tokenSamples: number[]
    lastRequest?: AgentRequest
    usage?: TurnUsage[]
    cost?: SessionCost
  }

  type AgentOfferInput = AgentLoop & { agent: string; description: string; source: string; provider: Origin }
  type AgentOfferResult = { isOffered: boolean }

  type AgentSpawnArgs = {
    prompt: string
    description?: string
    subagentType?: string
    name?: string
    model?: string
    cwd?: string
    parentAgentId?: string
  }
  type AgentSpawnInput = AgentSpawnArgs & {
    tool_use_id: string
    description: string
    subagentType: string
    provider: Origin
    parentModel: string
    permissionMode?: string
    background: boolean
    fork: boolean
    isTeammate?: true
    resume?: { agentId: string }
    workflow?: { runId: string; agentIndex: number }
  }
  type AgentSpawnResult = Exclusive<{ model: string; agentId?: string; teammateId?: string } | { deny: string }>

  type AgentReportInput = {
    agentId: string
    parentAgentId?: string
    subagentType: string
    provider: Origin
    status: 'completed' | 'failed' | 'stopped'
    text: string
    copiedTo?: readonly string[]
  }
  type AgentReportReview = 'cleared' | 'flagged' | 'none' | 'off' | 'refused' | 'unavailable'
  type AgentReportResult = Exclusive<
    { text: string; review?: AgentReportReview; warning?: string } | { consumed: string }
  >
}
