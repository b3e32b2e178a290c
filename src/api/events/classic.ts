import * as is from '../checks.ts'
import { live, type Rows, testOnly } from '../row.ts'
import { maybeFlag, maybeText } from './shared.ts'
import { WHY } from './why-test-only.ts'

const BLOCKING = ['gate', 'holdsQueue'] as const
const hook = {
  pinned: ['hook_event_name', 'session_id', 'transcript_path', 'cwd'],
  result: {
    block: maybeText,
    preventContinuation: is.optional(is.oneOf(true)),
    stopReason: maybeText,
    additionalContext: is.optional(is.strings),
    sessionTitle: maybeText,
    suppressOriginalPrompt: maybeFlag,
    initialUserMessage: maybeText,
    watchPaths: is.optional(is.strings),
    reloadSkills: maybeFlag,
    decision: is.optional(is.objectWith({ behavior: is.oneOf('allow', 'deny') })),
    retry: maybeFlag,
    displayContent: maybeText,
    worktreePath: maybeText,
  },
} as const
const stop = { ...hook, prompting: ['block', 'additionalContext'] } as const

export const CLASSIC = {
  'classic.ConfigChange': live.event(['unattended', ...BLOCKING], hook),
  'classic.CwdChanged': live.event(['perTurn', ...BLOCKING], hook),
  'classic.DirectoryAdded': testOnly.because('There is no `/add-dir`').event(['unattended', ...BLOCKING], hook),
  'classic.Elicitation': live.event(['unattended', ...BLOCKING], hook),
  'classic.ElicitationResult': live.event(['unattended', ...BLOCKING], hook),
  'classic.FileChanged': live.event(['unattended', ...BLOCKING], hook),
  'classic.InstructionsLoaded': live.event(['unattended', ...BLOCKING], hook),
  'classic.Interrupt': live.event(['unattended', ...BLOCKING], hook),
  'classic.MessageDisplay': live.event(['unattended', ...BLOCKING], hook),
  'classic.Notification': live.event(['unattended', ...BLOCKING], hook),
  'classic.PermissionDenied': testOnly.because(WHY.noClassifier).event(['perTurn', ...BLOCKING], hook),
  'classic.PermissionRequest': live.event(['perTurn', ...BLOCKING], hook),
  'classic.PostCompact': live.event(['perTurn', ...BLOCKING], hook),
  'classic.PostModelSwitch': live.event(['unattended', ...BLOCKING], hook),
  'classic.PostToolBatch': live.event(['perTurn', ...BLOCKING], hook),
  'classic.PostToolUse': live.event(['perTurn', ...BLOCKING], hook),
  'classic.PostToolUseFailure': live.event(['perTurn', ...BLOCKING], hook),
  'classic.PreCompact': live.event(['perTurn', ...BLOCKING], hook),
  'classic.PreModelSwitch': live.event(['unattended', ...BLOCKING], hook),
  'classic.PreSkillShellCommand': live.event(['perTurn', ...BLOCKING], hook),
  'classic.PreToolUse': live.event(['perTurn', ...BLOCKING, 'indirect', 'admitsTool'], {
    pinned: ['tool'],
    kept: ['tool_use_id'],
    result: { deny: maybeText, ask: maybeText },
  }),
  'classic.SessionEnd': live.event(['unattended', ...BLOCKING], hook),
  'classic.SessionStart': live.event(['unattended', ...BLOCKING], { ...hook, prompting: ['initialUserMessage'] }),
  'classic.Setup': testOnly.because('There is no `--init` or `--maintenance`').event(['unattended', ...BLOCKING], hook),
  'classic.Stop': live.event(['perTurn', ...BLOCKING, 'refusesPrompts', 'prolongs'], stop),
  'classic.StopFailure': live.event(['perTurn', ...BLOCKING, 'aboutAgent'], hook),
  'classic.SubagentStart': live.event(['perTurn', ...BLOCKING, 'aboutAgent'], hook),
  'classic.SubagentStop': live.event(['perTurn', ...BLOCKING, 'prolongs'], stop),
  'classic.TaskCompleted': live.event(['perTurn', ...BLOCKING], hook),
  'classic.TaskCreated': live.event(['perTurn', ...BLOCKING], hook),
  'classic.TeammateIdle': testOnly.because(WHY.noPeers).event(['unattended', ...BLOCKING], hook),
  'classic.UserPromptExpansion': live.event(['perTurn', ...BLOCKING], hook),
  'classic.UserPromptSubmit': live.event(['perTurn', ...BLOCKING], hook),
  'classic.WorktreeCreate': testOnly.because(WHY.noIsolation).event(['unattended', ...BLOCKING], hook),
  'classic.WorktreeRemove': testOnly.because(WHY.noIsolation).event(['unattended', ...BLOCKING], hook),
} satisfies Rows<'classic'>
