import type { BaseHookInput, SessionAppendInput } from 'claude-code'
import { namesWith } from '../api/events.ts'
import type { Fields } from '../api/methods.ts'
import { hears } from '../api/patterns.ts'
import { InputError, messageOf } from '../base/errors.ts'
import { toolUseId } from '../base/ids.ts'
import { randomUUID } from '../base/stand-ins.ts'
import { Cause } from '../kernel/cause.ts'
import type { Call } from '../kernel/chain/call.ts'
import type { Kernel } from '../kernel/kernel.ts'
import { attempt, type MaybeAsync, SyncPromise, whenDone } from '../kernel/loop/sync-promise.ts'
import type { LoadRequest } from '../kernel/mods/loading.ts'
import type { Mod } from '../kernel/mods/mod.ts'
import { envelopeOf } from '../nouns/classic.ts'
import { heldChildren } from '../nouns/process-open.ts'
import { State } from '../nouns/state.ts'
import { vcsMethods } from '../nouns/vcs/index.ts'
import { resolveOptions } from '../plugin/options.ts'
import { mcpMethods } from '../session/mcp/index.ts'
import { commonOwners, install } from '../session/owners.ts'
import { uiMethods } from '../ui/methods.ts'
import { storeRaised, withoutAgent } from './appending.ts'
import { type Journal, problemIn } from './journal.ts'
import type { Plugins } from './plugins.ts'
import { ENDED, type TestPlugins } from './protocol.ts'
import { type GateRequest, passGate } from './tool-gate.ts'
import { serveKitUi } from './ui-host.ts'
import { callsAnswered } from './waiting.ts'

export interface EngineContext {
  readonly plugins: Plugins
  readonly journal: Journal
  /** The mod under test, if the file has one. */
  readonly modDir: string | undefined
  /** The mod's folder, or else the test file's. */
  readonly cwd: string
}

/** Those that load first judge the later ones in `plugin.register`, so the person's own come last. */
const LOAD_ORDER = ['prepend', 'append', 'builtin', 'user']

const ADMITTING = namesWith('admitsTool')

function requestsFor(testPlugins: TestPlugins, { plugins, modDir, cwd }: EngineContext): LoadRequest[] {
  const requests: Required<Pick<LoadRequest, 'plugin' | 'tier' | 'options'>>[] = []
  if (modDir !== undefined) {
    const plugin = plugins.fromFolder(modDir)
    if (!plugin.program) throw new InputError('it names no hooks module in hooks/hooks.json', { file: modDir })
    requests.push({ plugin, tier: testPlugins.tier, options: resolveOptions(plugin.manifest, testPlugins.options) })
  } else if (testPlugins.inline.length === 0) {
    throw new InputError("this file is in no mod's folder: move it into one, or name the mod in startSession")
  }
  for (const { name, tier, source } of testPlugins.inline) {
    if (name === 'managed') throw new InputError('the name managed is reserved: give the plugin another')
    if (requests.some(({ plugin }) => plugin.name === name)) throw new InputError(`${name} is loaded twice`)
    requests.push({ plugin: plugins.fromSource(name, cwd, source), tier, options: {} })
  }
  return requests.sort((a, b) => LOAD_ORDER.indexOf(a.tier) - LOAD_ORDER.indexOf(b.tier))
}

function loadAll(kernel: Kernel, [request, ...rest]: readonly LoadRequest[]): MaybeAsync<void> {
  if (!request) return kernel.assemble()
  return attempt(() => kernel.load(request)).map(
    () => loadAll(kernel, rest),
    error => {
      throw new Error(`${request.plugin.name} did not load: ${messageOf(error)}`)
    },
  )
}

/** What the engine would have added to an event that the test raises. All else arrives as the test gave it. */
function complete(event: string, e: Fields, envelope: BaseHookInput): Fields {
  if (event.startsWith('classic.')) return { ...envelope, ...e, hook_event_name: event.slice('classic.'.length) }
  if (event === 'skill.prompt') return { frontmatter: {}, source: 'built-in', ...e }
  if (event !== 'tool.call' || e.tool_use_id !== undefined) return e
  return { ...e, tool_use_id: toolUseId(randomUUID()) }
}

/** Answers the test's `$`. Gives what to call when the test is over. */
export function serveEngine(kernel: Kernel, context: EngineContext): () => void {
  const loaded = new SyncPromise<void>()
  const envelope = envelopeOf(randomUUID(), context.cwd)
  let ui: { dispose(): void } | undefined

  function load(testPlugins: TestPlugins, testMod: Mod): MaybeAsync<void> {
    if (testPlugins.refusal !== undefined) throw new Error(testPlugins.refusal)
    const requests = requestsFor(testPlugins, context)
    const scanned = requests.flatMap(({ plugin }) => plugin.scan.hooks.map(hook => hook.event))
    const patterns = [...scanned, ...testMod.hooks.map(hook => hook.pattern)]
    // The gate is the test's first hook. With nothing to raise it would only be a stranger in `next.trace`.
    if (!ADMITTING.some(event => patterns.some(pattern => hears(pattern, event)))) testMod.hooks.shift()

    const state = new State()
    const baseOf = (mod: Mod): string => mod.slot.plugin?.root ?? context.cwd
    install(kernel, [...commonOwners(baseOf), { methods: vcsMethods(baseOf) }, state, withoutAgent(randomUUID)])
    kernel.define(uiMethods(randomUUID))
    kernel.define(mcpMethods())
    kernel.define(heldChildren({ kernel, baseOf, randomUUID }).methods)
    ui = serveKitUi(kernel, state, { fail: failure => context.journal.failures.add(problemIn(failure)) })
    return loadAll(kernel, requests)
  }

  kernel.provide('kit.load', (testPlugins: TestPlugins, call: Call) => {
    whenDone(() => load(testPlugins, call.mod), loaded.resolve, loaded.reject)
    return loaded
  })

  kernel.provide('kit.raise', ({ event, e }: { event: string; e: Fields }, call: Call) => {
    const options = {
      cause: Cause.perTurn(event),
      ...(call.isStreamed && { onChunk: (chunk: unknown) => call.emit(chunk), signal: call.signal }),
      ...(event === 'session.append' && { core: storeRaised(e as SessionAppendInput) }),
    }
    const raise = (): SyncPromise<unknown> => kernel.raiseUnchecked(event, complete(event, e, envelope), options)
    const afterCalls = <T>(work: () => MaybeAsync<T>): MaybeAsync<T> => {
      const answered = callsAnswered(kernel)
      return answered ? answered.map(work) : work()
    }
    return loaded.map(() => afterCalls(raise)).map(result => afterCalls(() => result))
  })

  kernel.provide('kit.gate', (request: GateRequest, call: Call) => passGate(kernel, envelope, request, call))

  return () => {
    loaded.reject(new Error(ENDED))
    ui?.dispose()
    ui = undefined
  }
}
