import type { ShellListener } from '../shell.ts'
import type { ProcessListener, ProcessRequest } from '../world.ts'

/** With stderr joined to stdout, the two stay in order, and the pipe that stderr had is free to carry the folder. */
const SCRIPT = 'exec 9>&2 2>&1; eval "set --; $1" 9>&- && printf "\\0%s\\0" "$(pwd -P)" >&9'

/** Makes `bash -c COMMAND` tell `listener.folder` where it ended. */
export function reportingFolder(request: ProcessRequest, listener: ShellListener): [ProcessRequest, ProcessListener] {
  const argv = request.argv.toSpliced(-1, 0, SCRIPT, 'bash')
  const output: ProcessListener['output'] = (stream, text) => {
    const [before = '', folder] = stream === 'stderr' ? text.split('\0') : [text]
    if (before) listener.output(stream, before)
    if (folder) listener.folder?.(folder)
  }
  return [
    { ...request, argv },
    { ...listener, output },
  ]
}
