// biome-ignore lint/suspicious/noControlCharactersInRegex: finding them is the point
const CONTROL = /[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g

/** Text that a terminal shows rather than obeys: control characters, but for tab and newline, are spelled out. */
export function printable(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(CONTROL, character => {
    const code = character.charCodeAt(0)
    return code > 0xff ? `\\u${code.toString(16)}` : `\\x${code.toString(16).padStart(2, '0')}`
  })
}

/** The text of a message's content, which is a string or a list of blocks. */
export const textOf = (content: unknown): string =>
  Array.isArray(content)
    ? content.flatMap(block => (block?.type === 'text' ? [block.text] : [])).join('\n')
    : String(content ?? '')
