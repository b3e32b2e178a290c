import type { Message, MessageCreateParamsBase, RawMessageStreamEvent } from '@anthropic-ai/sdk/resources/messages'

export type ModelRequest = Omit<MessageCreateParamsBase, 'stream'>

export interface SendOptions {
  readonly signal: AbortSignal
  /** With this the reply is streamed. The next event waits for a returned promise. */
  readonly onEvent?: (event: RawMessageStreamEvent) => void | Promise<void>
}

export interface Model {
  /** Set where the replies come from a script, so that they are never taken for a model's. */
  readonly scriptName?: string
  /** One request, retries included. */
  send(request: ModelRequest, options: SendOptions): Promise<Message>
}
