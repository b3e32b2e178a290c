import * as v from 'valibot'
import { about, defineTool } from '../define.ts'

const isDistinct = (texts: readonly string[]): boolean => new Set(texts).size === texts.length

const option = v.object({
  label: about(v.string(), 'The choice, in a few words'),
  description: about(v.string(), 'What follows from it'),
  preview: v.optional(v.string()),
})

const question = v.object({
  question: v.string(),
  header: about(v.string(), 'A label of up to 12 characters'),
  options: about(
    v.pipe(v.array(option), v.minLength(2), v.maxLength(4)),
    'The person may also answer in their own words',
  ),
  multiSelect: v.optional(about(v.boolean(), 'Several options may be chosen'), false),
})

const anyFields = v.record(v.string(), v.unknown())

/** The answers come with its permission: from a dialog, the host, or a `PermissionRequest` hook. */
export const askUserQuestion = defineTool(
  {
    questions: v.pipe(v.array(question), v.minLength(1), v.maxLength(4)),
    answers: v.optional(about(anyFields, 'Leave it out: it is filled in from what the person says')),
    annotations: v.optional(anyFields),
    metadata: v.optional(anyFields),
  },
  {
    name: 'AskUserQuestion',
    description: 'Asks the person up to four multiple-choice questions, and waits for the answers.',
    isReadOnly: true,
    asksPerson: true,
    shape: v.object({ questions: v.array(v.object({ question: v.string() })), answers: anyFields }),
    async validate({ questions }) {
      const labels = questions.map(({ options }) => options.map(({ label }) => label))
      if (![questions.map(({ question }) => question), ...labels].every(isDistinct)) {
        throw new Error("The questions must differ, and so must each question's labels.")
      }
    },
    run: async ({ questions, answers = {}, annotations }) => ({
      questions,
      answers,
      ...(annotations && { annotations }),
    }),
    render: ({ answers }) =>
      Object.entries(answers)
        .map(([question, answer]) => `The person answered ${JSON.stringify(question)} with ${JSON.stringify(answer)}.`)
        .join('\n') || 'The person gave no answer.',
  },
)
