import type { EventOf, PromptBox, ResultOf } from 'claude-code'
import type { Surface } from '../api/elements.ts'
import { Cause } from '../kernel/cause.ts'
import type { Call } from '../kernel/chain/call.ts'
import type { Answer, Handlers, Methods } from '../kernel/events.ts'
import type { Kernel } from '../kernel/kernel.ts'
import type { SyncPromise } from '../kernel/loop/sync-promise.ts'
import type { State } from '../nouns/state.ts'
import { Composer } from './composer.ts'
import type { Drawing } from './drawing.ts'
import { Drawings } from './drawings.ts'
import { NO_SURFACE, type ScreenEvent } from './events.ts'
import { Gestures } from './gestures.ts'
import { uiMethods } from './methods.ts'
import { type Pane, Panes } from './panes.ts'
import { pointingHandlers, pointingMethods } from './pointing.ts'
import { type Question, Questions, type ToolQuestion } from './questions.ts'
import { type Toast, Toasts } from './toasts.ts'

export type { Control } from './acts.ts'
export type { Drawing, Pane, Question, ScreenEvent, Toast }

const TOAST_MS = 4_000
/** Of a log line, a toast or a status. */
const TEXT_CHARACTERS = { terminal: 2_000, other: 10_000 }

/** All that mods put before the person, unpainted. It answers `$.ui` and holds the prompt's draft. */
export class Screen {
  /** Null where nobody is looking, as under `-p`. */
  readonly surface: Surface | null
  readonly drawings: Drawings
  readonly composer: Composer
  readonly gestures: Gestures
  readonly panes: Panes
  readonly toasts: Toasts
  /** One line for each plugin that has one. */
  readonly statuses = new Map<string, string>()
  draft: PromptBox = { text: '', cursor: 0 }
  /** What the person last selected. The front end sets it. */
  selection: { readonly text: string } | undefined
  /** Adds a mod's row to the transcript and gives its `requestId`. Whoever shows a transcript sets it. */
  placeRow: ((plugin: string, id: string) => string) | undefined

  readonly #listeners = new Set<(event: ScreenEvent) => void>()
  readonly #questions = new Questions(() => this.emit({ kind: 'question' }))

  readonly handlers = {
    'ui.log': ({ text, to }, { mod }) => this.emit({ kind: 'log', plugin: mod.name, text: this.#cut(text), to }),
    'ui.status': ({ text }, { mod }) => this.#setStatus(mod.name, text && this.#cut(text)),
    'ui.notice': ({ text }, { mod }) => this.emit({ kind: 'notice', plugin: mod.name, text: text && this.#cut(text) }),
    'ui.toast': ({ text, timeoutMs = TOAST_MS, place, key, isRemoval }, { mod }) => {
      const plugin = mod.name
      if (isRemoval) return this.toasts.remove(toast => toast.plugin === plugin && toast.key === key)
      if (this.surface) this.toasts.add({ plugin, text: this.#cut(text), timeoutMs, place, key })
      this.emit({ kind: 'toast', plugin, text: this.#cut(text), timeoutMs })
    },
    'ui.notify': ({ text, title = '' }, { mod }) => {
      this.emit({ kind: 'notify', plugin: mod.name, text, title })
      return this.surface ? { isSent: true, channel: 'terminal_bell' } : { isSent: false, reason: 'no-surface' }
    },
    'ui.cancelNotify': () => ({ isSent: false }),
    'ui.copy': ({ text, surface = this.surface }, { mod }) => {
      if (!surface || surface !== this.surface) return { isCopied: false, reason: 'no-surface' }
      this.emit({ kind: 'copy', plugin: mod.name, text })
      return { isCopied: true }
    },
    'ui.open': (e, call) => this.panes.open(e, call),
    'ui.close': (e, call) => this.panes.close(e, call.caller?.name),
    'ui.panes': (_, call) => this.#panesOf(call),
    'ui.invalidate': ({ event }, { mod }) => {
      if (event === 'ui.render') this.drawings.invalidate()
      this.emit({ kind: 'invalidate', plugin: mod.name, event })
    },
    'ui.selection': () => this.selection,
    'ui.view': () => ({ deny: 'no main view here: tickover shows one conversation' }),
    'ui.place': ({ id }, { mod }) => {
      const requestId = this.placeRow?.(mod.name, id)
      return requestId ? { isPlaced: true, requestId } : { isPlaced: false, reason: NO_SURFACE }
    },
    'prompt.read': () => this.draft,
    'prompt.fill': e => this.composer.fill(e),
    'prompt.paint': (e, call) => this.composer.paint(e, call),
    ...pointingHandlers(this),
  } satisfies Handlers

  constructor(
    private readonly kernel: Kernel,
    state: State,
    { surface }: { readonly surface: Surface | null },
  ) {
    this.surface = surface
    this.drawings = new Drawings(kernel, state, { onDrawn: drawing => this.emit({ kind: 'drawn', drawing }) })
    this.composer = new Composer(kernel, this)
    this.gestures = new Gestures(kernel)
    this.toasts = new Toasts(kernel.clock, () => this.emit({ kind: 'toasts' }))
    this.panes = new Panes({
      hasSurface: surface !== null,
      mayFocus: () => this.draft.text === '' && !this.question,
      changed: () => {
        this.toasts.hold(this.panes.shown?.holdToasts === true)
        this.emit({ kind: 'panes' })
      },
    })
    // A reloaded mod finds its panes and its status line as it left them.
    kernel.trace.listen(({ mod, reason }) => reason !== 'reload' && this.#sweep(mod, reason === 'ended'), ['unload'])
  }

  get question(): Question | undefined {
    return this.#questions.current
  }

  /** What happens to the screen's calls outside the chain. */
  methods(randomUUID: () => string) {
    const common = uiMethods(randomUUID)
    return {
      ...common,
      ...pointingMethods(this),
      // Whoever answered, the caller learns what the box now holds.
      'prompt.fill': { ...common['prompt.fill'], finish: filled => ({ ...filled, ...this.draft }) },
      'ui.ask': { ...common['ui.ask'], send: (e, _, proceed) => proceed(e, (passed, call) => this.#ask(passed, call)) },
    } satisfies Methods
  }

  /** Gives a way to stop listening. */
  listen(listener: (event: ScreenEvent) => void): () => void {
    this.#listeners.add(listener)
    return () => this.#listeners.delete(listener)
  }

  emit(event: ScreenEvent): void {
    for (const listener of this.#listeners) listener(event)
  }

  setDraft({ text, cursor }: PromptBox): void {
    this.draft = { text, cursor: Math.max(0, Math.min(cursor, text.length)) }
    this.emit({ kind: 'draft' })
  }

  /** The person's close. A `ui.close` hook may keep the pane open. */
  closePane(id: string): SyncPromise<ResultOf['ui.close']> {
    return this.kernel.raise('ui.close', { id, origin: { kind: 'person' } }, { cause: Cause.unattended('ui.close') })
  }

  askPerson(question: ToolQuestion, call: Call): SyncPromise<string | undefined> {
    return this.#questions.ask(question, call)
  }

  #cut(text: string): string {
    return text.slice(0, TEXT_CHARACTERS[this.surface === 'terminal' ? 'terminal' : 'other'])
  }

  #ask(e: EventOf['tool.call'], call: Call): SyncPromise<Answer<'tool.call'>> {
    if (!this.surface) throw new Error('nobody is there to ask: no tool named "AskUserQuestion" in this session')
    const { questions } = e as unknown as { questions: [ToolQuestion] }
    const [first] = questions
    return this.askPerson(first, call).map<Answer<'tool.call'>>(answer => ({
      result: { questions, answers: answer === undefined ? {} : { [first.question]: answer } },
    }))
  }

  #panesOf({ mod }: Call): Answer<'ui.panes'> {
    return this.panes.list
      .filter(pane => pane.plugin === mod.name)
      .sort((one, other) => Number(other.isPlaced) - Number(one.isPlaced))
      .map(({ id, title, isShown, isFocused, isPlaced }) => ({ id, title, isShown, isFocused, isPlaced }))
  }

  #setStatus(plugin: string, text: string | undefined): void {
    if (text === undefined) this.statuses.delete(plugin)
    else this.statuses.set(plugin, text)
    this.emit({ kind: 'status', plugin, text })
  }

  /** Takes down what a mod left up. At the session's end its status and panes stay, as a record of how things stood. */
  #sweep(plugin: string, hasEnded: boolean): void {
    this.toasts.remove(toast => toast.plugin === plugin)
    if (hasEnded) return void this.drawings.dispose()
    if (this.statuses.has(plugin)) this.#setStatus(plugin, undefined)
    for (const { id } of this.panes.list.filter(pane => pane.plugin === plugin))
      this.panes.close({ id, origin: { kind: 'unload' } })
  }
}
