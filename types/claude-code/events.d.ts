// Every event's name, input and result.
declare module 'claude-code' {
  /** `[e, result]` for each event that the engine raises. */
  type EngineEventTable = {
    'agent.offer': [AgentOfferInput, AgentOfferResult]
    'agent.report': [AgentReportInput, AgentReportResult]
    'agent.spawn': [AgentSpawnInput, AgentSpawnResult]
    'attribution.text': [AttributionTextInput, AttributionTextResult]
    'command.describe': [CommandDescribeInput, CommandDescribeResult]
    'command.run': [CommandRunInput, CommandRunResult]
    'config.describe': [ConfigDescribeInput, ConfigDescribeResult]
    'config.set': [ConfigSetInput, ConfigSetResult]
    'engine.create': [EngineCreateInput, EngineCreateResult]
    'plugin.register': [PluginRegisterInput, PluginRegisterResult]
    'prompt.attachment': [PromptAttachmentInput, PromptAttachmentResult]
    'prompt.autocomplete': [PromptAutocompleteInput, PromptAutocompleteResult]
    'prompt.change': [PromptChangeInput, PromptChangeResult]
    'prompt.compose': [PromptComposeInput, PromptComposeResult]
    'prompt.context': [PromptContextInput, PromptContextResult]
    'prompt.edit': [PromptEditInput, PromptEditResult]
    'prompt.fill': [PromptFillInput, PromptFillResult]
    'prompt.mention': [PromptMentionInput, PromptMentionResult]
    'prompt.section': [PromptSectionInput, PromptSectionResult]
    'prompt.submit': [PromptSubmitInput, PromptSubmitResult]
    'prompt.suggest': [PromptSuggestInput, PromptSuggestResult]
    'session.append': [SessionAppendInput, SessionAppendResult]
    'session.attach': [SessionAttachInput, SessionAttachResult]
    'session.compact': [SessionCompactInput, SessionCompactResult]
    'session.detach': [SessionDetachInput, SessionDetachResult]
    'session.end': [SessionEndInput, SessionEndResult]
    'session.load': [SessionLoadInput, SessionLoadResult]
    'session.measure': [SessionMeasureInput, SessionMeasureResult]
    'session.receive': [SessionReceiveInput, SessionReceiveResult]
    'session.send': [SessionSendInput, SessionSendResult]
    'session.start': [SessionStartInput, SessionStartResult]
    'session.state': [SessionState, SessionStateResult]
    'session.stop': [SessionStopInput, SessionStopResult]
    'skill.prompt': [SkillPromptInput, SkillPromptResult]
    'telemetry.log': [TelemetryLogInput, TelemetryLogResult]
    'telemetry.mark': [TelemetryMarkInput, TelemetryMarkResult]
    'tool.call': [ToolCallInput, ToolCallResult]
    'tool.check': [ToolCheckInput, ToolCheckResult]
    'tool.describe': [ToolDescribeInput, ToolDescribeResult]
    'tool.judge': [ToolJudgeInput, ToolJudgeResult]
    'tool.offer': [ToolOfferInput, ToolOfferResult]
    'tool.run': [ToolCallInput, ToolCallResult]
    'turn.complete': [TurnCompleteInput, TurnCompleteResult]
    'turn.start': [TurnStartInput, TurnStartResult]
    'turn.step': [TurnStepInput, TurnStepResult]
    'ui.fault': [UiFaultInput, UiFaultResult]
    'ui.focus': [UiFocusInput, UiFocusResult]
    'ui.input': [UiInputArgument, UiInputResult]
    'ui.key': [UiKeyInput, UiKeyResult]
    'ui.message': [UiMessageArgument, UiMessageResult]
    'ui.offer': [UiOfferInput, UiOfferResult]
    'ui.pointer': [UiPointerInput, UiPointerResult]
    'ui.press': [UiPressArgument, UiPressResult]
    'ui.render': [RenderInput, RenderElement]
    'ui.resolve': [ResolveInput, ElementTable]
    'ui.scroll': [UiScrollInput, UiScrollResult]
    'ui.select': [UiSelectArgument, UiSelectResult]
    'ui.tip': [UiTipInput, UiTipResult]
    'vcs.detect': [VcsDetectInput, VcsDetectResult]
    'vcs.diff': [VcsDiffInput, VcsDiffResult]
    'vcs.isolate': [VcsIsolateInput, VcsIsolateResult]
    'vcs.list': [VcsListInput, VcsListResult]
    'vcs.release': [VcsReleaseInput, VcsReleaseResult]
    'vcs.status': [VcsStatusInput, VcsStatusResult]
  }

  type Column<Table extends Record<keyof Table, unknown[]>, I extends number> = { [N in keyof Table]: Table[N][I] }
  type EngineEventOf = Column<EngineEventTable, 0>
  type EngineResultOf = Column<EngineEventTable, 1>
  type OpEventOf = Column<CallTable, 0>
  type OpValueOf = Column<CallTable, 1>
  type OpEventName = keyof CallTable

  /** How a hook answers a call on `$`. A denied call rejects in its caller. */
  type ValueOrDeny<Value> = { value: Value; deny?: undefined } | { deny: string; value?: undefined }
  type OpEventResult<N extends OpEventName = OpEventName> = ValueOrDeny<OpValueOf[N]> &
    ([N] extends ['store.get'] ? { version?: number } : unknown)

  type CoreEventOf = EngineEventOf & ClassicEventOf & OpEventOf
  type CoreEventName = keyof CoreEventOf
  type EventOf = CoreEventOf & NounEventOf
  type EventName = keyof EventOf
  type ResultOf = EngineResultOf &
    ClassicResultOf & { [N in OpEventName]: OpEventResult<N> } & { [N in NounEventName]: NounEventResult<N> }
  /** The `e` of an event. */
  type Args<N extends EventName = EventName> = EventOf[N]
  /** What a hook on an event returns. */
  type EventResult<N extends EventName = EventName> = ResultOf[N]

  type ChunkOf = { 'turn.step': TurnStepChunk; 'process.spawn': ProcessSpawnChunk & { base64?: string } }
  /** Hooks on these events are async generators. */
  type StreamingEventName = keyof ChunkOf | (keyof NounChunkOf & string)
  type Chunk<N extends StreamingEventName = StreamingEventName> = (ChunkOf & NounChunkOf)[N]

  /** Where a caller gives less than a hook hears, because the engine fills in the rest. */
  type ShortCalls = {
    'agent.spawn': (input: AgentSpawnArgs) => Promise<AgentSpawnResult>
    'command.run': (input: CommandRunArgs) => Promise<CommandRunResult>
    'config.set': (input: ConfigSetArgs) => Promise<ConfigSetResult>
    'prompt.compose': (input?: PromptComposeArgs) => Promise<PromptComposeResult>
    'prompt.fill': (input: PromptFillArgs) => Promise<PromptFillResult>
    'prompt.submit': (input: PromptSubmitArgs) => Promise<PromptSubmitResult>
    'prompt.suggest': (input: PromptSuggestArgs) => Promise<PromptSuggestResult>
    'session.compact': (input?: SessionCompactArgs) => Promise<SessionCompactResult>
    'session.send': (input: SessionSendArgs) => Promise<SessionSendResult>
    'skill.prompt': (input: SkillPromptArgs) => Promise<SkillPromptResult>
    'tool.call': ToolCallOverloads
    'tool.check': (input: ToolCheckArgs) => Promise<ToolCheckResult>
    'turn.step': (input: TurnStepInput) => HookStream<TurnStepChunk, TurnStepResult>
    'ui.focus': (input: UiFocusArgs) => Promise<UiFocusResult>
    'ui.resolve': <E extends ResolveInput>(e: E) => Elements[E['surface']]
    'ui.scroll': (input: UiScrollArgs) => Promise<UiScrollResult>
  }
  /** The rest come from a person's keys and pointer, or from loading. */
  type RaisableEventName = Exclude<
    keyof EngineEventTable,
    | 'engine.create'
    | 'plugin.register'
    | `prompt.${'autocomplete' | 'change' | 'edit'}`
    | `ui.${'fault' | 'input' | 'key' | 'message' | 'pointer' | 'press' | 'select'}`
  >
  /** The engine's events as functions, by noun. */
  type EventCalls = {
    [Noun in Namespace<RaisableEventName>]: {
      [N in RaisableEventName as N extends `${Noun}.${infer Verb}` ? Verb : never]: N extends keyof ShortCalls
        ? ShortCalls[N]
        : (input: EngineEventOf[N]) => Promise<EngineResultOf[N]>
    }
  }
}
