// For each prop: another value of its type, another type, null, and left out.
// Y reaches the next hook, K is put back, and - is refused.
export const OUTCOMES = {
  AgentRow: 'id:---- label:Y--- type:---- status:---- rowIds:---- isHidden:Y--- body:Y--Y columns:----',
  AskUserQuestion: 'tool:Y--- questions:Y--- tool_use_id:---K metadataSource:Y--Y',
  AssistantMessage: 'text:Y--- isFirstOfReply:Y--- isSummary:---- onScreen:----',
  CodeBlock: 'source:Y--- language:Y--- isClosed:----',
  CommandOutput: 'command:---- args:Y--- text:Y--- isErrored:Y--- onScreen:----',
  InfoNotice: 'text:Y--- command:Y-Y- onScreen:----',
  Placeholder: 'text:Y-Y- file:---- sessionId:----',
  PromptHint: 'hint:Y--- tail:Y--Y isDraft:Y--- isWorking:Y--- isShellMode:Y---',
  SessionMode: 'modes:Y---',
  Spinner: 'word:Y--- message:Y-Y- suffix:Y--Y mode:Y---',
  StatusLine: 'text:Y-Y- columns:---- maxRows:---- isManaged:---- isWorking:----',
  ToolGroup: 'calls:---- isActive:Y--- isExpanded:Y--- isCallsOnly:Y--Y onScreen:----',
  ToolProgress: 'tool_use_id:---- kind:---- hint:Y---',
  ToolResult: 'tool:Y--- tool_use_id:---- output:YYYY isErrored:Y--- isExpanded:Y--Y onScreen:----',
  ToolUse: 'tool_use_id:---- tool:Y--- input:YYYY output:YYYY isRunning:Y--- isErrored:Y--- isInterrupted:Y--- isExpanded:Y--Y onScreen:----',
  TurnDuration: 'word:Y--- durationMs:Y--- isExpanded:Y--Y waitingFor:Y--Y onScreen:----',
  UserMessage: 'text:Y--- origin:---- isExpanded:---- from:---- task:---- onScreen:----',
  Welcome: 'version:Y--- model:Y--- plan:Y--- cwd:Y--- agent:Y-Y- isLive:Y---',
}
