import { vi } from 'vitest'
import { start } from './cli.ts'

const STREAM = ['-p', '--input-format', 'stream-json', '--output-format', 'stream-json', '--verbose']

export const eventually = check => vi.waitFor(check, { timeout: 60_000, interval: 10 })

/** A long-lived headless session of the built CLI. */
export function openStream(dirs, { args = [], ...options } = {}) {
  const run = start([...STREAM, ...dirs.flatMap(dir => ['--plugin-dir', dir]), ...args], options)
  const lines = () =>
    run.stdout
      .split('\n')
      .slice(0, -1)
      .map(line => JSON.parse(line))
  const results = () => lines().filter(line => line.type === 'result')
  const write = content =>
    run.child.stdin.write(`${JSON.stringify({ type: 'user', message: { role: 'user', content } })}\n`)
  async function send(content) {
    const before = results().length
    write(content)
    return eventually(() => results()[before].result)
  }
  /** Runs the command of a `commandMod`. */
  const ask = async content => JSON.parse((await send(content)).replace(/^\S+ /, ''))
  return Object.assign(run, { lines, write, send, ask })
}
