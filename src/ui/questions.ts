import type { Fields } from '../api/methods.ts'
import type { Call, Handler } from '../kernel/chain/call.ts'
import type { Kernel } from '../kernel/kernel.ts'
import { andThen, SyncPromise } from '../kernel/loop/sync-promise.ts'

/** A mod's question, as a dialog shows it. */
export interface Question {
  readonly plugin: string
  readonly question: string
  readonly header: string
  readonly options: readonly string[]
  readonly multiSelect: boolean
  /** Takes a label, several joined by commas, or the person's own words. */
  answer(text: string): void
  dismiss(): void
}

/** One question of the AskUserQuestion tool. */
interface ToolQuestion {
  readonly question: string
  readonly header: string
  readonly options: readonly { readonly label: string; readonly description: string }[]
  readonly multiSelect: boolean
}

interface ToolAnswer {
  readonly result?: { readonly answers?: Fields }
  readonly deny?: string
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

/** Hooks hear `$.ui.ask` as a call of the AskUserQuestion tool. Without `core`, what answers tools answers it. */
export function interceptAsk(kernel: Kernel, core?: Handler): void {
  kernel.intercept({
    'ui.ask': (e: Fields, _, proceed) => {
      const question = toolQuestion(e)
      return andThen(
        () => proceed({ tool: 'AskUserQuestion', questions: [question] }, core),
        answered => {
          const { result, deny } = answered as ToolAnswer
          const answer = result?.answers?.[question.question]
          if (typeof answer !== 'string') throw new Error(`no answer (${deny ?? 'the dialog was dismissed'})`)
          return answer
        },
      )
    },
  })
}

/** Questions that wait for the person, who is shown one at a time. */
export class Questions {
  readonly #waiting: Question[] = []

  constructor(private readonly changed: () => void) {}

  get current(): Question | undefined {
    return this.#waiting[0]
  }

  ask({ questions }: { questions: readonly ToolQuestion[] }, call: Call): SyncPromise<object> {
    const { question, header, options, multiSelect } = questions[0] as ToolQuestion
    const answered = new SyncPromise<object>()
    const end = (answers: Fields): void => {
      const place = this.#waiting.indexOf(waiting)
      if (place < 0) return
      this.#waiting.splice(place, 1)
      if (question in answers) call.markAnswered()
      answered.resolve({ result: { questions, answers } })
      if (place === 0) this.changed()
    }
    const waiting: Question = {
      plugin: call.mod.name,
      question: String(question),
      header: String(header),
      options: options.map(option => String(option.label)),
      multiSelect,
      answer: text => end({ [question]: text }),
      dismiss: () => end({}),
    }
    if (this.#waiting.push(waiting) === 1) this.changed()
    call.onCancel(waiting.dismiss)
    return answered
  }
}
