// Not `fetch`, which has no sockets and refuses the ports that browsers do.
import type { IncomingMessage } from 'node:http'
import type { HttpReply, HttpRequest } from '../world.ts'

const MAX_REDIRECTS = 5
const REDIRECTS = [301, 302, 303, 307, 308]
const DEFAULT_HEADERS = { accept: '*/*', 'accept-encoding': 'gzip, deflate, br', 'user-agent': 'tickover' }
const DECODERS = { gzip: 'createUnzip', deflate: 'createUnzip', br: 'createBrotliDecompress' } as const

const without = (headers: HttpRequest['headers'], names: RegExp): HttpRequest['headers'] =>
  Object.fromEntries(Object.entries(headers).filter(([name]) => !names.test(name)))

function send({ url, method, headers, body, socketPath, signal }: HttpRequest): Promise<IncomingMessage> {
  const { request } = process.getBuiltinModule(/^https:/i.test(url) ? 'node:https' : 'node:http')
  const ofBody = {
    ...(typeof body === 'string' && { 'content-type': 'text/plain;charset=UTF-8' }),
    ...(body !== undefined && { 'content-length': Buffer.byteLength(body) }),
  }
  const options = { method, headers: { ...DEFAULT_HEADERS, ...ofBody, ...headers }, socketPath, signal }
  return new Promise((resolve, reject) => request(url, options, resolve).on('error', reject).end(body))
}

/** The request that a redirect asks for. Credentials stay with their origin. */
function redirected(request: HttpRequest, status: number, location: string): HttpRequest {
  const url = new URL(location, request.url)
  if (!/^https?:$/.test(url.protocol)) throw new Error(`redirected to ${url.protocol}, which is not http or https`)
  const isElsewhere = url.origin !== new URL(request.url).origin
  const headers = isElsewhere ? without(request.headers, /^((proxy-)?authorization|cookie|host)$/i) : request.headers
  const method = request.method.toUpperCase()
  const becomesGet = status === 303 ? method !== 'HEAD' : status < 303 && method === 'POST'
  return becomesGet
    ? { ...request, url: url.href, method: 'GET', body: undefined, headers: without(headers, /^content-/i) }
    : { ...request, url: url.href, headers }
}

function bodyOf(response: IncomingMessage): HttpReply['body'] {
  const encoding = response.headers['content-encoding']?.toLowerCase() ?? ''
  if (!Object.hasOwn(DECODERS, encoding)) return response
  const zlib = process.getBuiltinModule('node:zlib')
  // The answer to a HEAD names an encoding and has no body.
  const finishFlush = encoding === 'br' ? zlib.constants.BROTLI_OPERATION_FLUSH : zlib.constants.Z_SYNC_FLUSH
  const decoder = zlib[DECODERS[encoding as keyof typeof DECODERS]]({ finishFlush })
  return process.getBuiltinModule('node:stream').pipeline(response, decoder, () => {})
}

export async function request(asked: HttpRequest, redirects = 0): Promise<HttpReply> {
  const response = await send(asked)
  const { statusCode: status = 0, headers, headersDistinct } = response
  if (asked.redirect === 'follow' && REDIRECTS.includes(status) && headers.location) {
    response.destroy()
    if (redirects === MAX_REDIRECTS) throw new Error(`more than ${MAX_REDIRECTS} redirects`)
    return request(redirected(asked, status, headers.location), redirects + 1)
  }
  const joined = Object.entries(headersDistinct).map(([name, values = []]) => [name, values.join(', ')])
  return { status, headers: Object.fromEntries(joined), body: bodyOf(response) }
}
