import type { EngineInterface, Register } from 'claude-code'

/** Ends in a blank line, so that what the person types next is not part of the quotation. */
function toQuotation(text: string): string {
  const lines = text.trimEnd().split(/\r\n?|\n/)
  const quoted = lines.slice(lines.findIndex(line => line.trim())).map(line => (line.trim() ? `> ${line}` : '>'))
  return `${quoted.join('\n')}\n\n`
}

async function findSource($: EngineInterface): Promise<{ name: string; text: string } | undefined> {
  const selection = await $.ui.selection().catch(() => undefined)
  if (selection?.text.trim()) return { name: 'the selection', text: selection.text }
  // A message that only calls tools has no text.
  const reply = (await $.session.messages()).findLast(({ role, text }) => role === 'assistant' && text.trim())
  return reply && { name: 'the last reply', text: reply.text }
}

export const register: Register = on => {
  on('session.start', async ($, e, next) => {
    await $.command
      .register({ name: 'quote', description: 'Quote the selection, or the last reply, in the prompt' })
      .catch((error: Error) => $.ui.log(error.message))
    return next(e)
  })

  on('command.run', { command: 'quote' }, async $ => {
    const source = await findSource($)
    if (!source) return { text: 'Nothing to quote: there is no selection and no reply yet.' }
    const quotation = toQuotation(source.text)
    const { isFilled } = await $.prompt.fill({ text: quotation, mode: 'insert' })
    const text = isFilled
      ? `Quoted ${source.name}.`
      : `No prompt to fill, so here is ${source.name}:\n${quotation.trimEnd()}`
    return { text, isTextDisplayOnly: true }
  })
}
