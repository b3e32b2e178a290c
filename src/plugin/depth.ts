// The parser is native code, and running out of stack there ends the process.
import { spawnSync } from 'node:child_process'
import { pathToFileURL } from 'node:url'
import { InputError, type Position } from '../base/errors.ts'
import { loadLazily } from './files.ts'

const MAX_BRACKET_DEPTH = 1000
/** No expression of this many characters, less its strings and closed brackets, is too deep for the parser. */
const SAFE_SPAN = 6000
const TOO_DEEP = 'an expression or a chain of functions is thousands of levels deep; split it up'

const TEXT = /\/\/.*|'[^'\\\n]*(?:\\.[^'\\\n]*)*'|"[^"\\\n]*(?:\\.[^"\\\n]*)*"|`[^`\\]*(?:\\[\s\S][^`\\]*)*`|\\./
const BREAK = /,|;(?!\s*else\b)|\n(?=[ \t]*(?:const|let|export|import|function|type|interface|return|test)\b)/
const TOKEN = new RegExp(`[([{}\\])]|${BREAK.source}|${TEXT.source}`, 'g')

const TRIAL = `const [parser, lang] = process.argv.slice(1)
import(parser).then(({ parseSync }) => parseSync('', fs.readFileSync(0, 'utf8'), { lang, showSemanticErrors: true }))`

function endsTheParser(text: string, language: string): boolean {
  const parser = pathToFileURL(loadLazily.resolve('oxc-parser')).href
  const { signal, status } = spawnSync(process.execPath, ['-e', TRIAL, parser, language], { input: text })
  // Windows reports a crash as a large status.
  return signal !== null || (status ?? 0) > 1
}

/**
 * Refuses what is nested too deep to parse. Brackets are counted, roughly around regular expressions and JSX text. A
 * text with a long expression, which may or may not be deep, is first parsed in a process of its own.
 */
export function refuseDeepNesting(text: string, language: string, at: (offset: number) => Position): void {
  if (text.length <= MAX_BRACKET_DEPTH) return
  const outer: { start: number; span: number }[] = []
  let [start, span, read] = [0, 0, 0]
  let suspect: number | undefined
  for (const { 0: token, index } of `${text},`.matchAll(TOKEN)) {
    span += index - read + 1
    read = index + token.length
    if (span > SAFE_SPAN) suspect ??= start
    if (token.length > 1) continue
    if (')]}'.includes(token)) {
      ;({ start, span } = outer.pop() ?? { start, span })
      continue
    }
    if ('([{'.includes(token) && outer.push({ start, span }) > MAX_BRACKET_DEPTH) {
      throw new InputError(
        `brackets are nested more than ${MAX_BRACKET_DEPTH} deep here, which is the limit`,
        at(index),
      )
    }
    start = read
    span = outer.at(-1)?.span ?? 0
  }
  if (suspect !== undefined && endsTheParser(text, language)) throw new InputError(TOO_DEEP, at(suspect))
}

/** Runs a recursive pass over a module, and reports running out of stack as a fault of the module. */
export function withinStack<T>(file: string, pass: () => T): T {
  try {
    return pass()
  } catch (error) {
    if (!(error instanceof RangeError)) throw error
    throw new InputError(TOO_DEEP, { file })
  }
}
