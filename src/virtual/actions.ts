// What a person does in one session, as a scenario writes it.
import * as v from 'valibot'
import { field, Options, Text, TurnReply } from './schema.ts'

const Mods = v.union([v.literal(true), Text], 'write true for every mod, or the name of one')

export const SESSION_ACTIONS = {
  prompt: field(Text, 'The person sends this prompt.'),
  command: field(
    v.pipe(v.string(), v.regex(/^\/\S/, 'a command starts with a slash, as in /status')),
    'The person runs this command, such as "/watch main".',
  ),
  press: field(Text, 'The person presses the button that has this key or label.'),
  input: field(
    v.strictObject({ key: Text, text: v.string() }),
    'The person types this text into the Input that has this key or label, and submits it.',
  ),
  select: field(
    v.strictObject({ key: Text, value: v.string() }),
    'The person chooses this value in the Select that has this key or label.',
  ),
  closePane: field(v.literal(true), 'The person closes the pane that is on show.'),
  answer: field(Text, 'The person answers the open question.'),
  interrupt: field(v.literal(true), 'The person stops the turn that is running.'),
  clear: field(v.literal(true), 'The person runs /clear.'),
  resume: field(v.literal(true), 'The person goes back to the conversation before this one, as with /resume.'),
  reload: field(Mods, 'A hot reload, of every mod or of the one named.'),
  options: field(Options, 'New options, by mod. The mod reloads.'),
  disable: field(Mods, 'The mod is turned off.'),
  enable: field(Mods, 'The mod is turned on again.'),
}

export const REPLY_FIELD = { reply: field(TurnReply, 'What the model does in the turn that the prompt starts.') }

export type SessionAction = v.InferOutput<v.ObjectSchema<typeof SESSION_ACTIONS & typeof REPLY_FIELD, undefined>>
