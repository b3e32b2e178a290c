// `$`, and the nouns that plugins add to it.
declare module 'claude-code' {
  /** `$`. A plugin that adds a noun in `engine.create` declares it by merging into this interface. */
  interface EngineInterface extends CoreEngineInterface {}

  interface CoreEngineInterface {
    /** The calling mod's name and folder. */
    plugin: { name: string; root: string }
    agent: CoreAgent
    audio: CoreAudio
    clock: CoreClock
    command: CoreCommand
    config: CoreConfig
    env: CoreEnv
    fs: CoreFs
    http: CoreHttp
    mcp: CoreMcp
    model: CoreModel
    process: CoreProcess
    prompt: CorePrompt
    session: CoreSession
    settings: { read: SettingsReadOverloads }
    state: CoreState
    store: CoreStore
    telemetry: CoreTelemetry
    theme: CoreTheme
    tool: CoreTool
    turn: { abort: (input: { turnId: string }) => Promise<void> }
    ui: CoreUi
    vcs: EventCalls['vcs']
    wasm: { compile: (source: string | ArrayBuffer | ArrayBufferView) => Promise<WebAssembly.Module> }
  }

  /** What `register` of a command, a tool or an agent resolves to. */
  type Disposing<T> = T & { dispose: () => Promise<void> }

  /** `$` inside an `engine.create` hook, where it is not built yet. */
  type NoEngineInterface = { readonly [noun: string]: never }
  type EngineInterfaceBuilt = EngineInterface & { readonly [noun: string]: unknown }
  type EngineCreateInput = { plugins: readonly string[] }
  type EngineCreateResult = Partial<CoreEngineInterface> & {
    [Noun in PluginNoun]?: ProvidedNoun<EngineInterface[Noun]>
  } & { readonly [noun: string]: unknown }
  /** An added noun as its provider writes it: a method that can be aborted is always handed a signal. */
  type ProvidedNoun<Noun> = { [M in keyof Noun]: ProvidedMethod<Noun[M]> }
  type ProvidedMethod<F> = F extends (e: infer E, options: infer Options) => infer R
    ? unknown extends R
      ? F
      : R extends AsyncGenerator<infer C, infer V>
        ? (e: E, call: Required<Abortable>) => AsyncGenerator<C, V>
        : [Options] extends [Abortable | undefined]
          ? (e: E, call: Required<Abortable>) => R
          : F
    : F

  type PluginNoun = Exclude<keyof EngineInterface & string, keyof CoreEngineInterface | Namespace<CoreEventName>>
  /** Each method of an added noun is an event, whose `e` is the method's first argument. */
  type NounMethod = {
    [Noun in PluginNoun]: {
      [M in keyof EngineInterface[Noun] & string]: EngineInterface[Noun][M] extends (...args: infer A) => infer R
        ? { name: `${Noun}.${M}`; e: A extends [] ? NoArgs : A[0]; returns: R }
        : never
    }[keyof EngineInterface[Noun] & string]
  }[PluginNoun]
  type NounEventOf = { [M in NounMethod as M['name']]: M['e'] }
  type NounEventName = keyof NounEventOf & string
  type NounValueOf = { [M in NounMethod as M['name']]: FinalValue<M['returns']> }
  type NounChunkOf = {
    [M in NounMethod as [ChunkIn<M['returns']>] extends [never] ? never : M['name']]: ChunkIn<M['returns']>
  }
  type NounEventResult<N extends NounEventName> = ValueOrDeny<NounValueOf[N]>
  type FinalValue<R> = unknown extends R ? R : R extends AsyncGenerator<unknown, infer V> ? V : Awaited<R>
  type ChunkIn<R> = unknown extends R ? never : R extends AsyncGenerator<infer C, unknown> ? C : never

  type WasmBytes = { base64: string }
  type WasmCompileInput = WasmBytes & { path?: string }
}
