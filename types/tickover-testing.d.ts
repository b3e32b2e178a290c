// All of `claude-code/testing`, and what only tickover can do. Claude Code cannot run a file that imports this.
declare module 'tickover/testing' {
  import type { PluginOptions, RenderElement } from 'claude-code'
  import type * as Kit from 'claude-code/testing'

  export { describe, mock, tier } from 'claude-code/testing'

  type Declare = (name: string, ...rest: Kit.TestRest) => void
  type EachBody<Row> = (
    ...args: [...(Row extends readonly unknown[] ? Row : [Row]), ...Parameters<Kit.TestBody>]
  ) => unknown

  export const test: Declare & {
    /** The file's other tests are skipped. */
    only: Declare
    skip: Declare
    /**
     * One test for each row. The body gets the row, spread if it is a list, and then `$` and `on`. In the name, `%s`
     * stands for the row's next value, `%#` for its index and `$field` for a field of it.
     */
    each<Row extends readonly unknown[] | [unknown] | (unknown & {}) | null | undefined>(
      rows: readonly Row[],
    ): {
      (name: string, body: EachBody<Row>): void
      (name: string, options: Kit.TestOptions, body: EachBody<Row>): void
    }
  }

  export const expect: Kit.Matching &
    ((
      received: unknown,
      message?: string,
    ) => Kit.Expectation & {
      /** Compares with what `__snapshots__` holds, and stores it there the first time. */
      toMatchSnapshot(): void
      resolves: { toMatchSnapshot(): Promise<void> }
    })

  /** A drawn tree as the terminal lays it out, in plain text. */
  export function paint(tree: RenderElement, options?: { columns?: number }): Promise<string>

  /** Loads the mod in a virtual world and resolves once its `session.start` is over. The session ends with the test. */
  export function startSession(setup?: SessionSetup): Promise<Session>

  /** A number with a unit, such as `500ms`, `30s`, `1h30m` or `7d`. */
  export type Duration = string

  /** By path from the working folder. `null` removes a file. */
  export type Files = Readonly<Record<string, string | null>>

  export interface Reply {
    /** Text that the command line, the URL or the last prompt must contain. By default anything matches. */
    match?: string
    takes?: Duration
    /** It applies from this long after the start. */
    from?: Duration
    until?: Duration
  }

  /** The first reply that matches is used. With none, a process exits 0, a request or an MCP call gets `{}`, the model says `OK.` */
  export interface Replies {
    process?: readonly (Reply & { stdout?: string; stderr?: string; exitCode?: number; missing?: boolean })[]
    http?: readonly (Reply & { status?: number; headers?: Record<string, string>; body?: unknown; error?: string })[]
    /** `server` is as `$.mcp.call` takes it, and `match` is tried on the arguments as JSON. */
    mcp?: readonly (Reply & {
      server: string
      tool: string
      text?: string
      structured?: Record<string, unknown>
      error?: string
    })[]
    model?: readonly (Reply & TurnReply)[]
  }

  export interface TurnReply {
    text?: string
    /** Tools that it calls in a turn, before it says `text`. */
    tools?: readonly ScriptedCall[]
    /** For each request. */
    takes?: Duration
    /** The request fails with this HTTP status, after the tools. */
    status?: number
    /** Each count that is left out follows from the size of the request and the reply. */
    usage?: Partial<import('claude-code').ModelUsage>
    /** They hold from this reply on. `resets` counts from the start. */
    rateLimits?: readonly { kind: string; percentUsed: number; resets?: Duration }[]
  }

  export interface ScriptedCall {
    name: string
    input?: Record<string, unknown>
    /** For Bash: what the command does. */
    result?: { stdout?: string; stderr?: string; exitCode?: number; takes?: Duration }
    /** The call is made in the default permission mode, and the person answers this. */
    permission?: { answer?: 'allow' | 'refuse'; after?: Duration }
    /** For a tool that the session lacks, such as WebSearch: what it answers, or fails with. */
    standIn?: { text?: string; error?: string }
    /** What its result adds to the context, in place of its real size. */
    tokens?: number
    /** For Agent: what the subagent does. */
    reply?: TurnReply
  }

  /** Paths of mods and of `cwd` start from the test file. */
  export interface SessionSetup {
    /** By default, the mod whose folder holds the test file. */
    mod?: string
    /** Other mods, loaded beneath it. */
    beside?: readonly string[]
    options?: PluginOptions
    /** What an earlier session left in the mod's `$.store`. */
    store?: Readonly<Record<string, unknown>>
    /** A folder to work in. It is read from the disk and never written. By default an empty `/work`. */
    cwd?: string
    files?: Files
    replies?: Replies
    env?: Readonly<Record<string, string>>
    /** The person's settings file. */
    settings?: Readonly<Record<string, unknown>>
    /** Where the clock starts, such as `2026-03-28T22:00`, in `tz`. By default `2026-01-05T09:00`. */
    from?: string
    /** By default `UTC`. */
    tz?: string
    /** Of `Math.random` and `crypto`. */
    seed?: number
    /** There is no screen, as under `-p`. */
    headless?: boolean
    /** As time advances, a seeded person and model work on the sample project for eight hours. */
    workday?: boolean
    /** The working folder is a sample project, on which `git`, `gh` and other programs answer. */
    project?: boolean
    /** `classic.*` hooks are skipped, as on a Team plan. */
    skipClassic?: boolean
    /** The person answers each question that is open this long, with each option in turn. */
    answerAfter?: Duration
    /** The width of the panes and the band. By default 80. */
    columns?: number
  }

  export interface RecordedCall {
    readonly mod: string
    /** Such as `process.run`. */
    readonly method: string
    /** Its arguments, as the mod gave them. */
    readonly e: Readonly<Record<string, unknown>>
    readonly at: number
  }

  export interface Loaded {
    /** Why the mod did not load. The version before it is still running. */
    readonly error?: string
  }

  /** An act that has to wait, for a slow process say, moves the clock as far as it needs. */
  export interface Session {
    /** In milliseconds since the epoch. */
    readonly now: number
    /** The text of every toast so far. */
    readonly toasts: readonly string[]
    /** The text of every `$.ui.log` so far. */
    readonly logs: readonly string[]
    /** Every tick, hook or load that failed so far. */
    readonly failures: readonly string[]
    /** The mod's status line. */
    readonly status: string | undefined
    /** What the prompt box holds. */
    readonly draft: string
    /** The `$.ui.ask` that waits for `answer`. */
    readonly question: string | undefined
    /** The ids of the open panes. */
    readonly panes: readonly string[]
    /** The mod's live timers. */
    readonly timers: readonly { kind: 'clock.every' | 'clock.after' | 'setInterval' | 'setTimeout'; ms: number }[]
    /** Model requests that mods made, by what they descend from. */
    readonly spend: { readonly asked: number; readonly perTurn: number; readonly unattended: number }

    /** Runs a command, such as `/status now`, and gives its text. */
    run(line: string): Promise<string>
    /** Sends a prompt, and gives the turn's last reply. */
    prompt(text: string): Promise<string>
    /** A control is named by its key or its label. */
    press(button: string): Promise<void>
    input(field: string, text: string): Promise<void>
    select(field: string, value: string): Promise<void>
    answer(text: string): Promise<void>

    advance(time: Duration | number): Promise<void>
    /** The machine sleeps. A timer that fell due meanwhile fires once, on waking. */
    sleep(time: Duration | number): Promise<void>

    /** A hot reload, after edits to the mod's modules that stay in memory. Their paths start from the mod's folder. */
    reload(edits?: Readonly<Record<string, string | ((source: string) => string)>>): Promise<Loaded>
    /** Changes these options and keeps the others. The mod reloads. */
    setOptions(options: PluginOptions): Promise<Loaded>
    disable(): Promise<void>
    enable(): Promise<Loaded>
    /** `/clear`. */
    clear(): Promise<void>
    /** Raises `session.end`. What the session recorded can still be read. */
    end(): Promise<void>

    setFiles(files: Files): Promise<void>
    /** Replaces the replies of each kind that is given. */
    setReplies(replies: Replies): Promise<void>

    /**
     * The painted text of the pane with this id, of `band`, of `transcript`, or of each instance of a component such as
     * `ToolUse`. By default, of every open pane and then the band.
     */
    paint(place?: string): Promise<string>
    readFile(path: string): Promise<string>
    /** The calls on `$` so far: all, or those of one method. */
    calls(method?: string): Promise<RecordedCall[]>
    /** All that the mod's `$.store` holds. */
    store(): Promise<Record<string, unknown>>
    /** One value of the mod's `$.state`. */
    state(key: string, id?: string): Promise<unknown>
  }
}
