export interface Fence {
  readonly language: string
  readonly source: string
  readonly isClosed: boolean
}

const OPENING = /^(`{3,}(?=[^`]*$)|~{3,})\s*(\S*)/

/** Markdown, cut at each fenced block that starts its line. One in a list or a quote is indented, and stays in its text. */
export function splitFences(markdown: string): { readonly text: string; readonly fence?: Fence }[] {
  const lines = markdown.split(/\r?\n/)
  const pieces = []
  let from = 0
  for (let at = 0; at < lines.length; at++) {
    const [, marks, language = ''] = OPENING.exec(lines[at] as string) ?? []
    if (!marks) continue
    const closing = new RegExp(`^ {0,3}${marks}+\\s*$`)
    let end = at + 1
    while (end < lines.length && !closing.test(lines[end] as string)) end++
    const source = lines.slice(at + 1, end).join('\n')
    const fence = { language: language.toLowerCase(), source, isClosed: end < lines.length }
    pieces.push({ text: lines.slice(from, at).join('\n') }, { text: lines.slice(at, end + 1).join('\n'), fence })
    at = end
    from = end + 1
  }
  return [...pieces, { text: lines.slice(from).join('\n') }].filter(({ text }) => text.trim() !== '')
}
