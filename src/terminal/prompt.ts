import type { CommandInfo } from 'claude-code'
import type { Commands } from '../nouns/commands.ts'
import { paintDraft } from '../paint/draft.ts'
import { align, hangText, oneLine, truncate } from '../paint/lines.ts'
import type { Theme } from '../paint/theme.ts'
import type { Edit } from '../ui/composer.ts'
import type { Wait } from '../ui/gestures.ts'
import type { Screen } from '../ui/screen.ts'
import { changeLine, edit, type Field, fieldOf } from './editing.ts'
import type { Key } from './input.ts'
import { keyEventOf } from './key-actions.ts'

interface Completion {
  readonly name: string
  readonly description: string
}

const COMPLETIONS_SHOWN = 6
/** So that a huge paste costs no more to paint than a page. */
const CHARACTERS_PAINTED = 4_000

/** What a key did to the draft. It puts in, takes out or moves, and never two of these. */
function spliceOf(before: Field, after: Field, key: Key): Edit {
  const start = after.text.length > before.text.length ? before.cursor : after.cursor
  const end = start + Math.max(0, before.text.length - after.text.length)
  const inputText = after.text.slice(start, after.cursor)
  return { start, end, inputText, ...(key.name !== 'paste' && inputText !== '\n' && { key: keyEventOf(key) }) }
}

/** The line where the person types. Its text is the screen's draft, which mods can read and fill. */
export class Prompt {
  readonly #history: string[] = []
  /** How far back in the history the draft is, and what was typed before going there. */
  #recall: { steps: number; typed: string } | undefined
  /** What `command.describe` hooks last made of each command. One that they hid is unset. */
  #described = new Map<string, CommandInfo | undefined>()
  #selected = 0
  #hasMoved = false

  constructor(
    private readonly screen: Screen,
    private readonly commands: Commands,
    private readonly theme: Theme,
    private readonly host: { submit(line: string): void; repaint(): void },
  ) {}

  get isEmpty(): boolean {
    return this.screen.draft.text === ''
  }

  /** Whether Tab or the right arrow has something to take. */
  get hasSuggestion(): boolean {
    return this.screen.composer.suggestion !== undefined
  }

  /** Whether the arrows are in a list of commands, and not the person's history. */
  get hasMenu(): boolean {
    return this.#completions().length > 0
  }

  clear(): void {
    this.#change(fieldOf(''), 'clear')
  }

  onKey(key: Key): Wait {
    const { draft, composer } = this.screen
    const completions = this.#completions()
    const completion = completions[this.#selected]
    const offers = composer.completions
    // A mod's rows come after the commands, and none of them is selected until an arrow reaches it.
    const offer = offers[this.#hasMoved || key.name === 'tab' ? this.#selected - completions.length : -1]
    if (key.name === 'enter' && draft.text[draft.cursor - 1] === '\\') {
      return this.#edit({ start: draft.cursor - 1, end: draft.cursor, inputText: '\n' })
    }
    if (offer && (key.name === 'enter' || key.name === 'tab')) {
      this.#forgetMenu()
      composer.complete(offer)
    } else if (key.name === 'enter') {
      // Enter finishes the start of a name. A looser match could run a command that the person never meant.
      const isMeant = completion && (this.#selected > 0 || `/${completion.name}`.startsWith(draft.text))
      this.#send(isMeant ? `/${completion.name}` : draft.text)
    } else if (key.name === 'tab' && completion) this.#change(fieldOf(`/${completion.name} `), 'engine')
    else if ((key.name === 'tab' || key.name === 'right') && composer.suggestion !== undefined) {
      this.#change(fieldOf(composer.suggestion), 'engine')
    } else if (key.name === 'up' || key.name === 'down') {
      this.#onArrow(key, completions.length, completions.length + offers.length)
    } else {
      const edited = edit(draft, key)
      if (edited) return this.#edit(spliceOf(draft, edited, key))
    }
    return undefined
  }

  #onArrow(key: Key, commands: number, rows: number): void {
    const step = key.name === 'up' ? -1 : 1
    const moved = changeLine(this.screen.draft, step)
    if (rows > 0) {
      const from = commands === 0 && !this.#hasMoved && step > 0 ? -1 : this.#selected
      this.#selected = (from + step + rows) % rows
      this.#hasMoved = true
    } else if (moved) this.screen.setDraft(moved)
    else this.#walkHistory(-step)
  }

  /** `example` stands in an empty box. */
  paint(width: number, maxRows: number, hasKeys: boolean, example = ''): string[] {
    const { theme } = this
    const { text, cursor } = this.screen.draft
    const from = Math.max(0, cursor - CHARACTERS_PAINTED)
    const field = { text: text.slice(from, cursor + CHARACTERS_PAINTED), cursor: cursor - from }
    const hint = /^\/\S+ $/.test(text) ? this.commands.parse(text)?.command.argumentHint : undefined
    const mark = hasKeys ? theme.bold('❯ ') : theme.dim('❯ ')
    const { decorations, suggestion } = this.screen.composer
    const runs = decorations.map(run => ({ ...run, start: run.start - from, end: run.end - from }))
    const inEmpty = suggestion === undefined ? example : theme.dim(oneLine(suggestion))
    const painted = hasKeys ? paintDraft(field, runs, theme) : theme.dim(oneLine(field.text))
    const lines = hangText(mark, painted + (text === '' ? inEmpty : theme.dim(oneLine(hint ?? ''))), width)
    const cursorRow = lines.findIndex(line => line.includes('\x1b[7m'))
    const top = Math.max(0, cursorRow + 1 - maxRows)
    const rule = theme.dim('─'.repeat(width))
    return [rule, ...lines.slice(top, top + maxRows), rule]
  }

  /** `labelsOf` gives what mods draw in place of the names in view. */
  paintCompletions(width: number, labelsOf: (shown: readonly CommandInfo[]) => ReadonlyMap<string, string>): string[] {
    const completions = this.#completions()
    const top = Math.max(0, this.#selected + 1 - COMPLETIONS_SHOWN)
    const shown = completions.slice(top, top + COMPLETIONS_SHOWN)
    const labels = labelsOf(shown.flatMap(({ name }) => this.#described.get(name) ?? []))
    const offers = this.screen.composer.completions.slice(0, top + COMPLETIONS_SHOWN)
    const rows = align([
      ...completions.map(({ name, description }) => [labels.get(name) ?? `/${name}`, oneLine(description)]),
      ...offers.map(({ text, label = text, description = '' }) => [
        oneLine(String(label)),
        oneLine(String(description)),
      ]),
    ])
    const selected = completions.length > 0 || this.#hasMoved ? this.#selected : -1
    return rows
      .map((row, index) =>
        index === selected ? this.theme.tint('suggestion', `❯ ${row}`) : this.theme.dim(`  ${row}`),
      )
      .slice(top, top + COMPLETIONS_SHOWN)
      .map(row => truncate(row, width))
  }

  #completions(): Completion[] {
    const typed = /^\/(\S*)$/.exec(this.screen.draft.text)?.[1]
    if (typed === undefined || this.#recall) return []
    const rank = ({ name }: Completion) => (name === typed ? 0 : name.startsWith(typed) ? 1 : 2)
    return this.commands
      .list()
      .flatMap(({ name, description: registered, isHidden }) => {
        const description = this.#described.has(name)
          ? this.#described.get(name)?.description
          : isHidden
            ? undefined
            : registered
        return description === undefined ? [] : { name, description }
      })
      .filter(({ name }) => name.includes(typed))
      .sort((one, other) => rank(one) - rank(other) || one.name.localeCompare(other.name))
  }

  #edit(splice: Edit): Wait {
    if (this.isEmpty && splice.inputText.startsWith('/')) void this.#describe()
    this.#forgetMenu()
    return this.screen.composer.edit(splice)
  }

  #change(field: Field, kind: 'clear' | 'engine'): void {
    this.#forgetMenu()
    this.screen.composer.change(field, { kind })
  }

  #forgetMenu(): void {
    this.#recall = undefined
    this.#selected = 0
    this.#hasMoved = false
  }

  async #describe(): Promise<void> {
    this.#described = new Map()
    await this.commands.discover()
    const names = this.commands.list().map(({ name }) => name)
    const shown = await this.commands.describe()
    this.#described = new Map(names.map(name => [name, shown.find(each => each.name === name)]))
    this.host.repaint()
  }

  #send(line: string): void {
    if (line.trim() === '') return
    if (line !== this.#history.at(-1)) this.#history.push(line)
    this.clear()
    this.host.submit(line)
  }

  #walkHistory(back: number): void {
    const { steps, typed } = this.#recall ?? { steps: 0, typed: this.screen.draft.text }
    const reached = steps + back
    if (reached < 0 || reached > this.#history.length) return
    this.#recall = reached === 0 ? undefined : { steps: reached, typed }
    this.screen.composer.change(fieldOf(reached === 0 ? typed : (this.#history.at(-reached) ?? '')), {
      kind: 'history',
    })
  }
}
