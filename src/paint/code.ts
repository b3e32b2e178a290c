import { parse, type TokenType } from 'sugar-high/core'
import { languages } from 'sugar-high/lang'
import { clean, hangText, truncate } from './lines.ts'
import type { Style, Theme } from './theme.ts'

export interface CodeProps {
  readonly source: string
  readonly language?: string
  readonly path?: string
  readonly startLine?: number
  readonly format?: 'source' | 'diff'
  readonly wrap?: 'wrap' | 'truncate-end'
}

const TOKEN_STYLES: Partial<Record<TokenType, Style>> = {
  keyword: { color: 'magenta' },
  string: { color: 'green' },
  class: { color: 'yellow' },
  entity: { color: 'blue' },
  property: { color: 'cyan' },
  comment: { dimColor: true },
}
const DIFF_STYLES: Record<string, Style> = { '+': { color: 'green' }, '-': { color: 'red' }, '@': { color: 'cyan' } }

function highlight({ source, language, path, format }: CodeProps, theme: Theme): string[] {
  const text = clean(source).replace(/\n$/, '')
  const name = (language ?? path?.split('.').at(-1) ?? '').toLowerCase()
  if (format === 'diff' || name === 'diff') {
    return text.split('\n').map(line => theme.style(line, DIFF_STYLES[line.charAt(0)] ?? {}))
  }
  const grammar = languages.find(({ id, extension, aliases }) => [id, extension, ...aliases].includes(name))
  if (!grammar || !theme.hasColor) return text.split('\n')
  return parse(text, grammar.config).lines.map(({ tokens }) =>
    tokens.map(({ type, value }) => theme.style(value, TOKEN_STYLES[type] ?? {})).join(''),
  )
}

export function paintCode(props: CodeProps, width: number, theme: Theme): string[] {
  const { startLine } = props
  const lines = highlight(props, theme)
  const digits = String((startLine ?? 1) + lines.length - 1).length
  return lines.flatMap((line, index) => {
    const gutter = startLine === undefined ? '' : theme.dim(`${String(startLine + index).padStart(digits)} │ `)
    return props.wrap === 'truncate-end' ? truncate(gutter + line, width) : hangText(gutter, line, width)
  })
}
