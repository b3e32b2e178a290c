import { randomUUID } from 'node:crypto'
import type { ShellListener } from '../shell.ts'
import type { ProcessListener, ProcessRequest } from '../world.ts'

/** One pipe keeps both streams in order. After them come a mark, the command's status and the folder. */
const scriptWith = (id: string): string =>
  `exec 9>&1 2>&1; eval "set --; $1" 9>&-; { printf '\\0${id}%s %s\\0' "$?" "$(pwd -P)" >&9; } 2>/dev/null`

/**
 * Makes `bash -c COMMAND` tell `listener.folder` where it ended. The command is over at the mark, even if a program
 * that it started with `&` keeps the pipe open.
 */
export function reportingFolder(request: ProcessRequest, listener: ShellListener): [ProcessRequest, ProcessListener] {
  // A digit here would read as part of the escape before it.
  const id = `end-${randomUUID()}`
  const mark = `\0${id}`
  let held = ''
  let isOver = false
  const exit: ProcessListener['exit'] = (code, signal) => {
    if (isOver) return
    isOver = true
    if (held) listener.output('stdout', held)
    listener.exit(code, signal)
  }
  const output: ProcessListener['output'] = (stream, piece) => {
    if (isOver) return
    const text = held + piece
    const [found, last] = [text.indexOf(mark), text.lastIndexOf('\0')]
    // A piece may end in the middle of the mark.
    const end = found >= 0 ? found : last >= 0 && mark.startsWith(text.slice(last)) ? last : text.length
    held = text.slice(end)
    if (end > 0) listener.output(stream, text.slice(0, end))
    if (found < 0 || last === found) return
    const [status, ...words] = text.slice(found + mark.length, text.indexOf('\0', found + 1)).split(' ')
    held = ''
    if (status === '0' && words[0]) listener.folder?.(words.join(' '))
    exit(Number(status), null)
  }
  const argv = request.argv.toSpliced(-1, 0, scriptWith(id), 'bash')
  return [
    { ...request, argv },
    { ...listener, output, exit },
  ]
}
