// The library's public types. The build ships this file as it is, so it imports nothing of ours.
import type {
  Message,
  MessageCreateParamsNonStreaming,
  RawMessageStreamEvent,
} from '@anthropic-ai/sdk/resources/messages'

export type Fields = Record<string, unknown>
type MaybePromise<T> = T | Promise<T>

/** Aborts when nobody wants the answer any more. */
export interface Cancellation {
  readonly signal: AbortSignal
}

export interface EngineOptions {
  /** The mods' folders, outermost first. */
  readonly mods: readonly string[]
  /** By default the host's. */
  readonly cwd?: string
  /** What mods and their children see, and where the API key is looked for. By default the host's. */
  readonly env?: Readonly<Record<string, string | undefined>>
  /** In the form of a settings file. Its hooks, `env` and allow rules apply. */
  readonly settings?: Fields
  /** The settings files to read, and to trust with hooks, servers, `env` and allow rules. By default none. */
  readonly settingSources?: readonly ('user' | 'project' | 'local')[]
  /** Reload a mod when it is saved. */
  readonly watch?: boolean

  /** Go on with the latest conversation in `cwd`, if there is one. */
  readonly continue?: boolean
  /** The id of a conversation to go on with. */
  readonly resume?: string
  /** The UUID of the new conversation. */
  readonly sessionId?: string
  /** Write a transcript on this machine. The default is true, unless `world` has `files` or `store`. */
  readonly sessionPersistence?: boolean

  /** Who may make model requests. The default is `any`. */
  readonly spend?: 'any' | 'asked' | 'none'
  /** Requests that each mod may make for one command or one turn. The default is 100. */
  readonly maxRequests?: number
  /** Unattended requests that each mod may make in any hour. The default is 60. */
  readonly maxUnattended?: number
  /** Nouns and methods of `$` that no mod may call, such as `process` or `fs.write`. */
  readonly deny?: readonly string[]
  /** Unbroken running after which a mod is stopped. The default is 3,000. */
  readonly stallLimitMs?: number

  /** The alias or id that turns ask for. */
  readonly modelName?: string
  /** The system prompt, in place of tickover's own. Mods may still change it. */
  readonly system?: string
  /** Answers every model request in place of the Anthropic API, whole or in pieces. An error's `status` is read as an HTTP status. */
  model?(
    request: MessageCreateParamsNonStreaming,
    cancellation: Cancellation,
  ): MaybePromise<Message | AsyncIterable<ModelPiece>>
  /** In place of the built-in tools. They need no permission. */
  readonly tools?: readonly HostTool[]
  /** Rules such as `Bash(git status)`, for tools that need permission. */
  readonly allowedTools?: readonly string[]
  /** MCP servers by name, as in `.mcp.json`. The model's calls to them need `allowedTools` or `permit`. */
  readonly mcpServers?: Readonly<Record<string, McpServerConfig>>
  /** In place of parts of the machine. */
  readonly world?: HostWorld
  /** With this the session is interactive: mods may open panes and ask questions. */
  readonly person?: Person

  onEvent?(event: EngineEvent): void
  /** Every record of the trace. It costs a message for each call on `$`. */
  onTrace?(record: TraceRecord): void
}

/** An event of the Messages API's stream. A reply that is only text may come as texts instead, and counts no tokens. */
export type ModelPiece = RawMessageStreamEvent | string

export type McpServerConfig =
  | { type?: 'stdio'; command: string; args?: readonly string[]; env?: Record<string, string> }
  | { type: 'http' | 'sse'; url: string; headers?: Record<string, string> }

export interface HostTool {
  readonly name: string
  readonly description: string
  /** A JSON Schema. */
  readonly inputSchema: Fields
  run(input: Fields, cancellation: Cancellation): unknown
}

export interface Person {
  /** `$.ui.ask`. No answer dismisses the question. */
  answer?(question: { mod: string; question: string; options: readonly string[] }): MaybePromise<string | undefined>
  /** A tool call that needs permission. Without this it is refused. */
  permit?(call: ToolCall): MaybePromise<boolean>
}

export interface FileFacts {
  readonly kind: 'file' | 'dir' | 'other'
  readonly size: number
  readonly mtimeMs: number
  readonly isLink: boolean
}

/** Paths are absolute. Give an error a `code` such as `ENOENT`. A method that is left out fails with `ENOSYS`. */
export interface HostFiles {
  read?(path: string, offset: number, length: number): MaybePromise<Uint8Array>
  write?(path: string, bytes: Uint8Array): MaybePromise<void>
  rename?(from: string, to: string): MaybePromise<void>
  copy?(from: string, to: string): MaybePromise<void>
  remove?(path: string): MaybePromise<void>
  list?(path: string): MaybePromise<(FileFacts & { name: string })[]>
  stat?(path: string): MaybePromise<FileFacts>
  realPath?(path: string): MaybePromise<string>
}

export interface HostWorld {
  readonly files?: HostFiles
  run?(
    request: { argv: readonly string[]; cwd: string; env: Record<string, string | undefined>; input: string },
    cancellation: Cancellation,
  ): MaybePromise<{ exitCode?: number; stdout?: string; stderr?: string }>
  fetch?(
    request: { url: string; method: string; headers: Record<string, string>; body?: string | Uint8Array },
    cancellation: Cancellation,
  ): MaybePromise<{ status?: number; headers?: Record<string, string>; body?: string | Uint8Array }>
  /** Keeps one text for each mod. A `Map` will do. */
  readonly store?: {
    get(mod: string): MaybePromise<string | undefined>
    set(mod: string, text: string): unknown
  }
}

export interface ToolCall {
  readonly tool: string
  readonly input: Fields
  readonly id?: string
}

export type ToolOutcome =
  | { readonly isError: false; readonly result: unknown; readonly context: readonly string[] }
  /** A mod denied it, or it failed. */
  | { readonly isError: true; readonly text: string; readonly context: readonly string[] }

export type PromptOutcome =
  { readonly text: string; readonly context: readonly string[]; readonly drop?: undefined } | { readonly drop: string }

/** The texts come from mods and models: escape them before they reach a page or a terminal. */
export type EngineEvent =
  | { readonly kind: 'log' | 'toast'; readonly mod: string; readonly text: string }
  /** No text clears the line. */
  | { readonly kind: 'status'; readonly mod: string; readonly text: string | undefined }
  /** Each failure once, with its file and line. */
  | { readonly kind: 'failure'; readonly mod: string; readonly text: string }
  | { readonly kind: 'notice'; readonly mod: string | undefined; readonly text: string }
  /** The next piece of a reply. */
  | { readonly kind: 'text'; readonly text: string }
  /** A tool call of a turn. `agentId` names a subagent. */
  | ({ readonly kind: 'tool'; readonly agentId?: string } & Required<ToolCall>)
  | ({
      readonly kind: 'tool-result'
      readonly agentId?: string
      readonly text: string
      readonly isError: boolean
      readonly result: unknown
    } & Required<ToolCall>)
  /** The prompt box has new text, from a mod or from `setDraft`. */
  | { readonly kind: 'draft'; readonly text: string; readonly cursor: number }
  /** A pane has opened, closed or changed its title. These are all that are open. */
  | { readonly kind: 'panes'; readonly panes: readonly Omit<Drawings['panes'][number], 'tree'>[] }
  /** A `Pane`, the band (`AbovePrompt`) or a row that `draw` put on show looks different. No tree means that it is empty. */
  | { readonly kind: 'drawing'; readonly component: string; readonly id: string; readonly tree: Tree | undefined }
  /** The end of a turn, one that a mod started too. */
  | { readonly kind: 'turn'; readonly text: string; readonly isError: boolean }

export interface TraceRecord extends Fields {
  /** `load`, `unload`, `dispatch`, `dispatched`, `call`, `answered`, `timer`, `failure`, `spend`, `usage` and more. */
  readonly type: string
  readonly time: number
  readonly mod?: string
  readonly cause?: { readonly class: 'asked' | 'perTurn' | 'unattended'; readonly label: string }
}

export interface Tree {
  readonly type: string
  readonly props?: Fields
  readonly children?: readonly (Tree | string)[]
}

export interface Drawings {
  readonly panes: readonly { readonly mod: string; readonly id: string; readonly title: string; readonly tree?: Tree }[]
  /** The rows above the prompt. */
  readonly band?: Tree
  /** By mod. */
  readonly statuses: Readonly<Record<string, string>>
}

export interface Size {
  readonly columns?: number
  readonly rows?: number
}

export interface RowRequest {
  /** Such as `AssistantMessage`, `ToolUse` or `Spinner`. */
  readonly component: string
  /** Of the host's choosing. To draw an id again replaces its props. */
  readonly id: string
  /** As the types of `claude-code` give them for that component. */
  readonly props: Fields
}

export interface PaintOptions {
  /** The default is 80. */
  readonly columns?: number
  /** Keep colours and styles, as ANSI codes. */
  readonly color?: boolean
}

export interface Spent {
  readonly requests: number
  readonly input_tokens: number
  readonly output_tokens: number
  /** An estimate, at list prices. */
  readonly usd: number
  /** Set where `usd` leaves out a model with no known price. */
  readonly hasUnknownPrice?: true
}

export interface Engine {
  /** As if the person typed it: a command, `/clear` and `/reload-plugins` too, or a prompt that runs a turn. */
  submit(line: string): Promise<{ readonly text: string; readonly isError: boolean }>
  interrupt(): Promise<void>
  /** What `resume` takes. `/clear` changes it. */
  sessionId(): Promise<string>
  /** Sends an event down the chain. `answer` is the bottom, and gets `e` as the mods left it. */
  raise<Result = Fields>(event: string, e: Fields, answer?: (e: Fields) => MaybePromise<Result>): Promise<Result>
  /** For a host's own loop: the mods rewrite or drop a prompt, and no turn starts. */
  passPrompt(text: string): Promise<PromptOutcome>
  /** For a host's own loop: the mods rewrite, deny or answer a tool call. `run` gets the input as they left it. */
  passToolCall(call: ToolCall, run: (input: Fields, cancellation: Cancellation) => unknown): Promise<ToolOutcome>
  /** What is on show now. The size lasts. It starts as 80 by 24. */
  drawings(size?: Size): Promise<Drawings>
  /** Has the mods draw one of the host's own rows, over tickover's look. It stays on show until `erase`. */
  draw(row: RowRequest): Promise<Tree | undefined>
  erase(component: string, id: string): Promise<void>
  /** Presses a Button that is on show. */
  press(mod: string, key: string): Promise<void>
  /** Submits the text of an Input or, with `change`, tells of a keystroke in it. */
  input(mod: string, key: string, text: string, kind?: 'submit' | 'change'): Promise<void>
  select(mod: string, key: string, value: string): Promise<void>
  /** Tells the mods what is in the host's prompt box. */
  setDraft(text: string, cursor?: number): Promise<void>
  /** By mod and class. */
  spending(): Promise<Record<string, Record<'asked' | 'perTurn' | 'unattended', Spent>>>
  /** Sends `session.end`, ends the mods' children, and frees everything. */
  dispose(): Promise<void>
}

/** Starts the mods and waits for their `session.start`. Rejects, naming the file and the cause, if one does not load. */
export declare function createEngine(options: EngineOptions): Promise<Engine>

/** A tree as the terminal lays it out. Control characters in its texts are spelled out. */
export declare function paint(tree: Tree | undefined, options?: PaintOptions): Promise<string>
