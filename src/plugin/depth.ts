import { InputError, type Position } from '../api/errors.ts'

const MAX_BRACKET_DEPTH = 1000

const BRACKET_OR_TEXT =
  /[([{}\])]|\/\/.*|'[^'\\\n]*(?:\\.[^'\\\n]*)*'|"[^"\\\n]*(?:\\.[^"\\\n]*)*"|`[^`\\]*(?:\\[\s\S][^`\\]*)*`|\\./g

/**
 * The parser is native code, and running out of stack there ends the process. The count is rough around
 * regular expressions and JSX text, which the limit leaves ample room for.
 */
export function refuseDeepBrackets(text: string, at: (offset: number) => Position): void {
  if (text.length <= MAX_BRACKET_DEPTH) return
  let depth = 0
  for (const { 0: token, index } of text.matchAll(BRACKET_OR_TEXT)) {
    if (token.length > 1) continue
    depth = '([{'.includes(token) ? depth + 1 : Math.max(depth - 1, 0)
    if (depth > MAX_BRACKET_DEPTH) {
      throw new InputError(
        `brackets are nested more than ${MAX_BRACKET_DEPTH} deep here, which is the limit`,
        at(index),
      )
    }
  }
}

/** Runs a recursive pass over a module, and reports running out of stack as a fault of the module. */
export function withinStack<T>(file: string, pass: () => T): T {
  try {
    return pass()
  } catch (error) {
    if (!(error instanceof RangeError)) throw error
    throw new InputError('an expression or a chain of functions is thousands of levels deep; split it up', { file })
  }
}
