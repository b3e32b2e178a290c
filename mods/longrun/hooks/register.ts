import type { EngineInterface, Register } from 'claude-code'
import { drawPane } from './pane.tsx'
import { currentSnapshot, ignore, type Panel, refresh } from './panel.ts'
import { sweep, withdraw } from './sessions.ts'
import { summary, type Words, wordsFor } from './words.ts'

const PANE = 'longrun'
const COMMAND = 'longrun'
const SPARE_COMMAND = 'longrun-panel'

function intervalMs(seconds: unknown): number {
  const isUsable = typeof seconds === 'number' && seconds >= 5 && Number.isFinite(seconds * 1000)
  return (isUsable ? seconds : 30) * 1000
}

/** Registers the first name that is free, and gives it. */
async function registerCommand($: EngineInterface, words: Words): Promise<string | undefined> {
  const { description, argumentHint } = words
  for (const name of [COMMAND, SPARE_COMMAND]) {
    try {
      await $.command.register({ name, description, argumentHint, immediate: true })
      if (name !== COMMAND) $.ui.log(words.renamed(name))
      return name
    } catch {
      // The name is taken. The timer and the status line work without one.
    }
  }
  return undefined
}

async function listSessions($: EngineInterface, panel: Panel): Promise<string> {
  await refresh($, panel)
  const ownId = await $.session.id()
  const lines = (await sweep($, await $.clock.now())).map(
    ({ headline, folder, sessionId }) =>
      `${headline}${sessionId === ownId ? ` · ${panel.words.thisSession}` : ''}\n  ${folder}`,
  )
  return lines.join('\n') || panel.words.noSessions
}

async function answer($: EngineInterface, panel: Panel, command: string, args = ''): Promise<string> {
  const { words } = panel
  switch (args.trim().toLowerCase()) {
    case '': {
      const snapshot = await refresh($, panel)
      await $.ui.open({ id: PANE, title: words.title, columns: 60, rows: 28 }).catch(ignore)
      return summary(snapshot, words)
    }
    case 'atualizar':
    case 'refresh':
      return summary(await refresh($, panel, true), words)
    case 'todas':
    case 'all':
      return listSessions($, panel)
    default:
      return words.usage(command)
  }
}

async function noteActivity($: EngineInterface, panel: Panel): Promise<void> {
  panel.sessionActiveAt = await $.clock.now()
}

export const register: Register = (on, options) => {
  const panel: Panel = {
    pasta: String(options.pasta ?? '').trim(),
    intervalMs: intervalMs(options.intervalo),
    words: wordsFor(options.language),
    sessionActiveAt: 0,
  }
  let ownCommand: string | undefined = COMMAND
  let timer: { cancel(): void } | undefined

  on('session.start', async ($, e, next) => {
    panel.cwd = e.cwd
    timer?.cancel()
    timer = $.clock.every(panel.intervalMs, () => {
      if (!panel.pending) refresh($, panel).catch(ignore)
    })
    ownCommand = await registerCommand($, panel.words)
    await refresh($, panel)
      .then(({ readAt }) => sweep($, readAt))
      .catch(ignore)
    return next(e)
  })

  // These bring a new session id and an empty `$.state`, but no `session.start`.
  on('classic.SessionStart', { source: ['clear', 'resume', 'fork'] }, ($, e, next) => {
    panel.statusLine = undefined
    refresh($, panel).catch(ignore)
    return next(e)
  })

  on('session.end', async ($, e, next) => {
    await withdraw($, e.sessionId).catch(ignore)
    return next(e)
  })

  on('turn.start', async ($, e, next) => {
    await noteActivity($, panel)
    return next(e)
  })

  on('tool.call', async ($, e, next) => {
    await noteActivity($, panel)
    return next(e)
  })

  on('turn.complete', async ($, e, next) => {
    await noteActivity($, panel)
    return next(e)
  })

  on('command.run', { command: [COMMAND, SPARE_COMMAND] }, async ($, e, next) => {
    // After a clash the name is another's, who answers first.
    const theirs = e.command === ownCommand ? undefined : await next(e).catch(ignore)
    return theirs ?? { text: await answer($, panel, e.command, e.args) }
  })

  on('ui.render', { component: 'Pane', requestId: PANE }, async ($, e) => {
    const canvas = {
      ui: $.ui.resolve(e),
      words: panel.words,
      columns: Math.max(16, e.props.bodyColumns ?? 60),
      rows: e.props.scroll?.bodyRows ?? 28,
      onRefresh: () => refresh($, panel, true),
    }
    return drawPane(canvas, await currentSnapshot($, panel))
  })
}
