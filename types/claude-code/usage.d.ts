// Tokens, cost and limits.
declare module 'claude-code' {
  type SessionMeters = {
    context: SessionContextUsage
    rateLimits: SessionRateLimit[]
    cost?: SessionCost
    promptCache?: SessionPromptCache
  }
  type UsageUnit = keyof SessionMeters
  type SessionUsage = SessionMeters & { startedAt: number }
  type SessionUsageArgs = { breakdown?: ContextBreakdownDetail; columns?: number }
  type SessionMeasureResult = { changed: UsageUnit[] }
  type SessionMeasureInput = SessionMeters & SessionMeasureResult

  type SessionContextUsage = { window: number; tokens?: number; percent?: number; breakdown?: SessionContextBreakdown }
  type SessionRateLimit = { kind: string; percentUsed: number; resetsAt?: string }
  type SessionCost = { usd: number; hasUnknownPrice?: true }

  type CacheTtl = '5m' | '1h'
  type SessionPromptCache = {
    isWarm: boolean
    ttl: CacheTtl
    expiresAt?: number
    recacheTokens?: number
    lastMissCauses?: PromptCacheMissCause[]
  }
  type PromptCacheChange =
    | `${'auto_mode' | 'fast_mode' | 'model' | 'effort' | 'thinking_mode' | 'thinking_display' | 'overage'}_changed`
    | `${'system_prompt' | 'tools' | 'betas' | 'cache_scope_or_ttl' | 'defer_loading' | 'extra_body'}_changed`
    | 'messages_rewritten'
  type PromptCacheMissCause = PromptCacheChange | `ttl_expired_${CacheTtl}` | 'likely_server_side' | 'unknown'

  type ContextBreakdownDetail = 'summary' | 'full'
  type SessionContextBreakdown = {
    model: string
    modelLabel?: string
    totalTokens: number
    maxTokens: number
    rawMaxTokens: number
    percentage: number
    apiUsage: ModelUsage | null
    isAutoCompactEnabled: boolean
    autoCompactThreshold?: number
    autocompactSource: ContextWindowSource
    isPersistedOffBox?: boolean
    categories: ContextCategory[]
    gridRows: ContextGridSquare[][]
    agents: ContextAgent[]
    mcpTools: ContextMcpTool[]
    memoryFiles: ContextMemoryFile[]
    skills?: ContextSkills
    slashCommands?: ContextSlashCommands
    systemTools?: ContextNamedTokens[]
    systemPromptSections?: ContextNamedTokens[]
    deferredBuiltinTools?: ContextDeferredTool[]
    messageBreakdown?: ContextMessageBreakdown
  }
  type ContextWindowSource =
    'auto' | 'clientdata' | 'env' | 'experiment' | 'model-default' | 'settings' | 'unknown-model'
  type ContextNamedTokens = { name: string; tokens: number }
  type ContextCategory = ContextNamedTokens & {
    id?: ContextCategoryId
    kind: ContextCategoryKind
    color: string
    isDeferred: boolean
  }
  type ContextCategoryKind = 'used' | 'deferred' | 'buffer' | 'free'
  type ContextCategoryId =
    | `${'system' | 'mcp'}_tools${'' | '_deferred'}`
    | `${'auto' | ''}compact_buffer`
    | 'custom_agents'
    | 'free_space'
    | 'mcp_instructions'
    | 'memory_files'
    | 'messages'
    | 'skills'
    | 'system_prompt'
  type ContextGridSquare = {
    categoryName: string
    color: string
    tokens: number
    percentage: number
    isFilled: boolean
    squareFullness: number
  }
  type ContextAgent = { agentType: string; source: string; tokens: number }
  type ContextDeferredTool = ContextNamedTokens & { isLoaded: boolean }
  type ContextMcpTool = ContextDeferredTool & { serverName: string }
  type ContextMemoryFile = { path: string; type: string; tokens: number }
  type ContextSkill = ContextNamedTokens & { source: SkillSource; pluginName?: string }
  type ContextSkills = { tokens: number; totalSkills: number; includedSkills: number; skillFrontmatter: ContextSkill[] }
  type ContextSlashCommands = { tokens: number; totalCommands: number; includedCommands: number }
  type ContextToolCalls = { name: string; callTokens: number; resultTokens: number }
  type ContextMessageKind =
    'userMessage' | 'assistantMessage' | 'toolCall' | 'toolResult' | 'attachment' | 'redirectedContext' | 'unattributed'
  type ContextMessageBreakdown = Record<`${ContextMessageKind}Tokens`, number> & {
    toolCallsByType: ContextToolCalls[]
    attachmentsByType: ContextNamedTokens[]
  }
}
