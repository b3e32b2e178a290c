import fs from 'node:fs'
import type { Tool } from '../agent/tools/tool.ts'
import { checkDenials } from '../api/denials.ts'
import { InputError } from '../base/errors.ts'
import { Scheduler } from '../kernel/loop/scheduler.ts'
import type { TraceRecord } from '../kernel/trace.ts'
import { parseServers } from '../plugin/mcp-config.ts'
import { readSettings, type Settings, settingsOf } from '../plugin/settings.ts'
import { environmentOf } from '../plugin/trust.ts'
import { describeFailure, FailureLog } from '../session/failures.ts'
import { Session } from '../session/session.ts'
import { apiModel } from '../worlds/model-choice.ts'
import { realWorld } from '../worlds/real/index.ts'
import type * as Api from './api.d.ts'
import { HostScreen } from './host-screen.ts'
import { hostedWorld } from './hosted-world.ts'
import type { AskHost, HostSide, Setup } from './wire.ts'

export interface Host extends Pick<HostSide, 'event' | 'trace'> {
  readonly ask: AskHost
}

export interface HostedSession {
  readonly session: Session
  readonly screen: HostScreen
  close(): Promise<void>
}

/** A record without the kernel's live objects. */
function plain(record: TraceRecord): Api.TraceRecord {
  const { cause, mod } = record as Partial<TraceRecord<'call'>>
  const copy: Api.Fields = { ...record }
  if (cause) copy.cause = { class: mod ? cause.classFor(mod) : cause.root.class, label: cause.root.label }
  if (record.type === 'timer') {
    const { id, kind, ms, position, dueAt, ticks } = record.timer
    copy.timer = { id, kind, ms, position, dueAt, ticks }
  }
  return copy as Api.TraceRecord
}

function relayEvents({ kernel, screen, agent }: Session, host: Host, { isTraced }: Setup): FailureLog {
  if (isTraced) kernel.trace.listenRedacted(record => host.trace(plain(record)))
  kernel.trace.listenRedacted(({ mod, text }) => host.event({ kind: 'notice', mod, text }), ['notice'])
  screen.listen(event => {
    if (event.kind === 'status') host.event({ kind: 'status', mod: event.plugin, text: event.text })
    if (event.kind === 'log' || event.kind === 'toast')
      host.event({ kind: event.kind, mod: event.plugin, text: event.text })
  })
  agent.listen(event => {
    if (event.kind === 'text' && !event.agentId) host.event(event)
    if (event.kind === 'tool' || event.kind === 'tool-result') host.event(event)
    if (event.kind === 'result') host.event({ kind: 'turn', text: event.outcome.text, isError: event.outcome.isError })
  })
  return new FailureLog(kernel.trace, failure =>
    host.event({ kind: 'failure', mod: failure.mod, text: describeFailure(failure) }),
  )
}

/** Whatever the host does not answer, or fails at, is a no. */
function relayQuestions({ screen, agent }: Session, { ask }: Host): void {
  let asked: unknown
  screen.listen(async () => {
    const { question: open } = screen
    if (!open || open === asked) return
    asked = open
    const { plugin: mod, question, options } = open
    const answer = await ask('answer', [{ mod, question, options }]).catch(() => undefined)
    if (typeof answer === 'string') open.answer(answer)
    else open.dismiss()
  })
  agent.listen(async event => {
    if (event.kind !== 'permission') return
    const { id, tool, input } = event
    event.answer((await ask('permit', [{ id, tool, input }]).catch(() => false)) === true ? 'once' : 'no')
  })
}

/** Only the files that the host names are read. */
function settingsFor({ cwd, env, settings: flag = {}, settingSources: named = [] }: Setup): Settings {
  const { bySource, files } = readSettings({ cwd, env, only: named })
  return settingsOf({ ...bySource, flag }, { files, named, installed: 'flag' })
}

/** The session that the CLI runs, with the host in the place of the flags and the terminal. */
export async function startHosted(setup: Setup, host: Host): Promise<HostedSession> {
  const { env, cwd, mods: dirs, spend, maxRequests, maxUnattended, modelName: model, allowedTools = [] } = setup
  if (!setup.hasFiles && !fs.existsSync(cwd)) throw new InputError('no such folder, for cwd', { file: cwd })
  const machine = realWorld({
    env,
    model: apiModel({ ...env, ...environmentOf(settingsFor(setup)) }),
    warn: text => host.event({ kind: 'notice', mod: undefined, text }),
  })
  const tools = setup.tools?.map(
    (tool): Tool => ({ ...tool, run: (input, { signal }) => host.ask(`tool.${tool.name}.run`, [input], signal) }),
  )
  // A host that keeps the data itself does not expect conversations on this disk.
  const { resume, sessionId, sessionPersistence = !setup.hasFiles && !setup.supplied.includes('store.get') } = setup
  const session = new Session({
    ...{ cwd, dirs, world: hostedWorld(machine, setup, host.ask), watches: setup.watch },
    scheduler: new Scheduler({ stallMs: setup.stallLimitMs }),
    settings: () => settingsFor(setup),
    surface: setup.isInteractive ? 'terminal' : null,
    mcp: {
      servers: parseServers(setup.mcpServers ?? {}, 'mcpServers'),
      readsProject: setup.settingSources?.includes('project'),
    },
    denied: checkDenials(setup.deny ?? []),
    transcripts: { continue: setup.continue, resume, sessionId, sessionPersistence },
    agent: {
      model,
      system: setup.system,
      spend,
      maxRequests,
      maxUnattended,
      tools,
      allowedTools: [...allowedTools, ...(tools ?? []).map(({ name }) => name)],
    },
  })
  const failures = relayEvents(session, host, setup)
  relayQuestions(session, host)
  const screen = new HostScreen(session, host.event)
  const close = (): Promise<void> => session.end().finally(() => machine.close())

  await session.start()
  const unloaded = failures.all().filter(({ failure }) => failure.where === 'load')
  if (unloaded.length === 0) return { session, screen, close }
  await close()
  throw new InputError(unloaded.map(({ failure }) => describeFailure(failure)).join('\n'))
}
