// The built-in tools. The common ones are typed field by field; the others' arguments are `unknown`.
declare module 'claude-code' {
  type OtherToolName =
    | 'Artifact'
    | 'ArtifactCheck'
    | 'ArtifactComments'
    | 'ArtifactData'
    | 'CodeHost'
    | 'DesignSync'
    | 'enable__mcp__claude-in-chrome'
    | 'enable__mcp__remote-devices__Claude_Browser'
    | 'enable__mcp__remote-devices__computer'
    | 'EndConversation'
    | 'FetchInboxMessage'
    | 'GetGoal'
    | 'GetTask'
    | 'GitStatusCheck'
    | 'ListAgents'
    | 'ListConnectors'
    | 'ListMcpResourcesTool'
    | 'ListPlugins'
    | 'ListSkills'
    | 'LSP'
    | 'MarkChapter'
    | 'McpEvents'
    | 'McpTaskCheck'
    | 'McpTaskResumePolling'
    | 'McpTaskShowQuestion'
    | 'memory_list'
    | 'memory_read'
    | 'memory_write'
    | 'Monitor'
    | 'NoReplyNeeded'
    | 'OfferChromeSetup'
    | 'OtherAgentsCheck'
    | 'PauseGoal'
    | 'Poll'
    | 'Projects'
    | 'propose_skills'
    | 'PublishPlugin'
    | 'PushNotification'
    | 'read_app_message'
    | 'ReadMcpResourceDirTool'
    | 'ReadMcpResourceTool'
    | 'ReadNotifications'
    | 'ReadWidgetContext'
    | 'RemoteTrigger'
    | 'ReportFindings'
    | 'request_computer'
    | 'SavePlugin'
    | 'ScheduleWakeup'
    | 'SearchMcpRegistry'
    | 'SearchPlugins'
    | 'SearchSkills'
    | 'SendFile'
    | 'SendMessage'
    | 'SendToProject'
    | 'SendToProjectContext'
    | 'SendUserFile'
    | 'SendUserMessage'
    | 'SetGoal'
    | 'ShareOnboardingGuide'
    | 'ShowOnboardingRolePicker'
    | 'SuggestConnectors'
    | 'SuggestPluginInstall'
    | 'SuggestSkills'
    | 'SwitchModel'
    | 'ThreadsReadMessages'
    | 'ThreadsSendMessage'
    | 'wait'
    | 'WaitForMcpServers'
    | 'Workflow'
    | 'WrapUp'
    | 'Yield'

  interface BuiltinToolInputs extends Record<OtherToolName, Record<string, unknown>> {
    Agent: {
      description: string
      prompt: string
      subagent_type?: string
      name?: string
      team_name?: string
      model?: 'haiku' | 'sonnet' | 'opus' | 'fable'
      effort?: ModelEffort
      mode?: PermissionMode
      isolation?: 'worktree' | 'remote'
      run_in_background?: boolean
    }
    AskUserQuestion: {
      questions: ToolQuestion[]
      answers?: object
      annotations?: object
      metadata?: { source?: string }
    }
    Bash: {
      command: string
      description?: string
      timeout?: number
      run_in_background?: boolean
      dangerouslyDisableSandbox?: boolean
    }
    CronCreate: { cron: string; prompt: string; recurring?: boolean; durable?: boolean }
    CronDelete: { id: string }
    CronList: NoArgs
    Edit: { file_path: string; old_string: string; new_string: string; replace_all?: boolean }
    EnterPlanMode: NoArgs
    EnterWorktree: { name?: string; path?: string }
    ExitPlanMode: { allowedPrompts?: { tool: 'Bash'; prompt: string }[] }
    ExitWorktree: { action: 'keep' | 'remove'; discard_changes?: boolean }
    Glob: { pattern: string; path?: string }
    Grep: { pattern: string; path?: string; glob?: string; [option: string]: unknown }
    NotebookEdit: {
      notebook_path: string
      new_source: string
      cell_id?: string
      cell_type?: 'code' | 'markdown'
      edit_mode?: 'replace' | 'insert' | 'delete'
    }
    Read: { file_path: string; offset?: number; limit?: number; pages?: string; allow_large?: boolean }
    Skill: { skill: string; args?: string }
    TaskCreate: ToolTaskFields
    TaskGet: { taskId: string }
    TaskList: NoArgs
    TaskStop: { task_id?: string; shell_id?: string }
    TaskUpdate: Partial<ToolTaskFields> & {
      taskId: string
      status?: ToolTaskStatus | 'deleted'
      owner?: string
      addBlocks?: string[]
      addBlockedBy?: string[]
    }
    TodoWrite: { todos: ToolTodo[] }
    ToolSearch: { query: string; max_results?: number }
    WebFetch: { url: string; prompt: string; offset?: number }
    WebSearch: { query: string; allowed_domains?: string[]; blocked_domains?: string[] }
    Write: { file_path: string; content: string }
  }

  interface BuiltinToolResults {
    Agent:
      | AndMore<{
          status: 'completed'
          agentId: string
          content: { type: 'text'; text: string }[]
          totalToolUseCount: number
          totalDurationMs: number
          totalTokens: number
        }>
      | AndMore<{ status: 'async_launched'; agentId: string; description: string }>
      | AndMore<{ status: 'remote_launched' }>
    AskUserQuestion: AndMore<{ questions: ToolQuestion[]; answers: Record<string, unknown> }>
    Bash: AndMore<{
      stdout: string
      stderr: string
      interrupted: boolean
      isImage?: boolean
      backgroundTaskId?: string
      backgroundOutputPath?: string
      returnCodeInterpretation?: string
      gitOperation?: GitOperation
    }>
    CronCreate: AndMore<ToolCronJob & { recurring: boolean }>
    CronDelete: AndMore<{ id: string }>
    CronList: { jobs: AndMore<ToolCronJob & { cron: string; prompt: string }>[] }
    Edit: AndMore<ToolFileChange & { oldString: string; newString: string; replaceAll: boolean; userModified: boolean }>
    EnterWorktree: AndMore<{ worktreePath: string; worktreeBranch?: string; message: string }>
    ExitPlanMode: AndMore<{ plan: string | null; filePath?: string }>
    Monitor: AndMore<{ taskId: string; timeoutMs: number }>
    Read:
      | {
          type: 'text'
          file: AndMore<{ filePath: string; content: string; startLine: number; numLines: number; totalLines: number }>
          artifactRead?: { slug: string; ver: string }
        }
      | { type: 'image' | 'notebook' | 'pdf'; file: Record<string, unknown> }
      | {
          type: 'parts'
          file: Record<string, unknown>
          firstPage?: number
          totalPages?: number
          pages?: { base64: string; mediaType: string; text?: string; error?: string }[]
        }
    Skill: AndMore<{ success: boolean; commandName: string }>
    TaskCreate: AndMore<{ task: { id: string; subject: string; description?: string } }>
    TaskList: { tasks: { id: string; subject: string; status: ToolTaskStatus; owner?: string; blockedBy: string[] }[] }
    TaskStop: AndMore<{ task_id: string; task_type: string; message: string }>
    TaskUpdate: AndMore<{ success: boolean; taskId: string; updatedFields: string[]; error?: string }>
    TodoWrite: { oldTodos: ToolTodo[]; newTodos: ToolTodo[] }
    WebFetch: AndMore<{
      url: string
      code: number
      codeText: string
      bytes: number
      result: string
      durationMs: number
    }>
    Write: AndMore<ToolFileChange & { type: 'create' | 'update'; content: string }>
  }

  type AndMore<Fields> = Fields & Record<string, unknown>
  type ToolCronJob = { id: string; humanSchedule: string; durable?: boolean; nextFireAt?: number }
  type ToolQuestion = {
    question: string
    header: string
    options: { label: string; description: string; preview?: string }[]
    multiSelect: boolean
    /** A choice among the options, unless it says otherwise. */
    kind?: 'choice' | 'text' | 'number'
    description?: string
    placeholder?: string
    /** These five are for a number. */
    min?: number
    max?: number
    step?: number
    defaultValue?: number
    unit?: string
  }
  type ToolTaskStatus = 'pending' | 'in_progress' | 'completed'
  type ToolTaskFields = { subject: string; description: string; activeForm?: string; metadata?: object }
  type ToolTodo = { content: string; activeForm: string; status: ToolTaskStatus }
  type ToolFileChange = {
    filePath: string
    originalFile: string | null
    structuredPatch: (Record<'oldStart' | 'oldLines' | 'newStart' | 'newLines', number> & { lines: string[] })[]
  }
}
