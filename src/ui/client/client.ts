import { isDeepStrictEqual } from 'node:util'
import type { EventOf, ResultOf } from 'claude-code'
import type { Element } from '../../api/elements.ts'
import { formatPosition, messageOf } from '../../base/errors.ts'
import type { Answer } from '../../kernel/events.ts'
import type { Kernel } from '../../kernel/kernel.ts'
import type { MaybeAsync, SyncPromise } from '../../kernel/loop/sync-promise.ts'
import { GuestError } from '../../kernel/mods/realm-task.ts'
import { type Act, type ActResult, type Control, perform } from '../acts.ts'
import type { Drawing } from '../drawing.ts'
import { finishTree } from '../finish.ts'
import { checkJson, checkTree } from '../rules.ts'
import type { ClientStep, Region } from './protocol.ts'
import type { ClientRealm, ClientRealms } from './realm.ts'
import { FrameTimer } from './timer.ts'

const REASON_CHARACTERS = 200

export interface ClientHost {
  readonly kernel: Kernel
  readonly realms: ClientRealms
  /** A step that posted a message ends only when this does. */
  afterPost?(): SyncPromise<void>
  /** Set in a session, where a module's timers follow the clock and its failures go to the trace. */
  onChange?(): void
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
  readonly #realm: ClientRealm
  readonly #timer: FrameTimer | undefined
  #hasEnded = false
  props: unknown
  hearsKeys = false
  hearsPointer = false

  constructor(
    private readonly host: ClientHost,
    private readonly drawing: Drawing,
    public element: Element,
    private region: Region,
  ) {
    this.plugin = element.client?.plugin as string
    this.key = element.props?.key as string
    this.module = element.props?.module as string
    this.#id = host.kernel.newId()
    this.#realm = host.realms.of(this.plugin)
    this.#timer = host.onChange && new FrameTimer(host.kernel, () => void this.take({ kind: 'frame' }))
  }

  /** Its plugin has been reloaded since it started. */
  get isOutdated(): boolean {
    return this.host.realms.of(this.plugin) !== this.#realm
  }

  async start(): Promise<void> {
    try {
      await this.#realm.load(this.#id, this.module)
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

  /** Tells it the size at which it was painted. */
  resize(columns: number, rows: number): void {
    if (columns !== this.region.columns || rows !== this.region.rows) void this.layOut({ columns, rows })
  }

  /** Acts on a control that its module drew. */
  act(control: Control, act: Act): MaybeAsync<ActResult | undefined> {
    const { site } = this.drawing
    const handle = control.element.press?.handle as number
    const inside = { ...site, requestId: `${site.requestId}\0client\0${this.key}` }
    return perform(this.host.kernel, inside, control, act, event => this.take({ kind: 'control', handle, event }))
  }

  async take(step: ClientStep): Promise<void> {
    if (this.#hasEnded) return
    const { surface } = this.drawing.site
    let posts: readonly unknown[]
    try {
      const outcome = await this.#realm.take(this.#id, { ...step, elapsed: this.#timer?.step() })
      if (this.#hasEnded) return
      const fault = checkTree(outcome.tree, { surface, component: 'Client' })
      if (fault) throw new Error(`it drew a tree that is refused: ${fault}`)
      this.#draw(finishTree(outcome.tree, surface))
      posts = outcome.posts
      this.hearsKeys = outcome.hearsKeys
      this.hearsPointer = outcome.hearsPointer
      this.#timer?.schedule(outcome.dueIn, posts.length > 0 || (step.kind !== 'frame' && step.kind !== 'show'))
    } catch (error) {
      return this.#fail(step.kind === 'show' || step.kind === 'frame' ? 'render' : 'run', error)
    }
    for (const data of posts) this.post(data)
    if (posts.length > 0) await this.host.afterPost?.()
  }

  /** What is not plain data is not sent. Nobody waits for the answer: its hook may be asleep on a mock clock. */
  post(data: unknown): void {
    if (data === undefined || checkJson(data)) return
    const showAnswer = ({ props }: ResultOf['ui.message']): void => void (props !== undefined && this.show(props))
    this.#raise('ui.message', { data }).listen(showAnswer, () => {})
  }

  end(): void {
    this.#hasEnded = true
    this.#timer?.stop()
    if (this.#realm.mod.isLoaded) this.#realm.take(this.#id, { kind: 'end' }).catch(() => {})
  }

  #draw(tree: Element | undefined): void {
    if (isDeepStrictEqual(tree, this.tree)) return
    this.tree = tree
    this.host.onChange?.()
  }

  /** Its plugin is told, and draws again, so that it can fall back on something else. */
  async #fail(phase: 'load' | 'render' | 'run', error: unknown): Promise<void> {
    const { isLoaded, whyStopped } = this.#realm.mod
    // A reload takes its realm away a moment before it is replaced.
    if (this.#hasEnded || !(isLoaded || whyStopped)) return
    const reason = messageOf(error)
    const position = error instanceof GuestError && this.#realm.mod.realm.locateStack(error.facts.stack).position
    this.fault = new Error(
      `${this.plugin}: Client ${this.module}: ${reason}${position ? ` (${formatPosition(position)})` : ''}`,
    )
    if (this.host.onChange) {
      const facts = error instanceof GuestError ? error.facts : { name: 'Error', message: reason, stack: '' }
      this.#realm.mod.report({ where: 'client', kind: 'throw', event: this.module, error: facts })
    }
    this.#draw(undefined)
    this.end()
    await this.#raise('ui.fault', { phase, reason: reason.replace(/\p{Cc}+/gu, ' ').slice(0, REASON_CHARACTERS) })
    this.drawing.invalidate()
  }

  #raise<N extends 'ui.message' | 'ui.fault'>(event: N, fields: Partial<EventOf[N]>): SyncPromise<ResultOf[N]> {
    const { surface, component, requestId } = this.drawing.site
    const e = { surface, component, requestId, element: this.key, module: this.module, ...fields } as EventOf[N]
    return this.host.kernel.raise(event, e, {
      only: mod => mod.name === this.plugin || !mod.isPlugin,
      core: () => ({}) as Answer<N>,
    })
  }
}
