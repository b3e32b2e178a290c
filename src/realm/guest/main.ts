// The first code in every realm. It is bundled apart from the host and evaluated once per realm.
import { decode, encode } from '../codec.ts'
import type { Extension, GuestMessage, HostMessage, NounTable, Running, Runtime } from '../protocol.ts'
import { atom, derive, memberOf, read, update } from './atoms.ts'
import { isUnchanged, noticeDefinitions, startWatching, watch } from './changes.ts'
import { buildDollar, type DollarSetup } from './dollar.ts'
import { engineCreateAdapter } from './engine-create.ts'
import { factsOf, HooksError, installStacks, show, site } from './errors.ts'
import { unnamedBuiltIns } from './globals/freeze.ts'
import { installGlobals } from './globals/index.ts'
import { installWasm } from './globals/wasm.ts'
import { clearHookSites, noteInlineHook, own } from './hook-sites.ts'
import { type Adapter, clearHooks, on, register, runHook } from './hooks.ts'
import { clearModules, define, importModule, provideModule, rewindModules } from './modules.ts'
import { Next } from './next.ts'
import { openOutbox, refuseFlood, send, takeMessages } from './outbox.ts'
import { promiseOf } from './promise-of.ts'
import { answer, ask, chunk, clearRequests, reject, streamOf } from './requests.ts'
import { clearTasks, expose, invoke, release, taskOf } from './tasks.ts'
import { clearTimers, disarm, fire, webTimers } from './timers.ts'
import { Fragment, h, installUi } from './ui/index.ts'

export interface Setup {
  readonly name: string
  readonly root: string
  readonly running: Running
  readonly host: Parameters<typeof installGlobals>[0]['host']
  /** Given in the virtual world. */
  readonly seed: number | undefined
  readonly notesAllSites: boolean
  readonly isReusable: boolean
}

export interface Guest {
  receive(message: HostMessage): void
  takeMessages(): GuestMessage[]
  extend(extension: Extension): void
  /** Forgets all that the mod did, and says so. It cannot where that changed a built-in object. */
  reset(): boolean
  /** Forgets the modules too. */
  empty(): void
  readonly installWasm: typeof installWasm
  readonly define: typeof define
  readonly noteInlineHook: typeof noteInlineHook
}

function buildConsole(): object {
  const write = (level: string, values: unknown[]): void => {
    refuseFlood()
    send({ op: 'console', level, text: values.map(show).join(' ') })
  }
  const levels = ['log', 'info', 'warn', 'error', 'debug']
  return Object.fromEntries(levels.map(level => [level, (...values: unknown[]) => write(level, values)]))
}

export default function boot({ name, root, running, host, seed, notesAllSites, isReusable }: Setup): Guest {
  openOutbox(running)
  installStacks()
  if (isReusable) noticeDefinitions()
  Object.assign(globalThis, { h, Fragment, console: Object.freeze(buildConsole()), ...webTimers })
  const virtual = seed === undefined ? undefined : { seed, now: () => running.now }
  installGlobals({ host, setTimer: webTimers.setTimeout, virtual })
  const exported = Object.freeze({ atom, derive, memberOf, read, update })
  provideModule('claude-code', exported)

  const runtime: Runtime = {
    plugin: Object.freeze({ name, root }),
    expose: callback => expose((...args) => callback(...args)),
    ask: (service, args) => promiseOf(() => ask(service, encode(args, 'drop'), false)[1]),
    askStream: (service, args) => streamOf(...ask(service, encode(args, 'drop'), true), { cancelsOnLeave: true }),
    now: () => running.now,
    ...{ release, importModule, provideModule, on, own, clearHooks, site, watch },
  }
  const ui = installUi(runtime, (element, surface) => send({ op: 'undrawable', element, surface, site: site() }))
  const setup: DollarSetup = {
    runtime,
    notesAllSites,
    local: { 'ui.resolve': e => ui.resolve(e as never), 'ui.render': ui.render },
  }
  if (isReusable) startWatching(unnamedBuiltIns())
  watch([exported, setup.local, HooksError, Next])
  /** It outlives a reset, so it is watched. */
  let plainDollar: unknown
  /** `$` as `engine.create` left it. */
  let changedDollar: unknown

  function adapterFor(event: string): Adapter | undefined {
    if (event === 'ui.render') return { open: tree => ui.openResult(tree as never), seal: tree => ui.sealResult(tree) }
    if (event === 'ui.resolve') return ui.tableAdapter
    return event === 'engine.create' ? engineCreateAdapter(setup) : undefined
  }

  function receive(message: HostMessage): void {
    switch (message.op) {
      case 'hook':
        plainDollar ??= buildDollar({}, setup, watch)
        return runHook(message, changedDollar ?? plainDollar, adapterFor(message.event))
      case 'answer':
        return answer(message.id, message.data, message.trail)
      case 'reject':
        return reject(message)
      case 'chunk':
        return chunk(message.id, message.data)
      case 'fire':
        return fire(message.id)
      case 'disarm':
        return disarm(message.id)
      case 'abort':
        return taskOf(message.id)?.abort()
      case 'resume':
        return taskOf(message.id)?.resume()
      case 'invoke':
        return invoke(message.id, message.handle, message.data)
      case 'release':
        return release(message.handle)
      case 'register':
        return register(message.id, message.entry, message.data)
      case 'unhandled':
        return send({ op: 'fault', where: 'promise', error: factsOf(message.reason) })
      case 'nouns':
        changedDollar = buildDollar(decode(message.data) as NounTable, setup)
    }
  }

  function reset(): boolean {
    if (!isUnchanged()) return false
    // `RegExp.$1` and its kin remember the last match.
    ''.search(/^/)
    for (const clear of [clearHooks, clearTasks, clearRequests, clearTimers, rewindModules, takeMessages]) clear()
    changedDollar = undefined
    return true
  }

  function empty(): void {
    clearModules()
    clearHookSites()
  }

  return {
    receive,
    takeMessages,
    reset,
    empty,
    define,
    installWasm,
    noteInlineHook,
    extend: extension => extension(runtime),
  }
}
