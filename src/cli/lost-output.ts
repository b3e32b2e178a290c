import fs from 'node:fs'

function isFileOrDevice(fd: number): boolean {
  const stats = fs.fstatSync(fd)
  return stats.isFile() || stats.isCharacterDevice()
}

/** Makes the process exit 1, however it ends, if any of its output could not be written. */
export function failOnLostOutput(): void {
  let isLost = false
  const lose = (error: NodeJS.ErrnoException): void => {
    if (isLost) return
    isLost = true
    // A reader such as `head` may leave early, and wants no complaint.
    if (error.code !== 'EPIPE') process.stderr.write(`tickover: cannot write the output: ${error.message}\n`)
  }

  for (const stream of [process.stdout, process.stderr]) {
    const { fd } = stream
    stream.on('error', lose)
    if (stream.isTTY || !isFileOrDevice(fd)) continue
    // Node's own stream for a file takes a short write, as on a disk that fills up, for a whole one.
    stream._write = (chunk: Buffer, _, done) => {
      try {
        fs.writeFileSync(fd, chunk)
      } catch (error) {
        lose(error as Error)
        return done(error as Error)
      }
      done()
    }
  }

  process.on('exit', code => {
    // The error event comes a tick late, which `process.exit` does not wait for.
    if (code === 0 && (isLost || process.stdout.errored)) process.exitCode = 1
  })
}
