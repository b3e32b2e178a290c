import { once } from 'node:events'
import http from 'node:http'
import { json } from 'node:stream/consumers'
import { onTestFinished } from 'vitest'
import { eventsOf } from '../../src/worlds/model-events.ts'

const USAGE = { input_tokens: 10, output_tokens: 5, cache_creation_input_tokens: 0, cache_read_input_tokens: 0 }

export const text = text => ({ type: 'text', text })
export const use = (name, input, id = `toolu_${name}`) => ({ type: 'tool_use', id, name, input })

function fail(response, { status, type = 'api_error', headers = { 'retry-after-ms': '1' } }) {
  response.writeHead(status, { 'content-type': 'application/json', ...headers })
  response.end(JSON.stringify({ type: 'error', error: { type, message: 'the server says no' } }))
}

/**
 * A Messages API on 127.0.0.1 that plays `replies` in order and then says "ok". A reply is `{ content, ...fields }` or
 * `{ status }`. `edit` changes the events of its stream, and `ending` is `'cut'` or `'hang'` in place of a clean end.
 */
export async function startApi(replies = []) {
  const unplayed = [...replies]
  const requests = []
  const headers = []
  const server = http.createServer(async (request, response) => {
    const body = await json(request)
    requests.push(body)
    headers.push(request.headers)
    const { content = [text('ok')], edit = events => events, ending, ...reply } = unplayed.shift() ?? {}
    if (reply.status) return fail(response, reply)
    const stop_reason = content.some(block => block.type === 'tool_use') ? 'tool_use' : 'end_turn'
    const message = { id: 'msg', role: 'assistant', model: body.model, content, stop_reason, usage: USAGE, ...reply }
    response.setHeader('content-type', body.stream ? 'text/event-stream' : 'application/json')
    const sent = body.stream
      ? edit([...eventsOf(message)]).map(event => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`)
      : [JSON.stringify(message)]
    response.write(sent.join(''), () => ending === 'cut' && response.socket.end())
    if (!ending) response.end()
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close().closeAllConnections())
  const env = { ANTHROPIC_API_KEY: 'placeholder', ANTHROPIC_BASE_URL: `http://127.0.0.1:${server.address().port}` }
  return { requests, headers, env }
}
