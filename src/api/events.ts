import { METHODS, type Support } from './methods.ts'

interface RewriteRules {
  /** Fields of `e` that a hook may not rewrite. */
  readonly pinned: readonly string[]
  /** Fields that are put back when a hook passes on an `e` without them. */
  readonly restored: readonly string[]
}

interface EventRow extends RewriteRules {
  readonly support: Support
}

/** `name` is pinned, `name?` is pinned and restored, and `+name` is only restored. */
function rules(fields = ''): RewriteRules {
  const words = fields.split(' ').filter(Boolean)
  const bare = (word: string) => word.replace(/[+?]/, '')
  return {
    pinned: words.filter(word => !word.startsWith('+')).map(bare),
    restored: words.filter(word => word !== bare(word)).map(bare),
  }
}

const live = (fields?: string): EventRow => ({ support: 'live', ...rules(fields) })
const testOnly = (fields?: string): EventRow => ({ support: 'test-only', ...rules(fields) })

const ENVELOPE = 'hook_event_name session_id transcript_path cwd'

/** Events that the engine raises. They are answered with their own result, where a call is answered `{ value }`. */
export const ENGINE_EVENTS: Readonly<Record<string, EventRow>> = {
  'agent.offer': testOnly('agent source provider? agentId?'),
  'agent.report': testOnly('agentId parentAgentId? copiedTo? subagentType provider? status'),
  'agent.spawn': testOnly('tool_use_id provider? parentModel parentAgentId? permissionMode fork name'),
  'attribution.text': testOnly('kind'),
  'command.describe': live('command immediate provider?'),
  'command.run': live('command origin presentation?'),
  'config.describe': live('key provider?'),
  'config.set': live('key previous? provider? origin?'),
  'engine.create': live(),
  'plugin.register': live('name tier root'),
  'prompt.attachment': testOnly('type origin? agentId? detail?'),
  'prompt.autocomplete': testOnly('text? cursor? token? start?'),
  'prompt.change': testOnly('text cursor origin'),
  'prompt.compose': live('model?'),
  'prompt.context': live('+instructionFiles'),
  'prompt.edit': testOnly('origin? key?'),
  'prompt.fill': live('origin? +mode'),
  'prompt.mention': testOnly('mention? agentId?'),
  'prompt.section': live('name'),
  'prompt.submit': live('origin wait command? isMeta? +attachments'),
  'prompt.suggest': live('origin?'),
  'session.append': live('door origin uuid agentId?'),
  'session.attach': testOnly('surface clientId viewport?'),
  'session.compact': live('trigger? agentId?'),
  'session.detach': testOnly('surface clientId reason'),
  'session.end': live('reason sessionId resume'),
  'session.load': testOnly('id? messages?'),
  'session.measure': live('context rateLimits cost promptCache changed'),
  'session.receive': testOnly('origin event agentId?'),
  'session.send': testOnly('origin agentId?'),
  'session.start': live(),
  'session.state': testOnly('status waitingFor'),
  'session.stop': testOnly('isTurnRunning source? via?'),
  'skill.prompt': testOnly('skill source? pluginName? path? +frontmatter'),
  'telemetry.log': live('to?'),
  'telemetry.mark': live(),
  'tool.call': live('tool tool_use_id? agentId? $shadowed'),
  'tool.check': live('tool input tool_use_id? agentId?'),
  'tool.describe': live('tool provider? mcpServer?'),
  'tool.judge': testOnly('tool input tool_use_id? agentId?'),
  'tool.offer': live('tool provider? for? agentId? subagentType?'),
  'tool.run': live('tool tool_use_id agentId? requestMeta?'),
  'turn.complete': live('agentId?'),
  'turn.start': live('agentId?'),
  'turn.step': live('turnId index messageCount agentId?'),
  'ui.fault': testOnly(),
  'ui.focus': live('component? requestId? plugin? origin?'),
  'ui.input': live('plugin'),
  'ui.key': testOnly(),
  'ui.message': testOnly(),
  'ui.offer': testOnly('kind? place? id?'),
  'ui.pointer': testOnly(),
  'ui.press': live('plugin'),
  'ui.render': live('surface component requestId'),
  'ui.resolve': testOnly('surface component'),
  'ui.scroll': testOnly('component? requestId? by? bodyRows? contentRows? origin? pointer?'),
  'ui.select': live('plugin'),
  'ui.tip': testOnly('+candidates'),
  'vcs.detect': testOnly('path'),
  'vcs.diff': testOnly('path? vcs? base? paths? isStatOnly?'),
  'vcs.isolate': testOnly('name? from? for? agentId? parentAgentId? base?'),
  'vcs.list': testOnly('path?'),
  'vcs.release': testOnly('path? name? vcs? agentId? isDiscard? reason?'),
  'vcs.status': testOnly('path? name? vcs? since? agentId?'),

  'classic.ConfigChange': testOnly(ENVELOPE),
  'classic.CwdChanged': testOnly(ENVELOPE),
  'classic.DirectoryAdded': testOnly(ENVELOPE),
  'classic.Elicitation': testOnly(ENVELOPE),
  'classic.ElicitationResult': testOnly(ENVELOPE),
  'classic.FileChanged': live(ENVELOPE),
  'classic.InstructionsLoaded': testOnly(ENVELOPE),
  'classic.Interrupt': testOnly(ENVELOPE),
  'classic.MessageDisplay': testOnly(ENVELOPE),
  'classic.Notification': testOnly(ENVELOPE),
  'classic.PermissionDenied': testOnly(ENVELOPE),
  'classic.PermissionRequest': live(ENVELOPE),
  'classic.PostCompact': live(ENVELOPE),
  'classic.PostModelSwitch': testOnly(ENVELOPE),
  'classic.PostToolBatch': live(ENVELOPE),
  'classic.PostToolUse': live(ENVELOPE),
  'classic.PostToolUseFailure': live(ENVELOPE),
  'classic.PreCompact': live(ENVELOPE),
  'classic.PreModelSwitch': testOnly(ENVELOPE),
  'classic.PreSkillShellCommand': testOnly(ENVELOPE),
  'classic.PreToolUse': live('tool tool_use_id?'),
  'classic.SessionEnd': live(ENVELOPE),
  'classic.SessionStart': live(ENVELOPE),
  'classic.Setup': testOnly(ENVELOPE),
  'classic.Stop': live(ENVELOPE),
  'classic.StopFailure': live(ENVELOPE),
  'classic.SubagentStart': testOnly(ENVELOPE),
  'classic.SubagentStop': testOnly(ENVELOPE),
  'classic.TaskCompleted': testOnly(ENVELOPE),
  'classic.TaskCreated': testOnly(ENVELOPE),
  'classic.TeammateIdle': testOnly(ENVELOPE),
  'classic.UserPromptExpansion': testOnly(ENVELOPE),
  'classic.UserPromptSubmit': live(ENVELOPE),
  'classic.WorktreeCreate': testOnly(ENVELOPE),
  'classic.WorktreeRemove': testOnly(ENVELOPE),
}

export const isEngineEvent = (name: string): boolean => Object.hasOwn(ENGINE_EVENTS, name)

/** Events that a call on `$` raises and that are answered `{ value }` or `{ deny }`. */
export const CALL_EVENTS: readonly string[] = Object.entries(METHODS)
  .filter(([name, row]) => row.event === undefined && !isEngineEvent(name))
  .map(([name]) => name)

export const EVENT_NAMES: readonly string[] = [...Object.keys(ENGINE_EVENTS), ...CALL_EVENTS]

const CALL_RULES: Readonly<Record<string, RewriteRules>> = {
  'env.get': rules('name'),
  'env.set': rules('name'),
  'fs.remove': rules('+ifVersion'),
  'fs.write': rules('+ifVersion'),
  'mcp.connect': rules('server provider?'),
  'settings.read': rules('source? +layers'),
  'state.get': rules('plugin key id?'),
  'state.set': rules('plugin key id?'),
  'store.delete': rules('+ifVersion'),
  'store.get': rules('+isVersioned'),
  'store.set': rules('+ifVersion'),
  'tool.register': rules('name'),
  'ui.blit': rules('requestId key'),
  'ui.close': rules('id origin'),
  'ui.open': rules('id'),
}

const RULES = new Map(Object.entries({ ...ENGINE_EVENTS, ...CALL_RULES }))
const FREE = rules()

export const rewriteRulesOf = (event: string): RewriteRules => RULES.get(event) ?? FREE
