const { port1, port2 } = new MessageChannel()
const waiting: (() => void)[] = []

port2.on('message', () => {
  const work = waiting.shift()
  if (waiting.length === 0) port2.unref()
  work?.()
})
port2.unref()

/**
 * Runs `work` once I/O has had a turn, with nothing of Node's beneath it on the stack. So it can be cut off: cut off
 * inside a timer or an immediate, it would leave Node's own bookkeeping half done, which aborts the process.
 */
export function startAfresh(work: () => void): void {
  setImmediate(() => {
    waiting.push(work)
    port2.ref()
    port1.postMessage(undefined)
  })
}
