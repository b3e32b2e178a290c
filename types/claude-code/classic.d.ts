// The events of settings-file hooks, heard as `classic.<Name>`.
declare module 'claude-code' {
  /** What each event adds to the envelope. */
  type ClassicOwnFields = {
    ConfigChange: { source: `${'user' | 'project' | 'local' | 'policy'}_settings` | 'skills'; file_path?: string }
    CwdChanged: { old_cwd: string; new_cwd: string }
    DirectoryAdded: { directory: string; source: 'slash_command' | 'register_repo_root' }
    Elicitation: ClassicElicitation & { message: string; url?: string; requested_schema?: Record<string, unknown> }
    ElicitationResult: ClassicElicitation & {
      action: 'accept' | 'decline' | 'cancel'
      content?: Record<string, unknown>
    }
    FileChanged: { file_path: string; event: 'add' | 'change' | 'unlink' }
    InstructionsLoaded: {
      file_path: string
      memory_type: 'Managed' | 'User' | 'Project' | 'Local'
      load_reason: 'compact' | 'include' | 'nested_traversal' | 'path_glob_match' | 'session_start'
      globs?: string[]
      parent_file_path?: string
      trigger_file_path?: string
    }
    Interrupt: {
      source: 'user' | 'session' | 'system'
      reason: 'stop' | 'rewind' | 'permission_denied' | 'other'
      via?: 'terminal' | 'client'
    }
    MessageDisplay: { turn_id: string; message_id: string; index: number; delta: string; final: boolean }
    Notification: { notification_type: string; message: string; title?: string }
    PermissionDenied: ClassicToolUse & { reason: string }
    PermissionRequest: Omit<ClassicToolUse, 'tool_use_id'> & { permission_suggestions?: PermissionUpdates }
    PostCompact: { trigger: 'manual' | 'auto'; compact_summary: string }
    PostModelSwitch: ClassicModelSwitch<'auto' | 'resume'>
    PostToolBatch: { tool_calls: PostToolBatchToolCall[] }
    PostToolUse: ClassicToolUse & { tool_response: unknown; duration_ms?: number }
    PostToolUseFailure: ClassicToolUse & { error: string; is_interrupt?: boolean; duration_ms?: number }
    PreCompact: { trigger: 'manual' | 'auto'; custom_instructions: string | null }
    PreModelSwitch: ClassicModelSwitch<never>
    PreSkillShellCommand: {
      tool_name: string
      tool_use_id: string
      tool_input: { command: string }
      command_name: string
      command_source?: string
      invoked_by: 'user' | 'claude' | 'other'
    }
    PreToolUse: ClassicToolUse
    SessionEnd: { reason: ExitReason }
    SessionStart: {
      source: 'startup' | 'resume' | 'clear' | 'compact' | 'fork'
      session_title?: string
      context_tokens?: number
      seconds_since_last_response?: number
      prompt_cache_likely_expired?: boolean
      estimated_cache_write_usd?: number
    }
    Setup: { trigger: 'init' | 'maintenance' }
    Stop: ClassicStop
    StopFailure: { error: ModelApiError; error_details?: string; last_assistant_message?: string }
    SubagentStart: { agent_id: string; agent_type: string }
    SubagentStop: ClassicStop & { agent_id: string; agent_type: string; agent_transcript_path: string }
    TaskCompleted: ClassicTask
    TaskCreated: ClassicTask
    TeammateIdle: { teammate_name: string; team_name: string }
    UserPromptExpansion: {
      prompt: string
      expansion_type: 'slash_command' | 'mcp_prompt'
      command_name: string
      command_args: string
      command_source?: string
    }
    UserPromptSubmit: {
      prompt: string
      source?: 'user' | 'sdk' | 'system' | 'loop_wakeup' | 'schedule_wakeup' | 'poll_event'
      session_title?: string
      attachments?: { type: 'image' | 'document'; media_type?: string; file_path?: string }[]
    }
    WorktreeCreate: { name: string }
    WorktreeRemove: { worktree_path: string }
  }

  type BaseHookInput = {
    session_id: string
    transcript_path: string
    cwd: string
    prompt_id?: string
    permission_mode?: string
    agent_id?: string
    agent_type?: string
    model?: string
    effort?: { level: string }
    context_window?: { context_window_size: number }
  }
  type ClassicHookEvent = keyof ClassicOwnFields
  type ClassicEventName = `classic.${ClassicHookEvent}`
  type ClassicHookInputs = { [E in ClassicHookEvent]: BaseHookInput & { hook_event_name: E } & ClassicOwnFields[E] }
  type HookInput = ClassicHookInputs[ClassicHookEvent]
  /** `classic.PreToolUse` is the exception: its `e` is the tool call itself. */
  type ClassicEventOf = {
    [E in ClassicHookEvent as `classic.${E}`]: E extends 'PreToolUse' ? ToolCallEnvelope : ClassicHookInputs[E]
  }

  type ConfigChangeHookInput = ClassicHookInputs['ConfigChange']
  type CwdChangedHookInput = ClassicHookInputs['CwdChanged']
  type DirectoryAddedHookInput = ClassicHookInputs['DirectoryAdded']
  type ElicitationHookInput = ClassicHookInputs['Elicitation']
  type ElicitationResultHookInput = ClassicHookInputs['ElicitationResult']
  type FileChangedHookInput = ClassicHookInputs['FileChanged']
  type InstructionsLoadedHookInput = ClassicHookInputs['InstructionsLoaded']
  type InterruptHookInput = ClassicHookInputs['Interrupt']
  type MessageDisplayHookInput = ClassicHookInputs['MessageDisplay']
  type NotificationHookInput = ClassicHookInputs['Notification']
  type PermissionDeniedHookInput = ClassicHookInputs['PermissionDenied']
  type PermissionRequestHookInput = ClassicHookInputs['PermissionRequest']
  type PostCompactHookInput = ClassicHookInputs['PostCompact']
  type PostModelSwitchHookInput = ClassicHookInputs['PostModelSwitch']
  type PostToolBatchHookInput = ClassicHookInputs['PostToolBatch']
  type PostToolUseHookInput = ClassicHookInputs['PostToolUse']
  type PostToolUseFailureHookInput = ClassicHookInputs['PostToolUseFailure']
  type PreCompactHookInput = ClassicHookInputs['PreCompact']
  type PreModelSwitchHookInput = ClassicHookInputs['PreModelSwitch']
  type PreSkillShellCommandHookInput = ClassicHookInputs['PreSkillShellCommand']
  type PreToolUseHookInput = ClassicHookInputs['PreToolUse']
  type SessionEndHookInput = ClassicHookInputs['SessionEnd']
  type SessionStartHookInput = ClassicHookInputs['SessionStart']
  type SetupHookInput = ClassicHookInputs['Setup']
  type StopHookInput = ClassicHookInputs['Stop']
  type StopFailureHookInput = ClassicHookInputs['StopFailure']
  type SubagentStartHookInput = ClassicHookInputs['SubagentStart']
  type SubagentStopHookInput = ClassicHookInputs['SubagentStop']
  type TaskCompletedHookInput = ClassicHookInputs['TaskCompleted']
  type TaskCreatedHookInput = ClassicHookInputs['TaskCreated']
  type TeammateIdleHookInput = ClassicHookInputs['TeammateIdle']
  type UserPromptExpansionHookInput = ClassicHookInputs['UserPromptExpansion']
  type UserPromptSubmitHookInput = ClassicHookInputs['UserPromptSubmit']
  type WorktreeCreateHookInput = ClassicHookInputs['WorktreeCreate']
  type WorktreeRemoveHookInput = ClassicHookInputs['WorktreeRemove']

  type ClassicToolUse = {
    tool_name: string
    tool_input: unknown
    tool_use_id: string
    mcp_server?: McpServerProvenance
  }
  type ClassicElicitation = { mcp_server_name: string; elicitation_id?: string; mode?: 'form' | 'url' }
  type ClassicTask = {
    task_id: string
    task_subject: string
    task_description?: string
    teammate_name?: string
    team_name?: string
  }
  type ClassicStop = {
    stop_hook_active: boolean
    last_assistant_message?: string
    background_tasks?: BackgroundTaskSummary[]
    session_crons?: SessionCronSummary[]
  }
  type ClassicModelSwitch<MoreSources> = {
    from_model: string
    to_model: string
    requested_model: string | null
    source: 'command' | 'picker' | 'sdk' | MoreSources
    context_tokens: number
    prompt_cache_warm: boolean
    cache_ttl: CacheTtl
    estimated_cache_write_usd: number
    pricing: 'catalog' | 'configured' | 'default'
  }
  type PostToolBatchToolCall = Omit<ClassicToolUse, 'mcp_server'> & { tool_response?: unknown }
  type McpServerProvenance = { name: string; source: string; built_in?: true }
  type BackgroundTaskSummary = Record<'id' | 'type' | 'status' | 'description', string> &
    Partial<Record<'name' | 'command' | 'agent_type' | 'server' | 'tool', string>>
  type SessionCronSummary = { id: string; schedule: string; prompt: string; recurring: boolean }
  type ExitReason = 'clear' | 'logout' | 'prompt_input_exit' | 'resume' | 'other'
  type SDKAssistantMessageError = ModelApiError
}
