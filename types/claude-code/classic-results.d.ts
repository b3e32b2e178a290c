// What a hook on a `classic.<Name>` event may answer.
declare module 'claude-code' {
  type ClassicResult = {
    block?: string
    preventContinuation?: true
    stopReason?: string
    additionalContext?: string[]
    decision?: PermissionRequestDecision
    displayContent?: string
    initialUserMessage?: string
    permissionDecision?: PermissionBehavior
    permissionDecisionReason?: string
    reloadSkills?: true
    retry?: true
    sessionTitle?: string
    suppressOriginalPrompt?: true
    updatedMCPToolOutput?: unknown
    updatedToolOutput?: unknown
    watchPaths?: string[]
    worktreePath?: string
  }

  /** The fields that an event takes besides `block`, `preventContinuation` and `stopReason`. */
  type ClassicResultFields = Record<
    'PostModelSwitch' | 'PostToolBatch' | 'PostToolUseFailure' | 'Setup' | 'Stop' | 'SubagentStart' | 'SubagentStop',
    'additionalContext'
  > & {
    MessageDisplay: 'displayContent'
    PermissionDenied: 'retry'
    PermissionRequest: 'decision'
    PostToolUse: 'additionalContext' | 'updatedMCPToolOutput' | 'updatedToolOutput'
    PreModelSwitch: 'permissionDecision' | 'permissionDecisionReason'
    SessionStart: 'additionalContext' | 'initialUserMessage' | 'reloadSkills' | 'sessionTitle' | 'watchPaths'
    UserPromptExpansion: 'additionalContext' | 'suppressOriginalPrompt'
    UserPromptSubmit: 'additionalContext' | 'sessionTitle' | 'suppressOriginalPrompt'
    WorktreeCreate: 'worktreePath'
  }
  type ClassicResultOf = {
    [E in ClassicHookEvent as `classic.${E}`]: E extends 'PreToolUse'
      ? PreToolUseResult
      : Pick<ClassicResult, 'block' | 'preventContinuation' | 'stopReason' | FieldAt<ClassicResultFields, E>>
  }

  type PreToolUseDecision = Exclusive<{ allow: true } | { ask: string } | { deny: string } | NoArgs>
  type PreToolUseResult = PreToolUseDecision & { updatedInput?: Record<string, unknown>; additionalContext?: string[] }

  type PermissionBehavior = 'allow' | 'ask' | 'deny'
  type PermissionMode = 'default' | 'acceptEdits' | 'auto' | 'bypassPermissions' | 'dontAsk' | 'plan'
  type PermissionRuleValue = { toolName: string; ruleContent?: string }
  type PermissionUpdateDestination = `${'user' | 'project' | 'local'}Settings` | 'cliArg' | 'session'
  type PermissionUpdate = { destination: PermissionUpdateDestination } & (
    | { type: `${'add' | 'remove' | 'replace'}Rules`; rules: PermissionRuleValue[]; behavior: PermissionBehavior }
    | { type: `${'add' | 'remove'}Directories`; directories: string[] }
    | { type: 'setMode'; mode: PermissionMode }
  )
  type PermissionUpdates = PermissionUpdate[]
  type PermissionRequestDecision =
    | { behavior: 'allow'; updatedInput?: Record<string, unknown>; updatedPermissions?: PermissionUpdates }
    | { behavior: 'deny'; message?: string; interrupt?: true }
}
