import { METHODS, type Support } from './methods.ts'

interface EventRow {
  readonly support: Support
  /** Fields of `e` that a hook may not rewrite. */
  readonly pinned?: readonly string[]
}

const live = (...pinned: string[]): EventRow => ({ support: 'live', pinned })
const testOnly = (...pinned: string[]): EventRow => ({ support: 'test-only', pinned })

/** Events that the engine raises. They are answered with their own result, where a call is answered `{ value }`. */
export const ENGINE_EVENTS: Readonly<Record<string, EventRow>> = {
  'agent.offer': testOnly(),
  'agent.report': testOnly(),
  'agent.spawn': testOnly(),
  'attribution.text': testOnly(),
  'command.describe': live('command', 'immediate', 'provider'),
  'command.run': live('command', 'origin', 'presentation'),
  'config.describe': live('key', 'provider'),
  'config.set': live('key', 'previous', 'provider', 'origin'),
  'engine.create': live(),
  'plugin.register': live('name', 'tier', 'root'),
  'prompt.attachment': testOnly(),
  'prompt.autocomplete': testOnly(),
  'prompt.change': testOnly(),
  'prompt.compose': testOnly(),
  'prompt.context': live(),
  'prompt.edit': testOnly(),
  'prompt.fill': live('origin'),
  'prompt.mention': testOnly(),
  'prompt.section': testOnly(),
  'prompt.submit': live('origin'),
  'prompt.suggest': testOnly('origin'),
  'session.append': live('door', 'origin', 'uuid'),
  'session.attach': testOnly(),
  'session.compact': live('trigger'),
  'session.detach': testOnly(),
  'session.end': live(),
  'session.load': testOnly(),
  'session.measure': live(),
  'session.receive': testOnly('origin'),
  'session.send': testOnly('origin'),
  'session.start': live(),
  'session.state': testOnly(),
  'session.stop': testOnly(),
  'skill.prompt': testOnly(),
  'telemetry.log': testOnly(),
  'telemetry.mark': testOnly(),
  'tool.call': live('tool', 'tool_use_id'),
  'tool.check': live('tool'),
  'tool.describe': testOnly('tool'),
  'tool.judge': testOnly(),
  'tool.offer': testOnly(),
  'tool.run': live('tool', 'tool_use_id'),
  'turn.complete': live('turnId'),
  'turn.start': live('turnId'),
  'turn.step': live('turnId', 'index'),
  'ui.fault': testOnly(),
  'ui.focus': testOnly(),
  'ui.input': live('plugin'),
  'ui.key': testOnly(),
  'ui.message': testOnly(),
  'ui.offer': testOnly(),
  'ui.pointer': testOnly(),
  'ui.press': live('plugin'),
  'ui.render': live('surface', 'component', 'requestId'),
  'ui.resolve': live('surface', 'component'),
  'ui.scroll': testOnly(),
  'ui.select': live('plugin'),
  'ui.tip': testOnly(),
  'vcs.detect': testOnly(),
  'vcs.diff': testOnly(),
  'vcs.isolate': testOnly(),
  'vcs.list': testOnly(),
  'vcs.release': testOnly(),
  'vcs.status': testOnly(),

  'classic.ConfigChange': testOnly(),
  'classic.CwdChanged': testOnly(),
  'classic.DirectoryAdded': testOnly(),
  'classic.Elicitation': testOnly(),
  'classic.ElicitationResult': testOnly(),
  'classic.FileChanged': testOnly(),
  'classic.InstructionsLoaded': testOnly(),
  'classic.Interrupt': testOnly(),
  'classic.MessageDisplay': testOnly(),
  'classic.Notification': testOnly(),
  'classic.PermissionDenied': testOnly(),
  'classic.PermissionRequest': live(),
  'classic.PostCompact': live(),
  'classic.PostModelSwitch': testOnly(),
  'classic.PostToolBatch': testOnly(),
  'classic.PostToolUse': live(),
  'classic.PostToolUseFailure': live(),
  'classic.PreCompact': live(),
  'classic.PreModelSwitch': testOnly(),
  'classic.PreSkillShellCommand': testOnly(),
  'classic.PreToolUse': live(),
  'classic.SessionEnd': live(),
  'classic.SessionStart': live(),
  'classic.Setup': testOnly(),
  'classic.Stop': live(),
  'classic.StopFailure': live(),
  'classic.SubagentStart': testOnly(),
  'classic.SubagentStop': testOnly(),
  'classic.TaskCompleted': testOnly(),
  'classic.TaskCreated': testOnly(),
  'classic.TeammateIdle': testOnly(),
  'classic.UserPromptExpansion': testOnly(),
  'classic.UserPromptSubmit': live(),
  'classic.WorktreeCreate': testOnly(),
  'classic.WorktreeRemove': testOnly(),
}

export const isEngineEvent = (name: string): boolean => Object.hasOwn(ENGINE_EVENTS, name)

/** Events that a call on `$` raises and that are answered `{ value }` or `{ deny }`. */
export const CALL_EVENTS: readonly string[] = Object.entries(METHODS)
  .filter(([name, row]) => row.event === undefined && !isEngineEvent(name))
  .map(([name]) => name)

export const EVENT_NAMES: readonly string[] = [...Object.keys(ENGINE_EVENTS), ...CALL_EVENTS]
