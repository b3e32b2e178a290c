import type {
  EventOf,
  PromptAutocompleteSuggestion,
  PromptBox,
  PromptChangeOrigin,
  PromptDecoration,
  PromptEditInput,
  PromptEditResult,
} from 'claude-code'
import { isExactName } from '../api/patterns.ts'
import type { Call } from '../kernel/chain/call.ts'
import type { Answer } from '../kernel/events.ts'
import type { Kernel } from '../kernel/kernel.ts'
import { asTyping, isHeard, PATIENCE_MS, type Wait, within } from './gestures.ts'
import type { Screen } from './screen.ts'

export type Edit = Pick<PromptEditInput, 'start' | 'end' | 'inputText' | 'key'>

const EMPTY: PromptBox = { text: '', cursor: 0 }
const TYPING_EVENTS = ['prompt.edit', 'prompt.change', 'prompt.autocomplete']
/** A virtual person types this much key by key, and pastes the rest. */
const TYPED_CHARACTERS = 60
/** Between two `prompt.change`s, so that a hook which fills the box on each cannot spin. */
const CHANGE_GAP_MS = 33

function spliced({ text, start, end, inputText }: PromptEditInput): PromptBox {
  const before = text.slice(0, start) + inputText
  return { text: before + text.slice(Math.max(start, end)), cursor: before.length }
}

/** The prompt box as mods meet it: the events of its draft, and what they show in and under it. */
export class Composer {
  /** Shown dim in the empty box. */
  suggestion: string | undefined
  /** What mods offer for the token at the cursor. */
  completions: readonly PromptAutocompleteSuggestion[] = []
  /** Those of the last edit or fill, under no name, and those that each plugin painted since. */
  readonly #decorations = new Map<string, readonly PromptDecoration[]>()
  /** Edits whose hooks ran out of time and have not answered yet. While there is one, no edit waits. */
  #lateEdits = 0
  #untold: PromptChangeOrigin | undefined
  #isTelling = false

  constructor(
    private readonly kernel: Kernel,
    private readonly screen: Screen,
  ) {}

  /** A later one wins. */
  get decorations(): PromptDecoration[] {
    return [...this.#decorations.values()].flat()
  }

  /** Whether a mod names one of the events of typing. */
  get isWatched(): boolean {
    return TYPING_EVENTS.some(event => this.kernel.hooks.hearing(event).some(({ pattern }) => isExactName(pattern)))
  }

  /** The person's edit. If its hooks are slow it lands as typed, and their answer counts only if nothing came since. */
  edit(edit: Edit): Wait {
    const { kernel, screen } = this
    const e: PromptEditInput = { origin: { kind: 'composer' }, ...screen.draft, ...edit }
    if (!isHeard(kernel, 'prompt.edit', e)) return void this.#showEdit(spliced(e))
    let asTyped: PromptBox | undefined
    const giveUp = (): undefined => {
      this.#lateEdits++
      this.#showEdit(spliced({ ...e, ...(screen.draft.text !== e.text && screen.draft) }))
      asTyped = screen.draft
    }
    const isBehind = this.#lateEdits > 0
    if (isBehind) giveUp()
    const land = (box: PromptEditResult): void => {
      if (asTyped) this.#lateEdits--
      if (!asTyped || asTyped === screen.draft) this.#showEdit(box)
    }
    const raised = asTyping(cause => kernel.raise('prompt.edit', e, { cause, core: spliced }))
    const answered = raised.map(land, () => land(spliced(e)))
    return isBehind ? undefined : within(kernel.clock, PATIENCE_MS, answered, giveUp)
  }

  /** Any other change to the box. */
  change(box: PromptEditResult, origin: PromptChangeOrigin): void {
    const isNew = box.text !== this.screen.draft.text
    this.#show(box)
    if (!isNew || !this.kernel.isHooked('prompt.change')) return
    this.#untold = origin
    if (!this.#isTelling) this.#tellChange()
  }

  /** Writes one of `completions` over the token. */
  complete({ text: inputText }: PromptAutocompleteSuggestion): void {
    const { draft } = this.screen
    const edit = { start: this.#token().start, end: draft.cursor, inputText }
    this.change(spliced({ origin: { kind: 'composer' }, ...draft, ...edit }), { kind: 'engine' })
    this.#askForCompletions()
  }

  /** Types a line into an empty box and takes it out again, as Enter does. Gives what hooks made of it. */
  async type(line: string): Promise<string> {
    const characters = [...line]
    const put = (inputText: string, key?: Edit['key']): Wait => {
      const { cursor } = this.screen.draft
      return this.edit({ start: cursor, end: cursor, inputText, ...(key && { key }) })
    }
    this.change(EMPTY, { kind: 'clear' })
    for (const key of characters.splice(0, TYPED_CHARACTERS)) await put(key, key === '\n' ? undefined : { key })
    if (characters.length > 0) await put(characters.join(''))
    const { text } = this.screen.draft
    this.change(EMPTY, { kind: 'clear' })
    return text
  }

  fill({ text, mode, cursor, decorations = [], origin }: EventOf['prompt.fill']): Answer<'prompt.fill'> {
    const { surface, question, draft } = this.screen
    if (!surface || question) return { isFilled: false, refusal: surface ? 'dialog' : 'no_composer' }
    const old = mode === 'append' || mode === 'insert' ? draft.text : ''
    const at = mode === 'insert' ? draft.cursor : old.length
    const runs = decorations.map(run => ({ ...run, start: run.start + at, end: run.end + at }))
    const box = { text: old.slice(0, at) + text + old.slice(at), cursor: cursor ?? at + text.length }
    this.change({ ...box, decorations: runs }, origin)
    return { isFilled: true }
  }

  paint({ text, decorations }: EventOf['prompt.paint'], { mod }: Call): Answer<'prompt.paint'> {
    const { surface, draft } = this.screen
    const isPainted = surface !== null && (text === undefined ? decorations.length === 0 : text === draft.text)
    if (isPainted) {
      this.#decorations.delete(mod.name)
      this.#decorations.set(mod.name, decorations)
      this.screen.emit({ kind: 'draft' })
    }
    // The draft goes only to a mod that could have read it, so that its audit tells the truth.
    const mayRead =
      mod.slot.plugin?.scan.calls.includes('prompt.read') &&
      !this.kernel.denied.some(name => name === 'prompt' || name === 'prompt.read')
    return { isPainted, ...(mayRead ? draft : EMPTY) }
  }

  suggest(text: string): boolean {
    const { surface, draft } = this.screen
    if (!surface || draft.text !== '' || text.trim() === '') return false
    this.suggestion = text
    this.screen.emit({ kind: 'draft' })
    return true
  }

  #show({ decorations, ...box }: PromptEditResult): void {
    if (box.text !== this.screen.draft.text) {
      this.#decorations.clear()
      this.suggestion = undefined
    }
    if (decorations) this.#decorations.set('', decorations)
    this.completions = []
    this.screen.setDraft(box)
  }

  #showEdit(box: PromptEditResult): void {
    this.#decorations.delete('')
    this.#show(box)
    this.#askForCompletions()
  }

  #token(): { token: string; start: number } {
    const { text, cursor } = this.screen.draft
    let start = cursor
    while (/\S/.test(text[start - 1] ?? '')) start--
    return { token: text.slice(start, cursor), start }
  }

  #askForCompletions(): void {
    const { kernel, screen } = this
    if (!kernel.isHooked('prompt.autocomplete')) return
    const { draft } = screen
    const e = { ...draft, ...this.#token() }
    if (e.token === '') return
    asTyping(cause => kernel.raise('prompt.autocomplete', e, { cause, core: () => ({ suggestions: [] }) })).listen(
      ({ suggestions }) => {
        if (screen.draft !== draft) return
        this.completions = suggestions.filter(row => typeof row?.text === 'string' && row.text !== '')
        screen.emit({ kind: 'draft' })
      },
      () => {},
    )
  }

  /** One at a time. Changes that come meanwhile are told as one. */
  #tellChange(): void {
    const { kernel } = this
    const origin = this.#untold
    this.#untold = undefined
    this.#isTelling = origin !== undefined
    if (!origin) return
    const e = { ...this.screen.draft, origin }
    const core = ({ text }: PromptBox) => ({ text })
    const isPersons = origin.kind !== 'plugin'
    const told = isPersons
      ? asTyping(cause => kernel.raise('prompt.change', e, { cause, core }))
      : kernel.raise('prompt.change', e, { core })
    const next = (): void => {
      if (this.#untold?.kind === 'plugin') kernel.clock.after(CHANGE_GAP_MS, () => this.#tellChange())
      else this.#tellChange()
    }
    told.listen(next, next)
  }
}
