// The prompt box, what is submitted from it, and the system prompt.
declare module 'claude-code' {
  type CorePrompt = Pick<EventCalls['prompt'], 'compose' | 'suggest'> & {
    /** Starts a turn once the session is idle, which spends the person's quota. It rejects in a `command.run` hook. */
    submit: EventCalls['prompt']['submit']
    /** Puts text in the prompt box, for the person to send. */
    fill: (input: PromptFillArgs) => Promise<PromptFilled>
    read: () => Promise<PromptBox>
    paint: (input: PromptPaintArgs) => Promise<PromptPainted>
    media: (args: PromptMediaArgs) => Promise<PromptMedia>
  }

  type PromptOrigin =
    | Kinds<
        'composer' | 'sdk' | 'bridge' | 'auto-continuation' | 'coordinator' | 'observer' | 'observer-activity' | 'peer'
      >
    | Kinds<DeliveryKind>
    | { kind: 'channel'; server: string }
    | (ByPlugin & { asUser?: true })
  type DeliveryKind =
    'peer-send-message' | 'projects-relay' | 'scheduled-trigger' | 'slack-ping' | 'task-notification' | 'unclassified'

  type PromptSubmitAttachment = {
    type: 'image' | 'audio' | 'document'
    id?: string
    filename?: string
    mediaType?: string
  }
  type PromptSubmitCommand = { name: string; args: string }
  type PromptSubmitArgs = {
    text: string
    attachments?: readonly PromptSubmitAttachment[]
    /** Sends the text bare, without the lines that name the mod. */
    asUser?: true
    /** `false` enters the running turn. */
    wait?: boolean
    consent?: string
  }
  type PromptSubmitInput = Pick<PromptSubmitArgs, 'text' | 'attachments'> & {
    origin: PromptOrigin
    wait: boolean
    context?: readonly string[]
    command?: PromptSubmitCommand
    turnId?: string
    isMeta?: true
  }
  type PromptSubmitResult = Exclusive<
    { text: string; context?: readonly string[]; origin?: PromptOrigin } | { drop: string }
  >
  type PromptMediaArgs = { id: string; offset?: number }
  type PromptMedia = Exclusive<
    | { type: 'image' | 'document'; mediaType: string; base64: string; size: number; next?: number }
    | { unreadable: string }
    | { deny: string }
  >

  type PromptBox = { text: string; cursor: number }
  type PromptDecoration = Omit<TextStyle, 'inverse'> & { start: number; end: number; virtualText?: string }
  type PromptFillMode = 'replace' | 'append' | 'insert'
  type PromptFillOrigin = { kind: 'engine' } | ByPlugin
  type PromptFillArgs = { text: string; mode?: PromptFillMode; cursor?: number; decorations?: PromptDecoration[] }
  type PromptFillInput = PromptFillArgs & { mode: PromptFillMode; origin: PromptFillOrigin }
  type PromptFillResult = { isFilled: boolean; refusal?: 'no_composer' | 'dialog' | 'unanswered' }
  type PromptFilled = PromptFillResult & PromptBox
  type PromptPaintArgs = { decorations: PromptDecoration[]; text?: string }
  type PromptPainted = PromptBox & { isPainted: boolean }

  type PromptSuggestArgs = { text: string }
  type PromptSuggestOrigin = { kind: 'suggestion' } | ByPlugin
  type PromptSuggestInput = PromptSuggestArgs & { origin: PromptSuggestOrigin }
  type PromptSuggestResult = { isShown: boolean }

  type PromptEditOrigin = { kind: 'composer' }
  type PromptEditInput = PromptBox & {
    origin: PromptEditOrigin
    start: number
    end: number
    inputText: string
    key?: ClientKeyEvent
  }
  type PromptEditResult = PromptBox & { decorations?: PromptDecoration[] }
  type PromptChangeOrigin = Kinds<'app' | 'clear' | 'engine' | 'history' | 'undo'> | ByPlugin
  type PromptChangeInput = PromptBox & { origin: PromptChangeOrigin }
  type PromptChangeResult = { text: string }
  type PromptAutocompleteInput = PromptBox & { token: string; start: number }
  type PromptAutocompleteSuggestion = { text: string; label?: string; description?: string }
  type PromptAutocompleteResult = { suggestions: readonly PromptAutocompleteSuggestion[] }

  type PromptMentionAttached = 'file' | 'already_read_file' | 'pdf_reference'
  type PromptMentionInput = AgentLoop & { mention: string; path: string; offset?: number; limit?: number }
  type PromptMentionResult = Exclusive<
    { type: PromptMentionAttached | null; context?: readonly string[] } | { deny: string }
  >

  type PromptSectionInput = { name: string; text: string | null }
  /** `null` leaves the section out. */
  type PromptSectionResult = { text: string | null; breakPromptCache?: boolean }
  type PromptComposeTrait =
    'analysis' | 'bare' | 'lean' | 'print' | 'sdk-preset' | 'send-user-message' | 'skills' | 'teammate'
  type PromptComposeInput = {
    model: string
    promptModel: string
    surfaces: readonly RenderSurface[]
    tools: readonly string[]
    traits: readonly PromptComposeTrait[]
    outputStyle: { name: string; isKeepingCodingInstructions: boolean } | null
  }
  type PromptComposeArgs = Partial<PromptComposeInput>
  type PromptComposeScope = 'shared' | 'session'
  type PromptComposeSection = { id: string; text: string; scope: PromptComposeScope }
  type PromptComposeResult = { sections: readonly PromptComposeSection[] }

  type InstructionFileKind = 'managed' | 'user' | 'project' | 'local' | 'memory'
  type InstructionFile = {
    path: string
    kind: InstructionFileKind
    content: string
    parent?: string
    isUnverified?: true
  }
  type PromptContextBlock = { name: string; text: string }
  type PromptContextBlocks = { blocks: readonly PromptContextBlock[] }
  type PromptContextInput = PromptContextBlocks & { instructionFiles?: readonly InstructionFile[] }
  type PromptContextResult = PromptContextInput

  type PlanModeReentryDetail = { planFilePath: string }
  type PlanModeExitDetail = PlanModeReentryDetail & { hasPlan: boolean }
  type PlanModeDetail = PlanModeExitDetail & { reminder: 'full' | 'sparse' }
  type PromptAttachmentDetailOf = {
    plan_mode: PlanModeDetail
    plan_mode_exit: PlanModeExitDetail
    plan_mode_reentry: PlanModeReentryDetail
  }
  type PromptAttachmentOrigin = { kind: 'engine' } | (Kinds<'hook' | 'plugin'> & { event: string })
  type AttachmentOf<Type, Detail> = AgentLoop & {
    type: Type
    text: string
    origin: PromptAttachmentOrigin
    detail?: Detail
  }
  type DeclaredAttachmentInput<Type extends keyof PromptAttachmentDetailOf> = Type extends unknown
    ? AttachmentOf<Type, PromptAttachmentDetailOf[Type]>
    : never
  type UndeclaredAttachmentInput = AttachmentOf<string, undefined>
  type PromptAttachmentInput = DeclaredAttachmentInput<keyof PromptAttachmentDetailOf> | UndeclaredAttachmentInput
  type PromptAttachmentResult = { text: string | null }
}
