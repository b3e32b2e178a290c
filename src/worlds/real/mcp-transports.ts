// The SDK's transports, over a world's processes and network.
import { Readable } from 'node:stream'
import {
  type FetchLike,
  type JSONRPCMessage,
  ReadBuffer,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  serializeMessage,
  type Transport,
} from '@modelcontextprotocol/client'
import type { McpServerConfig } from '../../plugin/mcp-config.ts'
import type { Network, Processes, ProcessRequest, RunningProcess } from '../world.ts'

const MAX_MESSAGE_BYTES = 16 * 2 ** 20
const KEPT_STDERR = 300

export class ProcessTransport implements Transport {
  onclose: Transport['onclose']
  onmessage: Transport['onmessage']
  /** Why it closed by itself. */
  fault: string | undefined
  readonly #buffer = new ReadBuffer({ maxBufferSize: MAX_MESSAGE_BYTES })
  #running: RunningProcess | undefined
  #stderr = ''
  #isClosed = false

  constructor(
    private readonly processes: Processes,
    private readonly request: Omit<ProcessRequest, 'input'>,
  ) {}

  async start(): Promise<void> {
    this.#running = this.processes.start(
      { ...this.request, input: '', keepsInputOpen: true },
      {
        output: (stream, text) => {
          if (stream === 'stdout') this.#read(text)
          else this.#stderr = (this.#stderr + text).slice(-KEPT_STDERR)
        },
        exit: (code, signal) => {
          const said = this.#stderr.replace(/\s+/g, ' ').trim()
          this.#end(`it ended with ${signal ?? `status ${code}`}${said && `, after: ${said}`}`)
        },
        error: error => this.#end(error.message),
      },
    )
  }

  async send(message: JSONRPCMessage): Promise<void> {
    if (this.#isClosed) throw new Error('Connection closed')
    try {
      await this.#running?.write(Buffer.from(serializeMessage(message)))
    } catch {
      // Its exit says more than a broken pipe does, and fails every open request.
    }
  }

  async close(): Promise<void> {
    this.#end(undefined)
  }

  #read(text: string): void {
    try {
      this.#buffer.append(text)
    } catch {
      this.#end('it wrote a message of more than 16 MiB')
    }
    while (!this.#isClosed) {
      try {
        const message = this.#buffer.readMessage()
        if (!message) return
        this.onmessage?.(message)
      } catch {
        // Servers log to their output by mistake, and a line of that is no reason to drop one.
      }
    }
  }

  #end(fault: string | undefined): void {
    if (this.#isClosed) return
    this.#isClosed = true
    this.fault = fault
    this.#running?.endInput()
    this.#running?.kill()
    this.onclose?.()
  }
}

const BODILESS_STATUSES = [204, 205, 304]

const fetchOver =
  (network: Network): FetchLike =>
  async (url, init = {}) => {
    const { status, headers, body } = await network.request({
      url: String(url),
      method: init.method ?? 'GET',
      headers: Object.fromEntries(new Headers(init.headers)),
      body: typeof init.body === 'string' ? init.body : undefined,
      redirect: init.redirect === 'follow' ? 'follow' : 'manual',
      signal: init.signal ?? new AbortController().signal,
    })
    const stream = BODILESS_STATUSES.includes(status) ? null : Readable.toWeb(Readable.from(body))
    return new Response(stream as ReadableStream | null, { status, headers })
  }

export function remoteTransport(network: Network, config: Exclude<McpServerConfig, { type: 'stdio' }>): Transport {
  if (config.type === 'ws') throw new Error('tickover does not reach MCP servers over WebSocket')
  const options = { fetch: fetchOver(network), requestInit: { headers: config.headers } }
  const url = new URL(config.url)
  return config.type === 'sse' ? new SSEClientTransport(url, options) : new StreamableHTTPClientTransport(url, options)
}
