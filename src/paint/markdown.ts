import { type MarkedToken, marked, type Token, type Tokens } from 'marked'
import { paintCode } from './code.ts'
import { clean, hang, pad, widthOf, wrap } from './lines.ts'
import type { Theme } from './theme.ts'

const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', '#39': "'", nbsp: '\u00a0' }
const MIN_COLUMN = 4

export function paintMarkdown(text: string, width: number, theme: Theme): string[] {
  try {
    return blocks(marked.lexer(clean(text)), width, theme, true)
  } catch (error) {
    // Nested deeper than the stack allows.
    if (error instanceof RangeError) return wrap(clean(text), width)
    throw error
  }
}

/** A link's address is always on show: what looks like one place cannot lead to another. */
export function paintLink(label: string, href: string, theme: Theme): string {
  const shown = theme.style(label || href, { color: 'suggestion', underline: true })
  return label && label !== href ? `${shown} ${theme.dim(`(${href})`)}` : shown
}

function blocks(tokens: Token[], width: number, theme: Theme, isSpaced: boolean): string[] {
  return tokens
    .map(token => block(token as MarkedToken, Math.max(1, width), theme))
    .filter(lines => lines.length > 0)
    .flatMap((lines, index) => (isSpaced && index > 0 ? ['', ...lines] : lines))
}

function block(token: MarkedToken, width: number, theme: Theme): string[] {
  switch (token.type) {
    case 'space':
    case 'def':
    case 'checkbox':
      return []
    case 'heading':
      return wrap(theme.style(inline(token.tokens, theme), { bold: true, underline: token.depth === 1 }), width)
    case 'code':
      return hang('  ', paintCode({ source: token.text, language: token.lang }, width - 2, theme))
    case 'blockquote':
      return blocks(token.tokens, width - 2, theme, true).map(line => theme.dim('│ ') + line)
    case 'hr':
      return [theme.dim('─'.repeat(width))]
    case 'table':
      return table(token, width, theme)
    case 'list':
      return token.items.flatMap((item, index) => {
        const bullet = token.ordered ? `${Number(token.start) + index}. ` : '• '
        const mark = item.task ? `${item.checked ? '☑' : '☐'} ` : bullet
        const lines = blocks(item.tokens, width - mark.length, theme, item.loose)
        return hang(mark, lines.length > 0 ? lines : [''])
      })
    default:
      return wrap(inline([token], theme).trimEnd(), width)
  }
}

function inline(tokens: Token[], theme: Theme): string {
  return tokens.map(token => span(token as MarkedToken, theme)).join('')
}

function span(token: MarkedToken, theme: Theme): string {
  const inner = 'tokens' in token && token.tokens ? inline(token.tokens, theme) : undefined
  switch (token.type) {
    case 'strong':
      return theme.bold(inner ?? '')
    case 'em':
      return theme.style(inner ?? '', { italic: true })
    case 'del':
      return theme.style(inner ?? '', { strikethrough: true })
    case 'codespan':
      return theme.hasColor ? theme.tint('suggestion', token.text) : token.raw
    case 'link':
    case 'image':
      return paintLink(inner ?? token.text, token.href, theme)
    case 'br':
      return '\n'
    case 'checkbox':
      return ''
    case 'escape':
      return token.text
    default:
      return inner ?? token.raw.replace(/&(amp|lt|gt|quot|#39|nbsp);/g, (entity, name) => ENTITIES[name] ?? entity)
  }
}

function table({ header, rows, align }: Tokens.Table, width: number, theme: Theme): string[] {
  const cells = [header, ...rows].map(row => row.map(cell => inline(cell.tokens, theme)))
  const widths = header.map((_, column) => Math.max(...cells.map(row => widthOf(row[column] ?? ''))))
  const room = width - 3 * (widths.length - 1)
  // The widest columns give way first.
  let cap = Math.min(room, Math.max(...widths))
  while (cap > MIN_COLUMN && widths.reduce((sum, each) => sum + Math.min(each, cap), 0) > room) cap--
  const fitted = widths.map(each => Math.min(each, Math.max(cap, MIN_COLUMN)))

  const [head = [], ...body] = cells.map(row => {
    const wrapped = fitted.map((each, column) => wrap(row[column] ?? '', each))
    return Array.from({ length: Math.max(...wrapped.map(lines => lines.length)) }, (_, index) =>
      fitted
        .map((each, column) => {
          const line = wrapped[column]?.[index] ?? ''
          return pad(' '.repeat(align[column] === 'right' ? Math.max(0, each - widthOf(line)) : 0) + line, each)
        })
        .join(theme.dim(' │ ')),
    )
  })
  return [...head.map(theme.bold), theme.dim(fitted.map(each => '─'.repeat(each)).join('─┼─')), ...body.flat()]
}
