import type { Theme } from '../paint/theme.ts'
import { Dialog, type DialogSpec } from './dialog.ts'
import type { Ask } from './questions.ts'

/** A dialog waits for a pause this long, or a key meant for the prompt could allow a tool. */
const TYPING_PAUSE_MS = 700

/** The dialogs that wait for the person, who is shown one at a time. */
export class Dialogs {
  readonly #waiting = new Map<unknown, Dialog>()
  #typing: NodeJS.Timeout | undefined

  constructor(
    private readonly theme: Theme,
    private readonly repaint: () => void,
  ) {}

  get current(): Dialog | undefined {
    return this.#typing ? undefined : this.#waiting.values().next().value
  }

  /** What the current one was opened as. */
  get currentId(): unknown {
    return this.#waiting.keys().next().value
  }

  open(id: unknown, spec: DialogSpec): void {
    const answer: DialogSpec['answer'] = (chosen, text) => {
      this.close(id)
      spec.answer(chosen, text)
    }
    const dismiss = () => {
      this.close(id)
      spec.dismiss()
    }
    this.#waiting.set(id, new Dialog({ ...spec, answer, dismiss }, this.theme))
    this.repaint()
  }

  close(id: unknown): void {
    this.#waiting.delete(id)
  }

  readonly ask: Ask = spec =>
    new Promise(resolve =>
      this.open(spec, { ...spec, answer: (...answer) => resolve(answer), dismiss: () => resolve(undefined) }),
    )

  noteTyping(isTyping: boolean): void {
    clearTimeout(this.#typing)
    const pause = () => {
      this.#typing = undefined
      this.repaint()
    }
    this.#typing = isTyping ? setTimeout(pause, TYPING_PAUSE_MS).unref() : undefined
  }
}
