import { printable } from '../base/text.ts'

/** One line that rewrites itself, on a terminal only. */
export function showProgress(text: string): void {
  if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${printable(text)}`)
}
