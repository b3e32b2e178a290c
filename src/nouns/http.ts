import type { EventOf, HttpResponse } from 'claude-code'
import { messageOf } from '../base/errors.ts'
import { LIMITS } from '../base/limits.ts'
import { type Call, HooksError } from '../kernel/chain/call.ts'
import type { Handlers, Methods } from '../kernel/events.ts'
import type { Kernel } from '../kernel/kernel.ts'
import type { HttpReply, World } from '../worlds/world.ts'

/** Only a stream says in what form it wants its chunks. */
type Fetch = EventOf['http.fetch'] & { readonly as?: 'text' | 'bytes' }

const DEFAULT_TIMEOUT_MS = 30_000

async function readBody({ body }: HttpReply, e: Fetch, call: Call, signal: AbortSignal): Promise<string> {
  const decoder = new TextDecoder()
  let text = ''
  let size = 0
  for await (const bytes of body) {
    if (call.isStreamed) {
      const chunk =
        e.as === 'bytes'
          ? { base64: Buffer.from(bytes).toString('base64') }
          : { text: decoder.decode(bytes, { stream: true }) }
      const wanted = call.emit(chunk)
      const giveUp = (): void => wanted.reject(signal.reason)
      signal.addEventListener('abort', giveUp)
      signal.throwIfAborted()
      await wanted
      signal.removeEventListener('abort', giveUp)
      continue
    }
    size += bytes.length
    if (size > LIMITS.bytes) throw new Error(`the response is over ${LIMITS.bytes} bytes; read it with $.http.stream`)
    text += decoder.decode(bytes, { stream: true })
  }
  return text + decoder.decode()
}

export const HTTP_METHODS: Methods = {
  // Hooks hear a plain fetch. Where one of them answers it, the text of its answer is the one chunk.
  'http.stream': {
    send({ as, ...e }: Fetch, { mod }, proceed) {
      const bottom = mod.kernel.handlerOf('http.fetch')
      return proceed(e, bottom && ((passed, call) => bottom({ ...passed, as } as never, call) as never))
    },
    finish(reply, { as }: Fetch, call) {
      const text = reply?.text
      if (typeof text !== 'string' || text === '') return reply
      const chunk = as === 'bytes' ? { base64: Buffer.from(text).toString('base64') } : { text }
      return call.emit(chunk).map(() => ({ ...reply, text: '' }))
    },
  },
}

export function httpHandlers(kernel: Kernel, world: World) {
  async function fetch(e: Fetch, call: Call): Promise<HttpResponse> {
    const { url, init = {} } = e
    if (!/^https?:\/\//i.test(url)) throw new Error(`${url} refused: http or https only`)
    if (init.auth !== undefined) throw new Error('auth takes a handle from $.session.authorize, which gave none')

    const { method = 'GET', headers = {}, redirect = 'follow', timeoutMs = DEFAULT_TIMEOUT_MS } = init
    const body = typeof init.body === 'object' ? Buffer.from(init.body.base64, 'base64') : init.body
    const controller = new AbortController()
    const { signal } = controller
    const abort = (why: string): void => controller.abort(call.error(`(${url}) aborted: ${why}`))
    const cancelTimeout = kernel.budgets.deadline(timeoutMs, () => abort(`no whole answer after ${timeoutMs}ms`))
    call.onCancel(() => abort('its caller stopped waiting'))
    try {
      const via = init.socketPath !== undefined && { socketPath: init.socketPath }
      const reply = await world.network.request({ url, method, headers, body, redirect, signal, ...via })
      const { status } = reply
      return {
        status,
        ok: status >= 200 && status < 300,
        headers: reply.headers,
        text: await readBody(reply, e, call, signal),
      }
    } catch (error) {
      const reason: unknown = signal.aborted ? signal.reason : ((error as Error).cause ?? error)
      if (reason instanceof HooksError) throw reason
      throw call.error(`(${url}) failed: ${messageOf(reason) || (reason as NodeJS.ErrnoException).code}`)
    } finally {
      cancelTimeout()
    }
  }

  return { 'http.fetch': fetch } satisfies Handlers
}
