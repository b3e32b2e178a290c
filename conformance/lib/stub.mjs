// A scripted stand-in for the Anthropic Messages API, on 127.0.0.1.
import { once } from 'node:events'
import http from 'node:http'
import { json as readJson } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'

const USAGE = { input_tokens: 11, output_tokens: 7, cache_creation_input_tokens: 0, cache_read_input_tokens: 0 }
const ERROR_TYPES = {
  400: 'invalid_request_error',
  401: 'authentication_error',
  403: 'permission_error',
  404: 'not_found_error',
  429: 'rate_limit_error',
  529: 'overloaded_error',
}

const blocksOf = (content = []) => (typeof content === 'string' ? [{ type: 'text', text: content }] : content)
const textOf = content =>
  blocksOf(content)
    .map(block => (block.type === 'tool_result' ? textOf(block.content) : (block.text ?? '')))
    .join('\n')

/** What a prompt cache keys on, part by part: the model, tools, system prompt and each message block. */
function cacheParts(body) {
  const blocks = body.messages.flatMap(({ role, content }) => blocksOf(content).map(block => [role, block]))
  return [body.model, body.tools ?? [], blocksOf(body.system), ...blocks].map(part =>
    JSON.stringify(part, (key, value) => (key === 'cache_control' ? undefined : value)),
  )
}

/** The fields of a request that cases may compare. */
function summarize(body, earlier) {
  const latest = body.messages.slice(body.messages.findLastIndex(({ role }) => role === 'assistant') + 1)
  const parts = cacheParts(body)
  return {
    body: JSON.stringify(body),
    model: body.model,
    system: textOf(body.system),
    tools: (body.tools ?? []).map(tool => tool.name),
    schemas: Object.fromEntries((body.tools ?? []).map(tool => [tool.name, tool])),
    text: body.messages.map(({ content }) => textOf(content)).join('\n'),
    latest: latest.map(({ content }) => textOf(content)).join('\n'),
    assistant: body.messages.filter(({ role }) => role === 'assistant').map(({ content }) => textOf(content)),
    toolResults: latest
      .flatMap(({ content }) => blocksOf(content))
      .filter(block => block.type === 'tool_result')
      .map(block => ({ isError: block.is_error === true, text: textOf(block.content) })),
    extends: [...earlier.keys()].filter(index => cacheParts(earlier[index]).every((part, at) => part === parts[at])),
  }
}

function messageFor(reply, model, serial) {
  const content = [
    ...(reply.text === undefined ? [] : [{ type: 'text', text: reply.text }]),
    ...(reply.tool ? [{ type: 'tool_use', id: `toolu_${serial}`, name: reply.tool, input: reply.input ?? {} }] : []),
  ]
  return {
    id: `msg_${serial}`,
    type: 'message',
    role: 'assistant',
    model,
    content,
    stop_reason: reply.tool ? 'tool_use' : 'end_turn',
    stop_sequence: null,
    usage: { ...USAGE, ...reply.usage },
  }
}

function sendJson(response, status, value) {
  response.writeHead(status, { 'content-type': 'application/json', 'x-should-retry': 'false' })
  response.end(JSON.stringify(value))
}

function sendError(response, status) {
  sendJson(response, status, {
    type: 'error',
    error: { type: ERROR_TYPES[status] ?? 'api_error', message: 'stub says no' },
  })
}

function sendEvents(response, { content, stop_reason, usage, ...head }) {
  const send = (type, data) => response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`)
  response.writeHead(200, { 'content-type': 'text/event-stream' })
  send('message_start', { message: { ...head, content: [], stop_reason: null, usage: { ...usage, output_tokens: 0 } } })
  content.forEach((block, index) => {
    const [opening, delta] =
      block.type === 'text'
        ? [
            { ...block, text: '' },
            { type: 'text_delta', text: block.text },
          ]
        : [
            { ...block, input: {} },
            { type: 'input_json_delta', partial_json: JSON.stringify(block.input) },
          ]
    send('content_block_start', { index, content_block: opening })
    send('content_block_delta', { index, delta })
    send('content_block_stop', { index })
  })
  send('message_delta', { delta: { stop_reason, stop_sequence: null }, usage })
  send('message_stop')
  response.end()
}

export class Stub {
  /** A summary of each Messages request, in order of arrival. */
  requests = []
  #bodies = []
  #replies
  #gates = new Map()
  #server = http.createServer((request, response) =>
    this.#serve(request, response).catch(() => sendError(response, 400)),
  )

  constructor(replies) {
    this.#replies = [...replies]
  }

  /** Resolves to the base URL. */
  async listen() {
    await once(this.#server.listen(0, '127.0.0.1'), 'listening')
    return `http://127.0.0.1:${this.#server.address().port}`
  }

  release(name) {
    this.#gate(name).open()
  }

  close() {
    this.#server.close()
    this.#server.closeAllConnections()
  }

  #gate(name) {
    if (!this.#gates.has(name)) {
      const gate = {}
      gate.opened = new Promise(resolve => (gate.open = resolve))
      this.#gates.set(name, gate)
    }
    return this.#gates.get(name)
  }

  #takeReply({ latest }) {
    const index = this.#replies.findIndex(({ when = '' }) => latest.includes(when))
    if (index < 0) return { text: 'ok' }
    return this.#replies[index].repeat ? this.#replies[index] : this.#replies.splice(index, 1)[0]
  }

  async #serve(request, response) {
    if (request.method !== 'POST' || request.url.split('?')[0] !== '/v1/messages') return sendError(response, 404)
    const body = await readJson(request)
    const summary = summarize(body, this.#bodies)
    const serial = this.requests.push(summary)
    this.#bodies.push(body)

    const reply = this.#takeReply(summary)
    if (reply.hold) await this.#gate(reply.hold).opened
    if (reply.delayMs) await sleep(reply.delayMs, undefined, { ref: false })
    if (reply.status) return sendError(response, reply.status)
    const message = messageFor(reply, body.model, serial)
    return body.stream ? sendEvents(response, message) : sendJson(response, 200, message)
  }
}
