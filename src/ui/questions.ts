import type { Fields } from '../api/methods.ts'
import { toolUseId } from '../base/ids.ts'
import type { Call } from '../kernel/chain/call.ts'
import type { MethodOf } from '../kernel/events.ts'
import { SyncPromise } from '../kernel/loop/sync-promise.ts'

/** A mod's or the model's question, as a dialog shows it. */
export interface Question {
  readonly plugin: string
  readonly question: string
  readonly header: string
  readonly options: readonly string[]
  /** One for each option; most are empty. */
  readonly descriptions: readonly string[]
  readonly multiSelect: boolean
  /** Takes a label, several joined by commas, or the person's own words. */
  answer(text: string): void
  dismiss(): void
}

/** One question of the AskUserQuestion tool. */
export interface ToolQuestion {
  readonly question: string
  readonly header: string
  readonly options: readonly { readonly label: string; readonly description: string }[]
  readonly multiSelect: boolean
}

const OPTIONS = { least: 2, most: 4 }
const HEADER_CHARACTERS = 12

function toolQuestion({ question, options: given }: Fields): ToolQuestion {
  const {
    options = [],
    header = 'Plugin',
    multiSelect,
  } = Array.isArray(given) ? ({ options: given } as Fields) : Object(given)
  if (typeof question !== 'string' || question.trim() === '') throw new Error('it takes the question first')
  if (!Array.isArray(options) || options.length > OPTIONS.most)
    throw new Error(`it takes at most ${OPTIONS.most} options`)
  const padded = [...new Set([...options.map(String), 'Yes', 'No'])]
  const labels = options.length < OPTIONS.least ? padded.slice(0, OPTIONS.least) : options.map(String)
  return {
    question,
    header: String(header).slice(0, HEADER_CHARACTERS),
    options: labels.map(label => ({ label, description: '' })),
    multiSelect: multiSelect === true,
  }
}

/** Hooks hear `$.ui.ask` as a call of the AskUserQuestion tool. */
export const askMethod = (randomUUID: () => string) =>
  ({
    prepare: (args: Fields) => ({
      tool: 'AskUserQuestion',
      questions: [toolQuestion(args)],
      tool_use_id: toolUseId(randomUUID()),
    }),
    finish({ result, deny }, { question }: Fields) {
      const answer = (result as { answers?: Fields } | undefined)?.answers?.[question as string]
      if (typeof answer !== 'string') throw new Error(`no answer (${deny ?? 'the dialog was dismissed'})`)
      return answer
    },
  }) satisfies MethodOf<'ui.ask'>

/** Questions that wait for the person, who is shown one at a time. */
export class Questions {
  readonly #waiting: Question[] = []

  constructor(private readonly changed: () => void) {}

  get current(): Question | undefined {
    return this.#waiting[0]
  }

  /** Gives nothing where the person dismisses it. */
  ask({ question, header, options, multiSelect }: ToolQuestion, call: Call): SyncPromise<string | undefined> {
    const answered = new SyncPromise<string | undefined>()
    const end = (answer?: string): void => {
      const place = this.#waiting.indexOf(waiting)
      if (place < 0) return
      this.#waiting.splice(place, 1)
      if (answer !== undefined) call.markAnswered()
      answered.resolve(answer)
      if (place === 0) this.changed()
    }
    const waiting: Question = {
      plugin: call.caller?.name ?? 'The model',
      question: String(question),
      header: String(header),
      options: options.map(option => String(option.label)),
      descriptions: options.map(option => String(option.description ?? '')),
      multiSelect,
      answer: end,
      dismiss: () => end(),
    }
    if (this.#waiting.push(waiting) === 1) this.changed()
    call.onCancel(waiting.dismiss)
    return answered
  }
}
