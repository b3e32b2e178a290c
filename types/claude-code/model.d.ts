// Model requests and turns.
declare module 'claude-code' {
  /** Every call here spends the person's quota. A failed request resolves with `isAnswered: false`. */
  type CoreModel = {
    /** One request, outside the conversation. */
    complete: (
      request: ModelCompleteRequest | ModelPrefixRequest,
      options?: ModelCompleteOptions,
    ) => Promise<ModelCompleteResult>
    stream: (
      request: ModelCompleteRequest | ModelPrefixRequest,
      options?: ModelCompleteOptions,
    ) => HookStream<ModelStreamChunk, ModelCompleteResult>
    /** Asks a question on top of the conversation so far, without adding to it. */
    fork: (request: ModelForkRequest, options?: ModelCompleteOptions) => Promise<ModelForkResult>
    /** Resolves to the label that fits the text, if one does. */
    classify: (text: string, labels: readonly string[], options?: ClassifyOptions) => Promise<string | undefined>
  }

  type ModelEffort = 'low' | 'medium' | 'high' | 'xhigh' | 'max'
  type ModelTextBlock = { text: string; cache?: true }
  type ModelTool = { name: string; description: string; inputSchema: Record<string, unknown> }
  type ApiContentBlock = { type: string; [field: string]: unknown }
  type ApiMessage = { role: 'user' | 'assistant'; content: ApiContentBlock[] }

  type ModelSettings = {
    maxTokens?: number
    timeoutMs?: number
    effort?: ModelEffort
    thinking?: boolean
    schema?: Record<string, unknown>
    tools?: readonly ModelTool[]
    from?: { agentId?: string; upTo?: string }
  }
  type ModelCompleteRequest = ModelSettings & {
    model: string
    prompt: string | readonly ModelTextBlock[] | readonly ApiMessage[]
    system?: string | readonly ModelTextBlock[]
  }
  /** A request that continues a conversation may leave the model to it. */
  type ModelPrefixRequest = WithOptional<ModelCompleteRequest, 'model'> & { from: object }
  /** The request as hooks hear it: `prompt` and `system` are always text, with their parts beside them. */
  type ModelCompleteInput = ModelSettings & {
    model: string
    prompt: string
    promptBlocks?: readonly ModelTextBlock[]
    promptMessages?: readonly ApiMessage[]
    system?: string
    systemBlocks?: readonly ModelTextBlock[]
  }
  type ModelCompleteOptions = Abortable
  type ModelForkRequest = { prompt: string; effort?: ModelEffort }
  type ClassifyOptions = { model?: string }

  type ModelUsage = Record<`${'input' | 'output' | 'cache_read_input' | 'cache_creation_input'}_tokens`, number>
  type ModelCompleteResult = { usage: ModelUsage; model?: string; effort?: ModelEffort } & (
    | { isAnswered: true; text: string; content?: ApiContentBlock[]; isSchemaApplied?: boolean }
    | { isAnswered: false; reason: 'api-error'; status: number | null; error: ModelApiError }
    | { isAnswered: false; reason: 'empty-reply' }
    | { isAnswered: false; reason: 'aborted' }
  )
  type ModelForkResult = ModelCompleteResult | { isAnswered: false; reason: 'nothing-to-fork' }
  type ModelStreamChunk = { text: string }
  type ModelApiError =
    | 'account_on_hold'
    | 'authentication_failed'
    | 'billing_error'
    | 'cloud_credential_error'
    | 'invalid_request'
    | 'max_output_tokens'
    | 'model_not_found'
    | 'oauth_org_not_allowed'
    | 'overloaded'
    | 'rate_limit'
    | 'server_error'
    | 'unknown'
    | 'verification_required'

  /** `agentId` is absent in the main conversation. */
  type AgentLoop = { agentId?: string }
  type TurnUsage = ModelUsage & {
    model: string
    ephemeral_5m_input_tokens?: number
    ephemeral_1h_input_tokens?: number
  }
  type TurnStartInput = AgentLoop & { turnId: string; text: string }
  type TurnStartResult = { turnId: string }

  /** One request to the model within a turn. */
  type TurnStepInput = AgentLoop & {
    turnId: string
    index: number
    model: string
    effort?: ModelEffort | number
    messageCount: number
  }
  type TurnStepResult = {
    turnId: string
    index: number
    answer: string
    toolUses: readonly TurnStepToolUse[]
    serverToolUses?: readonly TurnStepServerToolUse[]
    stopReason: TurnStopReason
    usage: TurnUsage | null
  }
  type TurnStepToolUse = { name: string; input: unknown }
  type TurnStepServerToolUse = TurnStepToolUse & { id: string; startedAt: number; endedAt?: number }
  type TurnStopReason =
    | 'compaction'
    | 'end_turn'
    | 'max_tokens'
    | 'model_context_window_exceeded'
    | 'pause_turn'
    | 'refusal'
    | 'stop_sequence'
    | 'tool_use'
    | null

  type ChunkRef = { ref?: number }
  type TurnStepTextChunk = ChunkRef & { kind: 'text'; index: number; text: string }
  type TurnStepThinkingChunk = ChunkRef & { kind: 'thinking'; index: number; text: string }
  type TurnStepToolChunk = ChunkRef & { kind: 'tool'; index: number; id: string; name: string }
  type TurnStepInputChunk = ChunkRef & { kind: 'input'; index: number; json: string }
  type TurnStepStopChunk = ChunkRef & Pick<TurnStepResult, 'stopReason' | 'usage'> & { kind: 'stop' }
  type TurnStepEngineChunk = { kind: 'engine'; ref: number }
  type TurnStepChunk =
    | TurnStepTextChunk
    | TurnStepThinkingChunk
    | TurnStepToolChunk
    | TurnStepInputChunk
    | TurnStepStopChunk
    | TurnStepEngineChunk

  type TurnCompleteInput = TurnCompleteFields & (TurnCompleteUnrefused | TurnCompleteRefused)
  type TurnCompleteFields = AgentLoop & {
    turnId: string
    answer: string
    durationMs: number
    isAborted: boolean
    usage?: TurnUsage
  }
  type TurnCompleteUnrefused = { reason: 'answer' | 'aborted' | 'error' }
  type TurnCompleteRefused = { reason: 'refusal'; refusal: TurnRefusal }
  type TurnCompleteReason = TurnCompleteInput['reason']
  type TurnRefusal = { category: string | null; explanation: string | null }
  type TurnCompleteResult = { text: string; usage?: TurnUsage; by?: readonly string[] }
}
