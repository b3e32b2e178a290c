// A repository's own files can make git run a program, and mods call git in any folder that the person opens.
import type { ProcessRequest } from '../worlds/world.ts'

type Environment = ProcessRequest['env']

/** A hook may also be set in the config, where `core.hooksPath` does not reach it. */
const HOOKS = `applypatch-msg pre-applypatch post-applypatch pre-commit pre-merge-commit prepare-commit-msg commit-msg
  post-commit pre-rebase post-checkout post-merge pre-push pre-receive update proc-receive post-receive post-update
  reference-transaction push-to-checkout pre-auto-gc post-rewrite sendemail-validate fsmonitor-watchman p4-changelist
  p4-prepare-changelist p4-post-changelist p4-pre-submit post-index-change`.split(/\s+/)

const CONFIG = [
  'core.hooksPath=/dev/null',
  ...HOOKS.map(hook => `hook.${hook}.enabled=false`),
  'core.fsmonitor=',
  'core.askPass=',
  'core.alternateRefsCommand=true',
  'protocol.ext.allow=never',
  'submodule.recurse=false',
  // Either can start `gpg.program`.
  'log.showSignature=false',
  'format.pretty=medium',
  'mailmap.blob=',
  'gc.auto=0',
  'maintenance.auto=false',
  'diff.autoRefreshIndex=false',
  'fetch.bundleURI=',
  'help.autocorrect=0',
]

const VARIABLES = {
  GIT_LFS_SKIP_SMUDGE: '1',
  GIT_NO_LAZY_FETCH: '1',
  GIT_NO_REPLACE_OBJECTS: '1',
  GIT_PROXY_COMMAND: '',
  GIT_TERMINAL_PROMPT: '0',
}

/** The environment of a mod's process. The mod's own variables and `-c` options have the last word. */
export function environmentFor(
  [program = '']: readonly string[],
  inherited: Environment,
  own?: Environment,
): Environment {
  // In Node 20, spreads of this many variables would be a tenth of a simulated poller's time.
  if (!/(^|[\\/])git(\.exe)?$/i.test(program)) return Object.assign({}, inherited, own)
  // This is how git hands `-c` to its children. GIT_CONFIG_COUNT would do nothing before git 2.31.
  const config = [inherited.GIT_CONFIG_PARAMETERS, ...CONFIG.map(entry => `'${entry}'`), own?.GIT_CONFIG_PARAMETERS]
  return Object.assign({}, inherited, VARIABLES, own, { GIT_CONFIG_PARAMETERS: config.filter(Boolean).join(' ') })
}
