// @ts-nocheck: stubs send only the fields that the mod reads
// Stands in for the engine: a project in memory, a clock, a store, and a record of what the mod did.
import { mock } from 'claude-code/testing'

export const RUN = '/project/longrun/2026-03-02-search'
export const NOON = new Date(2026, 2, 2, 12, 0).getTime()
export const MINUTE = 60_000

export const GOAL =
  '# Goal — search\n- **Início:** 2026-03-02 09:30 · **Agente:** Claude\n## Resultado\nSearch is fast.\n'
export const PLAN = '# Plano\n- [x] Measure\n- [ ] Build the index\n- [ ] Switch over\n'

export function project($, on, initial = { 'goal.md': GOAL, 'plan.md': PLAN }, stored = {}) {
  const clock = mock.clock(on, { now: NOON })
  const files = new Map()
  const store = new Map(Object.entries(stored))
  const seen = { reads: [], toasts: [], notices: [], statuses: [], logs: [], commands: [], opened: [], processes: [] }
  const engine = { sessionId: 'one', takenNames: [], gitMs: 0, git: '## main...origin/main\n M a.ts\n?? b.ts\n' }

  const absolute = path => (path.startsWith('/') ? path : `${RUN}/${path}`)
  let writes = 0
  const write = (path, text) => files.set(absolute(path), { text, mtimeMs: clock.now() - 1 + ++writes / 1000 })
  for (const [path, text] of Object.entries(initial)) write(path, text)

  const below = folder => [...files.keys()].filter(path => path.startsWith(`${folder}/`))
  const record = (list, pick) => (_, e) => {
    list.push(pick(e))
    return { value: undefined }
  }

  on('fs.exists', (_, e) => ({ value: files.has(e.path) || below(e.path).length > 0 }))
  on('fs.list', (_, e) => {
    if (engine.isDiskFailing) return { deny: 'EIO' }
    const names = new Set(below(e.path).map(path => path.slice(e.path.length + 1).split('/')[0]))
    const entry = name => {
      const file = files.get(`${e.path}/${name}`)
      return {
        name,
        kind: file ? 'file' : 'dir',
        size: file?.text.length ?? 0,
        mtimeMs: file?.mtimeMs ?? 0,
        isLink: false,
      }
    }
    return names.size > 0 ? { value: [...names].map(entry) } : { deny: 'ENOENT' }
  })
  on('fs.read', (_, { path, as, offset = 0, length = Infinity }) => {
    seen.reads.push(path.slice(RUN.length + 1))
    const text = files.get(path).text.slice(offset, offset + length)
    const bytes = () => (typeof text === 'string' ? new TextEncoder().encode(text) : text)
    if (as === 'bytes') return { value: { base64: bytes().toBase64() } }
    if (typeof text !== 'string') return { value: new TextDecoder().decode(text) }
    return text.length > 4_194_304 ? { deny: 'too large' } : { value: text }
  })
  on('process.run', async (_, e) => {
    seen.processes.push(e)
    if (e.argv[0] === 'flock') return { value: { exitCode: engine.isLocked ? 1 : 0, stdout: '', stderr: '' } }
    if (engine.gitMs > 0) await clock.sleep(engine.gitMs)
    return { value: { exitCode: engine.git ? 0 : 128, stdout: engine.git, stderr: '' } }
  })
  on('store.get', (_, e) => ({ value: store.get(e.key) }))
  on('store.set', (_, e) => ({ value: void store.set(e.key, e.value) }))
  on('store.delete', (_, e) => ({ value: void store.delete(e.key) }))
  on('store.keys', () => ({ value: [...store.keys()] }))
  on('session.id', () => ({ value: engine.sessionId }))
  on('session.start', (_, e) => ({ cwd: e.cwd }))
  on('session.end', (_, e) => ({ sessionId: e.sessionId }))
  on('tool.call', () => ({ result: 'ok' }))
  on('command.run', () => ({ text: 'the other /longrun' }))
  on('command.register', (_, e) => {
    if (engine.takenNames.includes(e.name)) return { deny: 'taken' }
    seen.commands.push(e.name)
    return { value: { command: e.name } }
  })
  on('ui.notify', (_, e) => {
    seen.notices.push(e.text)
    return { value: { isSent: true, channel: 'kitty' } }
  })
  on('ui.open', (_, e) => {
    seen.opened.push(e.id)
    return { value: { isPlaced: true } }
  })
  on(
    'ui.toast',
    record(seen.toasts, e => e.text),
  )
  on(
    'ui.status',
    record(seen.statuses, e => e.text),
  )
  on(
    'ui.log',
    record(seen.logs, e => e.text),
  )

  const run = async (args = '', command = 'longrun') => (await $.command.run({ command, args })).text
  return {
    clock,
    engine,
    seen,
    store,
    write,
    run,
    start: () => $.session.start({ cwd: '/project', surface: 'terminal', isInteractive: true }),
    headline: async () => (await run()).split('\n')[0],
    mount: (surface = 'terminal', bodyRows = 30) =>
      $.ui.mount({
        plugin: 'longrun',
        surface,
        component: 'Pane',
        requestId: 'longrun',
        props: {
          title: '',
          isFocused: true,
          bodyColumns: 50,
          placement: 'dock',
          scroll: { offset: 0, bodyRows },
          view: {},
        },
      }),
  }
}
