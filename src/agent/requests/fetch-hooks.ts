// A model request as `http.fetch` hooks hear it. This is loaded only where there is such a hook.

import type { Message } from '@anthropic-ai/sdk/resources/messages'
import type { EventOf, HttpResponse } from 'claude-code'
import { Cause } from '../../kernel/cause.ts'
import type { Call } from '../../kernel/chain/call.ts'
import { runsAbove } from '../../kernel/chain/frame.ts'
import type { HookRun } from '../../kernel/chain/hook-run.ts'
import type { Mod } from '../../kernel/mods/mod.ts'
import { type Model, ModelError, type ModelRequest, type SendOptions, type Transport } from '../../worlds/model.ts'
import { eventsOf, MessageBuilder } from '../../worlds/model-events.ts'
import type { HttpReply, HttpRequest } from '../../worlds/world.ts'
import type { Context } from '../context.ts'
import { hookSpender } from '../spending/ledger.ts'

const REDACTED = '[redacted]'
const CREDENTIAL = /authorization|api-key|token|secret|cookie/i
/** Where hooks are told that a request goes when its model is a script or a host's function. */
const NOMINAL_URL = 'https://api.anthropic.com/v1/messages'
const JSON_TYPE = { 'content-type': 'application/json' }

type Answer = { readonly value?: HttpResponse; readonly deny?: string }

const replyOf = (status: number, text: string, headers: Record<string, string> = JSON_TYPE): HttpReply => ({
  status,
  headers,
  body: [Buffer.from(text)],
})

const failureOf = (status: number, message: string): HttpReply =>
  replyOf(status, JSON.stringify({ type: 'error', error: { message } }), { ...JSON_TYPE, 'x-should-retry': 'false' })

/** A hook may answer a request for a stream with the whole reply. Any other text stays as it is. */
function asEventStream(text: string): string {
  try {
    return [...eventsOf(JSON.parse(text))]
      .map(event => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`)
      .join('')
  } catch {
    return text
  }
}

/** The request as the hooks left it. A credential goes only to the origin that it was meant for. */
function rewritten(request: HttpRequest, { url, init = {} }: EventOf['http.fetch'], isHome: boolean): HttpRequest {
  const headers = Object.entries(init.headers ?? {}).flatMap(([name, value]) => {
    const sent = value === REDACTED ? isHome && request.headers[name.toLowerCase()] : value
    return sent ? [[name, sent]] : []
  })
  const body = typeof init.body === 'object' ? Buffer.from(init.body.base64, 'base64') : init.body
  return { ...request, url, method: init.method ?? 'GET', headers: Object.fromEntries(headers), body }
}

function hookedTransport({ kernel, world, ledger }: Context, call: Call | undefined, wantsStream: boolean): Transport {
  const cause = call?.cause ?? Cause.unattended('http.fetch')
  // No hook hears a request that it led to.
  const above = [...runsAbove(call?.facts.frame)].filter(run => run.dispatch.event === 'http.fetch')
  const only = (mod: Mod): boolean => !above.some(run => run.hook.mod === mod)

  return async (request, send) => {
    const { url, method, signal } = request
    const sent: HttpReply[] = []
    const controllers: AbortController[] = []
    const hasCalledNext = new Set<HookRun>()
    let repeater: HookRun | undefined
    let failure: unknown

    async function core(e: EventOf['http.fetch']): Promise<HttpResponse> {
      const denial = e.url !== url && kernel.denied.find(name => name === 'http' || name === 'http.fetch')
      if (denial) throw new Error(`${e.url} refused by --deny ${denial}`)
      if (!/^https?:\/\//i.test(e.url)) throw new Error(`${e.url} refused: http or https only`)
      // The first request is paid for. Each further one is the spending of the hook that asked again.
      const payer = controllers.length > 0 && (repeater ?? [...hasCalledNext][0])
      if (payer) ledger.admit(hookSpender(payer.hook, 'http.fetch', payer.cause))
      const controller = new AbortController()
      const sendIndex = controllers.push(controller) - 1
      const isHome = new URL(e.url).origin === new URL(url).origin
      const passed = { ...rewritten(request, e, isHome), signal: AbortSignal.any([signal, controller.signal]) }
      try {
        sent[sendIndex] = await (isHome ? send(passed) : world.network.request(passed))
      } catch (error) {
        failure = error
        throw error
      }
      const { status, headers } = sent[sendIndex]
      return { status, ok: status >= 200 && status < 300, headers, text: '', isStreaming: true, sendIndex }
    }

    const shown = Object.entries(request.headers).map(([name, value]) => [
      name,
      CREDENTIAL.test(name) ? REDACTED : value,
    ])
    const e = { url, init: { method, headers: Object.fromEntries(shown), body: request.body } }
    let kept: number | undefined
    try {
      const { value, deny } = await kernel.raiseUnchecked<Answer>('http.fetch', e, {
        ...{ cause, core, signal, only },
        onLetter({ op }, run) {
          if (op === 'next' && hasCalledNext.has(run)) repeater = run
          if (op === 'next') hasCalledNext.add(run)
        },
      })
      if (!value) return failureOf(403, `a mod's http.fetch hook refused the request: ${deny}`)
      const { status, headers, text, isStreaming, sendIndex = sent.length - 1 } = value
      const streamed = isStreaming && !text ? sent[sendIndex] : undefined
      if (!streamed) return replyOf(status, wantsStream && status < 300 ? asEventStream(text) : text, headers)
      kept = sendIndex
      return { status, headers, body: streamed.body }
    } catch (error) {
      // On its way up through a hook, an error loses all but its message.
      if (failure) throw failure
      return failureOf(403, (error as Error).message)
    } finally {
      for (const [index, controller] of controllers.entries()) if (index !== kept) controller.abort()
    }
  }
}

/** Reads a reply of the Messages API, whole or as a stream. */
async function messageIn({ status, body }: HttpReply): Promise<Message> {
  const chunks: Uint8Array[] = []
  for await (const chunk of body) chunks.push(chunk)
  const text = Buffer.concat(chunks).toString()
  const builder = new MessageBuilder()
  let whole: (Message & { error?: { message?: string } }) | undefined
  try {
    for (const [data] of text.matchAll(/(?<=^data:).*/gm)) builder.add(JSON.parse(data))
    whole = builder.whole ?? JSON.parse(text)
  } catch {
    // It is reported below.
  }
  if (status >= 400) throw new ModelError(`${status} ${whole?.error?.message ?? text}`, status)
  if (!whole || !Array.isArray(whole.content))
    throw new ModelError('what the http.fetch hooks gave is not a reply of the Messages API', null, 'unknown')
  return whole
}

export async function sendThroughHooks(
  context: Context,
  model: Model,
  request: ModelRequest,
  { onEvent, ...options }: SendOptions,
  call: Call | undefined,
): Promise<Message> {
  const transport = hookedTransport(context, call, onEvent !== undefined)
  if (model.usesHttp) return model.send(request, { ...options, onEvent, transport })

  // A script or a host's function stands where the server would, so that such a hook can be tested.
  const serve = async ({ body = '', signal }: HttpRequest): Promise<HttpReply> => {
    const { stream: _, ...passed } = JSON.parse(Buffer.from(body).toString())
    try {
      return replyOf(200, JSON.stringify(await model.send(passed, { ...options, signal })))
    } catch (error) {
      if (!(error instanceof ModelError && error.status)) throw error
      return failureOf(error.status, error.message.replace(/^\d+ /, ''))
    }
  }
  const headers = { ...JSON_TYPE, 'x-api-key': REDACTED }
  const body = JSON.stringify({ ...request, stream: onEvent !== undefined })
  const { signal } = options
  return messageIn(
    await transport({ url: NOMINAL_URL, method: 'POST', headers, body, redirect: 'follow', signal }, serve),
  )
}
