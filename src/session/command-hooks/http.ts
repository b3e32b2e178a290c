// A hook of the type `http`: the event is posted, and the reply's body stands for a command's output.

import { untilAborted } from '../../agent/context.ts'
import type { Fields } from '../../api/methods.ts'
import { LIMITS } from '../../base/limits.ts'
import { MAX_TIMEOUT_MS } from '../../base/units.ts'
import type { Exit } from '../../worlds/run-to-end.ts'
import type { CommandHookHost } from './index.ts'
import type { HttpHook } from './matching.ts'

/** A variable that the hook does not list is empty, so that a header cannot carry off any secret. */
const headersOf = ({ headers = {}, allowedEnvVars = [] }: HttpHook, env: CommandHookHost['world']['env']) =>
  Object.entries(headers).map(([name, value]) => [
    name.toLowerCase(),
    value.replace(/\$(?:\{(\w+)\}|([A-Z_]\w*))/g, (_, braced, bare) =>
      allowedEnvVars.includes(braced ?? bare) ? (env[braced ?? bare] ?? '') : '',
    ),
  ])

/** Rejects when there is no answer in time, or one that is not a success. */
export async function post(
  { world }: CommandHookHost,
  hook: HttpHook,
  input: Fields,
  seconds: number,
  given?: AbortSignal,
): Promise<Exit> {
  const ending = new AbortController()
  const signal = AbortSignal.any([ending.signal, ...(given ? [given] : [])])
  const late = (): void => ending.abort(new Error(`no reply after ${seconds} s`))
  const cancel = world.clock.after(Math.min(seconds * 1000, MAX_TIMEOUT_MS), late)
  const headers = { 'content-type': 'application/json', ...Object.fromEntries(headersOf(hook, world.env)) }
  const ask = async (): Promise<Exit> => {
    const request = { url: hook.url, method: 'POST', headers, body: JSON.stringify(input), signal }
    const { status, body } = await world.network.request({ ...request, redirect: 'manual' })
    if (status < 200 || status >= 300) throw new Error(`HTTP ${status}`)
    const chunks: Uint8Array[] = []
    let size = 0
    for await (const chunk of body) {
      size += chunk.length
      if (size > LIMITS.bytes) throw new Error(`its reply is over ${LIMITS.bytes} bytes`)
      chunks.push(chunk)
    }
    return { code: 0, stdout: Buffer.concat(chunks).toString(), stderr: '' }
  }
  try {
    return await untilAborted(signal, ask)
  } finally {
    cancel()
    ending.abort()
  }
}
