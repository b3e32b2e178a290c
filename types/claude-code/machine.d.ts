// Time, files, variables, processes and the network.
declare module 'claude-code' {
  type CoreClock = {
    /** Milliseconds since 1970. Unlike `Date.now()`, it follows a test's clock. */
    now: () => Promise<number>
    /** Inside a hook, the wait counts against the hook's time. */
    sleep: (ms: number, options?: SleepOptions) => Promise<void>
    after: TimerCall
    /** Runs until it is cancelled or the mod reloads. Ticks are not awaited, so slow ones overlap. */
    every: TimerCall
  }
  type Timer = { cancel: () => void }
  type TimerCall = (ms: number, callback: () => void) => Timer
  type ClockWait = { ms: number }
  type SleepOptions = Abortable

  /** Paths are relative to the working folder. One read or write holds at most 4 MiB. */
  type CoreFs = {
    read: FsReadCall
    /** Makes the folders that are missing. */
    write: Conditional<[path: string, data: string | FsBytes], StoreSetResult>
    remove: Conditional<[path: string], StoreDeleteResult>
    rename: (from: string, to: string) => Promise<void>
    copy: (from: string, to: string) => Promise<void>
    list: (path?: string) => Promise<FsEntry[]>
    exists: (path: string) => Promise<boolean>
    stat: (path: string, options?: FsStatOptions) => Promise<FsStat>
    /** Reads the Markdown files of these names in a folder and in the folders above it. */
    ancestors: (request: FsAncestorsRequest) => Promise<readonly FsAncestor[]>
  }
  type FsBytes = { base64: string }
  type FsReadAs = 'text' | 'bytes'
  /** `offset` and `length` count bytes. */
  type FsReadOptions = { as?: FsReadAs; offset?: number; length?: number }
  type FsReadTextOptions = FsReadOptions & { as?: 'text' }
  type FsReadBytesOptions = FsReadOptions & { as: 'bytes' }
  type FsReadCall = {
    (path: string, options?: FsReadTextOptions): Promise<string>
    (path: string, options: FsReadBytesOptions): Promise<FsBytes>
    (path: string, options: FsReadOptions): Promise<string | FsBytes>
  }
  type FsFacts = { kind: 'file' | 'dir' | 'other'; size: number; mtimeMs: number; isLink: boolean }
  type FsEntry = FsFacts & { name: string }
  type FsStat = FsFacts & { realPath?: string; version?: number }
  type FsStatOptions = { resolve: boolean }
  type FsAncestorsRequest = { names: readonly string[]; of?: string; below?: string }
  type FsAncestor = { dir: string; name: string; content: string; parts: readonly FsAncestorPart[] }
  type FsAncestorPart = { path: string; content: string }

  /** A variable's name must be written as a literal. */
  type CoreEnv = {
    get: (name: string) => Promise<string | undefined>
    set: (name: string, value: string | undefined) => Promise<EnvSetResult>
  }
  type EnvSetResult = MayDeny

  type CoreProcess = ProcessChildren & {
    /** Runs a program with no shell. Any exit code resolves; a timeout, or a program that cannot start, rejects. */
    run: (argv: readonly string[], init?: ProcessRunInit) => Promise<ProcessRunResult>
    /** Streams a program's output. Leaving the loop ends the program. */
    spawn: (request: ProcessSpawnRequest) => HookStream<ProcessSpawnChunk, ProcessSpawnResult>
    hookEnv: () => Promise<Record<string, string>>
  }
  type ProcessSetting = { cwd?: string; env?: Record<string, string>; sandbox?: true }
  /** `timeoutMs` is 30,000 by default and 600,000 at most. */
  type ProcessRunInit = ProcessSetting & { stdin?: string; timeoutMs?: number; terminal?: true }
  type ProcessRunResult = {
    exitCode: number
    stdout: string
    stderr: string
    isStdoutTruncated: boolean
    isStderrTruncated: boolean
  }
  type ProcessSpawnRequest = ChildOpenArgs & { input?: string }
  type ProcessSpawnChunk = { stream: 'stdout' | 'stderr'; text: string }
  type ProcessSpawnResult = { code: number | null; signal: string | null }

  /** A long-lived program, addressed by the token that `open` gives. */
  type ProcessChildren = {
    open: (request: ChildOpenArgs) => Promise<{ token: Child; pid?: number }>
    send: (args: { token: Child } & ({ text: string } | FsBytes)) => Promise<void>
    read: (args: { token: Child; as?: FsReadAs }) => Promise<ChildPiece>
    signal: (args: { token: Child; signal: ChildSignal['signal']; to?: ChildSignal['to'] }) => Promise<void>
    /** Closes its input. */
    end: (args: { token: Child }) => Promise<void>
    close: (args: { token: Child }) => Promise<void>
  }
  type Child = Token<'process', 'child'>
  type ChildOpenArgs = ProcessSetting & { argv: readonly string[] }
  type ChildSpawn = { child?: string; base64?: string }
  type ChildSubject = { argv: readonly string[]; cwd: string; pid?: number; sandbox?: true }
  type ChildUse = { token: Child; subject: ChildSubject }
  type ChildSend = ChildUse & { text: string; base64?: string }
  type ChildRead = ChildUse & { as: FsReadAs }
  type ChildSignal = ChildUse & {
    signal: `SIG${'CONT' | 'HUP' | 'INT' | 'KILL' | 'QUIT' | 'STOP' | 'TERM' | 'USR1' | 'USR2' | 'WINCH'}`
    to: 'child' | 'group'
  }
  type ChildPiece = ProcessSpawnChunk | (FsBytes & Pick<ProcessSpawnChunk, 'stream'>) | { exit: ProcessSpawnResult }

  type CoreHttp = {
    /** Any status resolves; read `ok`. */
    fetch: (url: string, init?: HttpInit) => Promise<HttpResponse>
    stream: (url: string, init?: HttpInit, options?: HttpStreamOptions) => HookStream<HttpStreamChunk, HttpResponse>
  }
  type HttpInit = {
    method?: string
    headers?: Record<string, string>
    body?: HttpBody
    timeoutMs?: number
    redirect?: 'follow' | 'manual'
    compress?: HttpCompress
    auth?: string
    socketPath?: string
  }
  type HttpBody = string | FsBytes
  type HttpEncoding = 'br' | 'deflate' | 'gzip' | 'zstd'
  type HttpCompress = boolean | HttpEncoding | { encoding: HttpEncoding; level?: number }
  type HttpResponse = {
    ok: boolean
    status: number
    headers: Record<string, string>
    text: string
    isStreaming?: true
    sendIndex?: number
  }
  type HttpStreamOptions = Abortable & { as?: FsReadAs }
  type HttpStreamChunk = Exclusive<{ text: string } | FsBytes>

  type CoreAudio = {
    play: (clip: AudioClip, options?: PlayOptions) => Promise<void>
    speak: (text: string, options?: SpeakOptions) => Promise<SpeakResult>
  }
  type AudioClip = Exclusive<{ asset: string } | { url: string } | { base64: string; mime: string }>
  /** A loop needs a signal to end it. */
  type PlayOptions = { gain?: number } & (
    | { shouldLoop: true; signal: AbortSignal }
    | (Abortable & { shouldLoop?: false })
  )
  type SpeakOptions = Abortable & { voice?: string }
  type SpeakRequest = { text: string; voice?: string }
  type SpeakResult = { via: 'system' }
}
