import type { PluginProvides, PluginRegisterInput } from 'claude-code'
import { EVENT_NAMES } from '../../api/events.ts'
import { type Fields, nounOf } from '../../api/methods.ts'
import { hears, isExactName, isManaged } from '../../api/patterns.ts'
import { InputError, messageOf } from '../../base/errors.ts'
import { LIMITS } from '../../base/limits.ts'
import type { Plugin } from '../../plugin/plugin.ts'
import { encode } from '../../realm/codec.ts'
import { running } from '../../realm/frames.ts'
import type { NounTable } from '../../realm/protocol.ts'
import { Realm } from '../../realm/realm.ts'
import type { Handler } from '../chain/call.ts'
import type { Hook } from '../chain/hooks.ts'
import { NO_NOUNS } from '../chain/refusal.ts'
import type { Kernel } from '../kernel.ts'
import { attempt, type MaybeAsync, type SyncPromise } from '../loop/sync-promise.ts'
import { Mod, type ModSlot } from './mod.ts'
import { factsOf, narrowedIn } from './plugin-facts.ts'
import { GuestError, RealmTask } from './realm-task.ts'

export interface LoadRequest {
  readonly plugin: Plugin
  readonly tier?: ModSlot['tier']
  /** By default it goes beneath the others of its tier. */
  readonly rank?: number
  readonly options?: Fields
  /** Its parts that lie in other files, for `plugin.register`. */
  readonly parts?: Partial<PluginProvides> | undefined
  /** The version that runs until this one has registered, and goes on running if it does not. */
  readonly replaces?: Mod
}

/** The plugins that are in already may refuse a newcomer or some of its parts, before any of its code runs. */
function admit(
  kernel: Kernel,
  { plugin, tier = 'user', replaces, parts }: LoadRequest,
): MaybeAsync<ModSlot['narrowed']> {
  const { name, scan } = plugin
  if (scan.jump && tier === 'user') {
    throw new InputError(`${name} uses next.to, which is not for a plugin in the user tier`, scan.jump)
  }
  if (!kernel.isHooked('plugin.register')) return undefined
  // A realm that is no plugin's stands for the engine's own plugins, which are in before those of the user tier alone.
  const isJudge = (mod: Mod): boolean => mod !== replaces && (mod.isPlugin || tier === 'user')
  const e = { ...factsOf(plugin, parts), tier }
  let narrowed: ModSlot['narrowed']
  const core = ({ provides }: PluginRegisterInput) => {
    narrowed = narrowedIn(e.provides, provides)
    return { allow: true } as const
  }
  const obey = ({ refuse }: { refuse?: string }): ModSlot['narrowed'] => {
    if (refuse !== undefined) throw new InputError(`another plugin refused ${name}: ${refuse}`)
    return narrowed
  }
  return kernel.raise('plugin.register', e, { core, only: isJudge }).map(obey)
}

function realmFor({ spares, realmOptions, clock }: Kernel, plugin: Plugin): Realm {
  const spare = spares?.get(plugin)
  spares?.delete(plugin)
  if (spare) return spare
  // `performance.now` counts from the time that a realm finds at its birth.
  running.now = clock.now()
  const realm = new Realm({ ...realmOptions, name: plugin.name, root: plugin.root, isReusable: spares !== undefined })
  if (plugin.program) realm.add(plugin.program)
  return realm
}

function register(kernel: Kernel, request: LoadRequest, narrowed: ModSlot['narrowed']): MaybeAsync<Mod> {
  const { plugin, tier = 'user', replaces, rank = replaces?.slot.rank ?? kernel.newId(), options = {} } = request
  const { name, program } = plugin
  const realm = realmFor(kernel, plugin)
  const mod = new Mod(kernel, realm, { name, tier, rank, plugin, options, narrowed })
  if (!program || narrowed?.modules?.length === 0) return mod

  kernel.starting.add(mod)
  return attempt(() => mod.register(program.entry, options, LIMITS.hookMs)).map(
    () => mod,
    error => {
      kernel.unload(mod, 'refused')
      const facts = error instanceof GuestError ? error.facts : { name: '', message: messageOf(error), stack: '' }
      const { position = { file: program.entry } } = realm.locateStack(facts.stack)
      throw new InputError(facts.name ? `${facts.name}: ${facts.message}` : facts.message, position)
    },
  )
}

/** Rejects with an `InputError` that says why the plugin did not load. */
export function load(kernel: Kernel, request: LoadRequest): SyncPromise<Mod> {
  return attempt(() => admit(kernel, request))
    .map(narrowed => register(kernel, request, narrowed))
    .map(mod => {
      if (request.replaces) kernel.unload(request.replaces, 'reload')
      kernel.add(mod, request.replaces !== undefined)
      return mod
    })
}

function checkNouns(table: unknown, mod: Mod): string | undefined {
  const withheld = Object.keys(table as NounTable).find(noun => (table as NounTable)[noun]?.withheldBy === mod.name)
  return withheld && !isManaged(mod.tier)
    ? `it left out $.${withheld}, which only a prepend or append plugin may do`
    : undefined
}

const KNOWN_EVENTS = new Set(EVENT_NAMES)

/** A hook that can hear nothing is a typo, or needs a plugin that is not there. Its mod does not load. */
function refuseDeadHooks(kernel: Kernel, table: NounTable): void {
  const added = Object.entries(table).flatMap(([noun, { methods = {} }]) =>
    Object.keys(methods).map(method => `${noun}.${method}`),
  )
  const isDead = ({ pattern }: Hook): boolean =>
    !KNOWN_EVENTS.has(pattern) && ![...EVENT_NAMES, ...added].some(event => hears(pattern, event))
  for (const mod of kernel.mods) {
    const dead = mod.hooks.find(isDead)
    if (!dead) continue
    const noun = nounOf(dead.pattern)
    const provider = table[noun]?.provider
    const why = provider ? `the $.${noun} of ${provider} has no such method` : 'no loaded plugin provides it'
    const message = `it hooks ${dead.pattern}, but ${why}`
    kernel.onDeadHook?.(mod, message)
    mod.report({ where: 'load', kind: 'throw', error: { name: '', message, stack: '' } }, dead.site)
    kernel.unload(mod, 'refused')
  }
}

function handOut(kernel: Kernel, table: NounTable): void {
  refuseDeadHooks(kernel, table)
  if (Object.keys({ ...kernel.nouns, ...table }).length === 0) return
  kernel.nouns = table
  for (const mod of kernel.mods) mod.post({ op: 'nouns', data: encode(table) })
}

/** Raises `engine.create` and gives every realm the `$` that comes of it. A plugin that fails at it is unloaded. */
export function assemble(kernel: Kernel): MaybeAsync<void> {
  if (!kernel.isHooked('engine.create')) return handOut(kernel, NO_NOUNS)
  const builders = kernel.hooks.hearing('engine.create').filter(hook => isExactName(hook.pattern))
  const broken = new Set<string>()
  const stopListening = kernel.trace.listen(
    ({ event, mod }) => void (event === 'engine.create' && broken.add(mod)),
    ['failure'],
  )
  const e = { plugins: kernel.mods.filter(mod => mod.isPlugin).map(mod => mod.name) }
  const finish = (table: NounTable): void => {
    stopListening()
    for (const { mod } of builders) if (broken.has(mod.name)) kernel.unload(mod, 'refused')
    handOut(kernel, table)
  }
  return kernel.raiseUnchecked<NounTable>('engine.create', e, { core: () => ({}), check: checkNouns }).map(finish)
}

/** The bottom of a method that a plugin added: the function that it gave. */
export function addedHandler(kernel: Kernel, event: string): Handler | undefined {
  const [noun = '', name = ''] = event.split('.')
  const method = kernel.nouns[noun]?.methods?.[name]
  const provider = kernel.mods.find(mod => mod.name === kernel.nouns[noun]?.provider)
  if (!method || !provider) return undefined
  return (e, call) => {
    const task = new RealmTask(provider, id => ({ op: 'invoke', id, handle: method.handle, data: encode([e]) }), {
      cause: call.cause.fork(kernel.clock),
      onChunk: (chunk, resume) => call.emit(chunk).listen(resume, resume),
    })
    call.onCancel(() => task.cancel())
    return task.done
  }
}
