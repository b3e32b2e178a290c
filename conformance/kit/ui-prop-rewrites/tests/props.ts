const onScreen = { first: 0, last: 1, of: 2 }
const call = { tool_use_id: 't', tool: 'Bash', input: {}, output: {}, isRunning: false, isErrored: false, isInterrupted: false }

export const PROPS = {
  AgentRow: { id: 'a', label: 'l', type: 't', status: 'running', rowIds: [], isHidden: false, body: 'b', columns: 80 },
  AskUserQuestion: { tool: 'AskUserQuestion', questions: [], tool_use_id: 't', metadataSource: 's' },
  AssistantMessage: { text: 'a', isFirstOfReply: true, isSummary: true, onScreen },
  CodeBlock: { source: 's', language: 'js', isClosed: true },
  CommandOutput: { command: 'c', args: '', text: 't', isErrored: false, onScreen },
  InfoNotice: { text: 't', command: 'c', onScreen },
  Placeholder: { text: 't', file: 'f', sessionId: 's' },
  PromptHint: { hint: 'h', tail: 't', isDraft: false, isWorking: false, isShellMode: true },
  SessionMode: { modes: [] },
  Spinner: { word: 'w', message: 'm', suffix: '…', mode: 'thinking' },
  StatusLine: { text: 't', columns: 80, maxRows: 2, isManaged: false, isWorking: false },
  ToolGroup: { calls: [], isActive: false, isExpanded: false, isCallsOnly: false, onScreen },
  ToolProgress: { tool_use_id: 't', kind: 'background_hint', hint: 'h' },
  ToolResult: { tool: 'Bash', tool_use_id: 't', output: {}, isErrored: false, isExpanded: false, onScreen },
  ToolUse: { ...call, isExpanded: false, onScreen },
  TurnDuration: { word: 'w', durationMs: 1, isExpanded: false, waitingFor: { agents: [], workflows: 0 }, onScreen },
  UserMessage: { text: 'a', origin: { kind: 'composer' }, isExpanded: false, from: { name: 'n' }, task: { id: 'i' }, onScreen },
  Welcome: { version: '1', model: 'm', plan: 'p', cwd: '/', agent: 'a', isLive: true },
}
