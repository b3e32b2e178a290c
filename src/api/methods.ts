/** `live` works in a session. `test-only` can be raised, hooked and stubbed, but nothing answers it at the bottom. */
export type Support = 'live' | 'test-only'

export type Fields = Record<string, unknown>

export interface MethodRow {
  readonly support: Support
  /**
   * What the caller gets: a promise, nothing (`notice`), a stream of chunks, a timer, or a promise of a registration
   * that can be disposed. A `local` method is answered inside the mod's realm.
   */
  readonly kind: 'promise' | 'notice' | 'stream' | 'timer' | 'registration' | 'local'
  /** How the arguments become `e`: a name takes one whole, and `...` spreads one, less its `signal`. */
  readonly params: readonly string[]
  /** The only fields that a spread argument passes on. Unset where it passes on all. */
  readonly options?: readonly string[]
  readonly defaults?: Fields
  /** The event that it raises, where that is not its own name. */
  readonly event?: string
  /** It may make a model request on the mod's behalf. */
  readonly spends?: true
}

type Extra = Partial<Omit<MethodRow, 'support' | 'params' | 'options'>>

/** In `params`, `{a b}` is a spread argument of which only those fields are kept. */
const row =
  (support: Support) =>
  (params = '', extra: Extra = {}): MethodRow => ({
    support,
    kind: 'promise',
    params: params
      .replace(/\{.*\}/, '...')
      .split(' ')
      .filter(Boolean),
    options: /\{(.*)\}/.exec(params)?.[1]?.split(' ').filter(Boolean),
    ...extra,
  })
const live = row('live')
const testOnly = row('test-only')

/** Every method of `$`. The guest's `$`, validate's names and the compatibility page all come from here. */
export const METHODS: Readonly<Record<string, MethodRow>> = {
  'agent.call': testOnly('... ...', { spends: true }),
  'agent.limits': testOnly(),
  'agent.list': live(),
  'agent.register': testOnly('...', { kind: 'registration' }),
  'agent.spawn': testOnly('...', { spends: true }),
  'audio.play': live('clip {shouldLoop gain}', { defaults: { shouldLoop: false } }),
  'audio.speak': testOnly('text {voice}'),
  'clock.after': live('ms', { kind: 'timer' }),
  'clock.every': live('ms', { kind: 'timer' }),
  'clock.now': live(),
  'clock.sleep': live('ms {}'),
  'command.list': live(),
  'command.register': live(
    '{name description argumentHint immediate aliases isHidden isTerminalOnly isWorkspaceFree}',
    { kind: 'registration' },
  ),
  'command.run': live('{command args}', { defaults: { args: '' } }),
  'config.list': live(),
  'config.set': live('{key value}'),
  'env.get': live('name'),
  'env.set': live('name value'),
  'fs.ancestors': live('{names of below}'),
  'fs.copy': live('from to'),
  'fs.exists': live('path'),
  'fs.list': live('path', { defaults: { path: '.' } }),
  'fs.read': live('path {as offset length}', { defaults: { as: 'text' } }),
  'fs.remove': live('path {ifVersion}'),
  'fs.rename': live('from to'),
  'fs.stat': live('path {resolve}', { defaults: { resolve: false } }),
  'fs.write': live('path text {ifVersion}'),
  'http.fetch': live('url init'),
  'http.stream': live('url init {as}', { kind: 'stream', event: 'http.fetch' }),
  'mcp.call': testOnly('server tool args {asApp}', { defaults: { args: {} } }),
  'mcp.connect': testOnly('server'),
  'model.classify': live('text labels options', { spends: true }),
  'model.complete': live('... ...', { spends: true }),
  'model.fork': live('... ...', { spends: true }),
  'model.stream': live('... ...', { kind: 'stream', event: 'model.complete', spends: true }),
  'process.close': testOnly('...'),
  'process.end': testOnly('...'),
  'process.hookEnv': testOnly(),
  'process.open': testOnly('...'),
  'process.read': testOnly('...', { defaults: { as: 'text' } }),
  'process.run': live('argv init'),
  'process.send': testOnly('...'),
  'process.signal': testOnly('...', { defaults: { to: 'child' } }),
  'process.spawn': live('...', { kind: 'stream' }),
  'prompt.compose': live('...'),
  'prompt.fill': live('{text mode decorations cursor}', { defaults: { mode: 'replace' } }),
  'prompt.media': testOnly('...', { event: 'prompt.media' }),
  'prompt.paint': testOnly('...'),
  'prompt.read': live(),
  'prompt.submit': live('{text attachments asUser wait consent}', { spends: true }),
  'prompt.suggest': live('{text}'),
  'session.append': live('{message agentId}'),
  'session.authorize': testOnly(),
  'session.compact': live('{instructions}', { spends: true }),
  'session.cwd': live(),
  'session.id': live(),
  'session.identity': testOnly(),
  'session.info': live(),
  'session.load': testOnly('...'),
  'session.machine': live(),
  'session.messages': live('...'),
  'session.model': live(),
  'session.redact': testOnly('text'),
  'session.repo': live(),
  'session.root': live(),
  'session.send': testOnly('...', { spends: true }),
  'session.surface': live(),
  'session.surfaces': live(),
  'session.turns': live(),
  'session.usage': live('...'),
  'session.version': live(),
  'session.waitUntil': live('work ...', { kind: 'notice' }),
  'settings.read': live('{source layers key}'),
  'state.get': live('...'),
  'state.set': live('... value ...'),
  'store.delete': live('key {ifVersion}'),
  'store.get': live('key {isVersioned}'),
  'store.keys': live(),
  'store.set': live('key value {ifVersion}'),
  'telemetry.log': live('...', { defaults: { to: 'anthropic' } }),
  'telemetry.mark': live('...'),
  'theme.clear': testOnly(),
  'theme.set': testOnly('...'),
  'tool.call': live('...'),
  'tool.check': live('{tool input}'),
  'tool.list': live(),
  'tool.register': live(
    '{name description inputSchema isDeferred isReadOnly isConcurrencySafe isDestructive runsCode searchHint whenToUse title}',
    { kind: 'registration', defaults: { inputSchema: { type: 'object' } } },
  ),
  'turn.abort': live('{turnId}'),
  'ui.ask': live('question options', { event: 'tool.call' }),
  'ui.blit': live('...'),
  'ui.cancelNotify': live('key'),
  'ui.close': live('{id value}'),
  'ui.copy': live('{text surface}'),
  'ui.focus': live('...'),
  'ui.invalidate': live('event ...', { kind: 'notice' }),
  'ui.log': live('text {to}', { kind: 'notice', defaults: { to: 'transcript' } }),
  'ui.notice': live('tool_use_id text', { kind: 'notice' }),
  'ui.notify': live('text {title key delayMs at untilBack}'),
  'ui.open': live('{id title focus closeOnEscape holdToasts backgroundColor rows columns placement wait}'),
  'ui.panes': live(),
  'ui.place': live('...'),
  'ui.render': live('...'),
  'ui.resolve': live('...', { kind: 'local' }),
  'ui.scroll': live('...'),
  'ui.selection': live(),
  'ui.status': live('text', { kind: 'notice' }),
  'ui.toast': live('text {timeoutMs place position key priority}', { kind: 'notice' }),
  'ui.view': live('...'),
  'vcs.detect': testOnly('...'),
  'vcs.diff': testOnly('...'),
  'vcs.isolate': testOnly('...'),
  'vcs.list': testOnly('...'),
  'vcs.release': testOnly('...'),
  'vcs.status': testOnly('...'),
  'wasm.compile': testOnly('source'),
}

export const nounOf = (name: string): string => name.slice(0, name.indexOf('.'))

/** The nouns of `$` that have methods; `$.plugin` has only fields. */
export const NOUNS: readonly string[] = /* @__PURE__ */ (() => [...new Set(Object.keys(METHODS).map(nounOf))])()
