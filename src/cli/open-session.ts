import path from 'node:path'
import { checkDenials } from '../api/denials.ts'
import { Scheduler } from '../kernel/loop/scheduler.ts'
import { openCache } from '../plugin/cache.ts'
import { readMcpFlags } from '../plugin/mcp-config.ts'
import { readPlugin } from '../plugin/plugin.ts'
import { readSettings, type Settings } from '../plugin/settings.ts'
import { environmentOf, parseSettingSources } from '../plugin/trust.ts'
import { Session, type SessionOptions } from '../session/session.ts'
import { chooseModel } from '../worlds/model-choice.ts'
import { realClock } from '../worlds/real/clock.ts'
import { type RealWorld, realWorld } from '../worlds/real/index.ts'
import type { SessionFlags } from './flags.ts'

export type LiveSession = Session & { readonly world: RealWorld }

/** A session on the real machine, not yet started. After `session.end()`, call `session.world.close()`. */
export async function openSession(
  flags: SessionFlags,
  more: Partial<SessionOptions> = {},
  { usesApi = true } = {},
): Promise<LiveSession> {
  const {
    pluginDir = [],
    settings: flag,
    settingSources,
    mcpConfig = [],
    strictMcpConfig: isStrict,
    modelScript: scriptFile,
    deny = [],
    stallLimit,
    continue: continues,
    resume,
    sessionId,
    sessionPersistence,
    ...agent
  } = flags
  const { env } = process
  const cwd = process.cwd()
  const listed = env.CLAUDE_CODE_PLUGIN_DIRS?.split(path.delimiter).filter(Boolean) ?? []
  const named = settingSources && parseSettingSources(settingSources)
  const { settings = (): Settings => readSettings({ cwd, env, flag, named }) } = more
  const keys = usesApi ? { ...env, ...environmentOf(settings()) } : {}
  const model = await chooseModel({ scriptFile, env: keys, clock: realClock })
  const cache = openCache(env)
  const session: Session = new Session({
    world: realWorld({ env, model, warn: text => session.kernel.trace.emit('notice', { text }) }),
    scheduler: new Scheduler({ stallMs: stallLimit && Math.round(stallLimit * 1000) }),
    dirs: [...pluginDir, ...listed],
    readPlugin: dir => readPlugin(dir, cache),
    settings,
    transcripts: { continue: continues, resume, sessionId, sessionPersistence },
    mcp: { servers: readMcpFlags(mcpConfig, cwd), readsProject: true, isStrict },
    watches: Boolean(more.surface) || /^(1|true)$/i.test(env.CLAUDE_CODE_PLUGIN_DIR_WATCH ?? ''),
    ...{ cwd, agent, denied: checkDenials(deny), ...more },
  })
  // Ahead of the start, so that a wrong id is told before a screen opens.
  await session.transcripts.open()
  return session as LiveSession
}
