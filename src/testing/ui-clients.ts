import type { Element } from '../api/elements.ts'
import type { Fields } from '../api/methods.ts'
import { formatPosition, messageOf } from '../base/errors.ts'
import { Cause } from '../kernel/cause.ts'
import type { Kernel } from '../kernel/kernel.ts'
import type { SyncPromise } from '../kernel/loop/sync-promise.ts'
import { Mod } from '../kernel/mods/mod.ts'
import { GuestError, RealmTask } from '../kernel/mods/realm-task.ts'
import { BUILTINS } from '../plugin/layout.ts'
import { linkProgram } from '../plugin/link.ts'
import type { Plugin } from '../plugin/plugin.ts'
import type { Program } from '../plugin/program.ts'
import { Realm } from '../realm/realm.ts'
import type { Drawing } from '../ui/drawing.ts'
import { finishTree } from '../ui/finish.ts'
import { checkJson, checkTree } from '../ui/rules.ts'
import clients from './kit/ui-client.ts?guest'
import { CLIENT_ENTRY, type ClientOutcome, type ClientStep, type Region } from './kit/ui-protocol.ts'
import { atRest } from './waiting.ts'

const REASON_CHARACTERS = 200

/** Compiled once for all the tests of a run. */
const programs = new WeakMap<Plugin, Map<string, Program>>()

function programOf(plugin: Plugin, module: string): Program {
  const linked = programs.get(plugin) ?? new Map<string, Program>()
  const program = linked.get(module) ?? linkProgram(plugin.root, module, BUILTINS)
  programs.set(plugin, linked.set(module, program))
  return program
}

/** The realm in which one plugin's Client modules run. It is in no chain. */
export class ClientRealm {
  readonly mod: Mod
  readonly #added = new Set<Program>()
  readonly #handle: Promise<number>

  constructor(
    kernel: Kernel,
    private readonly plugin: Plugin,
  ) {
    const { name, root } = plugin
    const realm = new Realm({ ...kernel.realmOptions, name, root, extensions: [clients] })
    this.mod = new Mod(kernel, realm, { name, tier: 'user', rank: 0 })
    this.#handle = new Promise(resolve => kernel.provide(CLIENT_ENTRY, (handle: number) => resolve(handle)))
    new RealmTask(this.mod, id => ({ op: 'register', id, entry: CLIENT_ENTRY, data: '' }), {
      cause: Cause.unattended('load'),
    })
  }

  load(id: number, module: string): Promise<unknown> {
    const program = programOf(this.plugin, module)
    if (!this.#added.has(program)) this.mod.realm.add(program)
    this.#added.add(program)
    return this.take(id, { kind: 'load', file: program.entry })
  }

  async take(id: number, step: ClientStep): Promise<ClientOutcome> {
    const { mod } = this
    return (await mod.kernel.invoke(mod, await this.#handle, [id, step], Cause.unattended('Client'))) as ClientOutcome
  }
}

/** One `Client` element of a drawing, running. */
export class Client {
  readonly plugin: string
  readonly key: string
  readonly module: string
  tree: Element | undefined
  /** Why it no longer runs. */
  fault: Error | undefined
  readonly #id: number
  props: unknown

  constructor(
    private readonly kernel: Kernel,
    private readonly realm: ClientRealm,
    private readonly drawing: Drawing,
    public element: Element,
    private region: Region,
  ) {
    this.plugin = element.client?.plugin as string
    this.key = element.props?.key as string
    this.module = element.props?.module as string
    this.#id = kernel.newId()
  }

  async start(): Promise<void> {
    try {
      await this.realm.load(this.#id, this.module)
    } catch (error) {
      return this.#fail('load', error)
    }
    await this.show(this.element.props?.props)
  }

  show(props: unknown): Promise<void> {
    this.props = props
    return this.take({ kind: 'show', props, region: this.region })
  }

  layOut(change: Partial<Region>): Promise<void> {
    this.region = { ...this.region, ...change }
    return this.show(this.props)
  }

  async take(step: ClientStep): Promise<void> {
    if (this.fault) return
    const { surface } = this.drawing.site
    let posts: readonly unknown[]
    try {
      const outcome = await this.realm.take(this.#id, step)
      const fault = checkTree(outcome.tree, { surface, component: 'Client' })
      if (fault) throw new Error(`it drew a tree that is refused: ${fault}`)
      this.tree = finishTree(outcome.tree, surface)
      posts = outcome.posts
    } catch (error) {
      return this.#fail(step.kind === 'show' || step.kind === 'frame' ? 'render' : 'run', error)
    }
    for (const data of posts) this.post(data)
    if (posts.length > 0) await atRest(this.kernel)
  }

  /** What is not plain data is not sent. Nobody waits for the answer: its hook may be asleep on a mock clock. */
  post(data: unknown): void {
    if (data === undefined || checkJson(data)) return
    const showAnswer = ({ props }: Fields): void => void (props !== undefined && this.show(props))
    this.#raise('ui.message', { data }).listen(showAnswer, () => {})
  }

  end(): void {
    this.realm.take(this.#id, { kind: 'end' }).catch(() => {})
  }

  /** Its plugin is told, and draws again, so that it can fall back on something else. */
  async #fail(phase: 'load' | 'render' | 'run', error: unknown): Promise<void> {
    const reason = messageOf(error)
    const position = error instanceof GuestError && this.realm.mod.realm.locateStack(error.facts.stack).position
    this.fault = new Error(
      `${this.plugin}: Client ${this.module}: ${reason}${position ? ` (${formatPosition(position)})` : ''}`,
    )
    this.tree = undefined
    this.end()
    await this.#raise('ui.fault', { phase, reason: reason.replace(/\p{Cc}+/gu, ' ').slice(0, REASON_CHARACTERS) })
    this.drawing.invalidate()
  }

  #raise(event: string, fields: Fields): SyncPromise<Fields> {
    const { surface, component, requestId } = this.drawing.site
    const e = { surface, component, requestId, element: this.key, module: this.module, ...fields }
    return this.kernel.raise(event, e, { only: mod => mod.name === this.plugin || mod.isTest, core: () => ({}) })
  }
}
