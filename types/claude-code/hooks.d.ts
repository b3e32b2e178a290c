// `register`, `on` and `next`.
declare module 'claude-code' {
  /** What a hooks module exports as `register`. It runs at every load, before `$` exists. */
  type Register = (on: On, options: PluginOptions) => unknown
  type HooksModule = { register: Register }
  /** The values of the manifest's `userConfig`. One with no value and no default is `''`. */
  type PluginOptions = Readonly<Record<string, string | number | boolean | readonly string[]>>

  type On = {
    /** Hooks an event, a `noun.*`, `*`, or everything but `!name`. The first hook registered is the outermost. */
    <P extends Pattern>(pattern: P, hook: NoInfer<HookFor<P>>): Registration<HookFor<P>>
    /** Hooks only the events that fit the matcher, which also narrows the type of `e`. */
    <P extends Pattern, const M extends MatcherFor<P>>(
      pattern: P,
      matcher: M,
      hook: NoInfer<MatchedHook<P, M>>,
    ): Registration<MatchedHook<P, M>>
  }

  type Registration<H> = {
    /** Answers in the hook's place when it throws, runs out of time or returns a wrong shape. */
    readonly catch: (handler: CatchHandler<H>) => void
  }
  type CatchHandler<H> = H extends ($: infer Dollar, e: infer E, next: infer N) => infer R
    ? (
        $: Dollar,
        e: E,
        next: N & Caught,
      ) => [R] extends [AsyncIterable<unknown>] ? R : Awaitable<Awaited<R> | undefined>
    : never
  type Caught = {
    readonly error: HookFailure
    /** Whether the failed hook had called `next`. If so, calling it again replays that answer. */
    readonly called: boolean
  }
  type HookFailure = { readonly kind: 'throw' | 'timeout'; readonly message?: string; readonly budget: number }
  type HookBudget = { readonly ms: 10_000 | 40_000; readonly catchMs: 1_000 | 15_000; readonly lingerMs: 5_000 }
  type Awaitable<T> = T | Promise<T>

  /** The hook for each event, for one written apart from `on`: `const guard: Hook<'tool.call'> = …`. */
  type Events = {
    [N in EventName]: N extends StreamingEventName
      ? StreamHook<N>
      : (
          $: N extends 'engine.create' ? NoEngineInterface : EngineInterface,
          e: Frozen<Args<N>>,
          next: Next<N>,
        ) => Awaitable<EventResult<N>>
  }
  type Hook<N extends EventName = EventName> = Events[N]
  type HookOf<N extends EventName> = Events[N]
  type HookFor<P extends Pattern> = P extends EventName ? Events[P] : P extends '*' ? AnyEventHook : GlobHook<P>
  type AnyEventHook = ($: EngineInterface, e: unknown, next: StarNext) => unknown
  type GlobHook<P extends Pattern, N extends EventName = Selected<P>> = (
    $: EngineInterface,
    e: Frozen<Args<N>>,
    next: GlobNext<P, N>,
  ) => Awaitable<EventResult<N>>

  type StreamHook<N extends StreamingEventName> = (
    $: EngineInterface,
    e: Frozen<Args<N>>,
    next: StreamNext<N>,
  ) => StreamHookBody<Chunk<N>, EventResult<N>>
  /** An async generator. Lacking `result` tells it from `next`'s stream, which a plain function may not return. */
  type StreamHookBody<C, R> = AsyncGenerator<C, R | void> & { readonly result?: never }
  /** Chunks to iterate over. After a `for await`, what the stream returned is at `result`. */
  type HookStream<C, R> = AsyncGenerator<C, R> & { readonly result: Promise<R> }

  /** What every kind of `next` carries. */
  type NextFacts<N extends EventName, E, R> = {
    readonly event: N
    /** Who raised the event. */
    readonly origin: NextOrigin
    /** Aborts when nobody waits for this hook's answer any more. */
    readonly signal: AbortSignal
    readonly budget: NextBudget
    /** What the hooks beneath did during the last call of `next`, nearest first. */
    readonly trace: readonly TraceEntry<N, E, R>[]
    /** Tests the event's name, and narrows `e` to it. */
    readonly is: <P extends PatternOver<N>>(pattern: P, e: unknown) => e is Frozen<Args<Extract<N, Selected<P>>>>
  }

  /** Runs the rest of the chain, anew at each call. `next.to` skips ahead to a tier. */
  type Next<N extends EventName = EventName, E = Args<N>, R = NextResult<N>> = NextFacts<N, E, R> &
    Onward<N, E, R, []> & { readonly to: Onward<N, E, R, [tier: TargetTier]> }
  type Onward<N, E, R, Rest extends unknown[]> = {
    <T extends string>(e: E & ToolNamed<T>, ...rest: Rest): Promise<NextResultFor<N, R, T>>
    (e: E, ...rest: Rest): Promise<R>
  }
  type NextResultFor<N, R, Tool extends string> = [N] extends ['tool.call' | 'tool.run'] ? ToolCallResult<Tool> : R
  type NextResult<N extends EventName> = N extends 'engine.create' ? EngineInterfaceBuilt : EventResult<N>

  type StreamNext<N extends StreamingEventName = StreamingEventName, E = Args<N>, R = EventResult<N>> = NextFacts<
    N,
    E,
    R
  > & {
    (e: E): HookStream<Chunk<N>, R>
    readonly to: (e: E, tier: TargetTier) => HookStream<Chunk<N>, R>
  }

  /** The result of the events among `N` whose input has exactly the fields of `E`. */
  type ResultByInput<N extends EventName, E> = N extends unknown
    ? [E, keyof E] extends [Args<N>, keyof Args<N>]
      ? keyof Args<N> extends keyof E
        ? NextResult<N>
        : never
      : never
    : never
  type GlobNext<P extends Pattern, N extends EventName = Selected<P>> = NextFacts<N, Args<N>, NextResult<N>> & {
    <E extends Args<N>>(e: E): Promise<OrElse<ResultByInput<N, E>, NextResult<N>>>
    readonly to: (e: Args<N>, tier: TargetTier) => Promise<NextResult<N>>
  }
  type StarNext = NextFacts<EventName, unknown, unknown> & {
    <E>(e: E): Promise<OrElse<ResultByInput<EventName, E>, unknown>>
    readonly to: (e: unknown, tier: TargetTier) => Promise<unknown>
  }

  /** Outermost first. */
  type Tier = 'prepend' | 'user' | 'append' | 'builtin' | 'core'
  type TargetTier = Exclude<Tier, 'prepend'>
  type Origin = { readonly plugin: string; readonly tier: Tier }
  type NextOrigin = Origin &
    Readonly<{
      pluginId?: string
      provenance?: string
      agentId?: string
      tool_use_id?: string
      hookOwner?: 'person' | 'organization' | 'unknown'
      isByPerson?: true
      isOfficial?: true
      isOrganizations?: true
    }>
  /** The hook's own time. Waiting on `next` or on `$` does not count, except for `$.clock.sleep`. */
  type NextBudget = { readonly ms: number; readonly remainingMs: number }
  type TraceOutcome = 'returned' | 'passed' | 'kept' | 'caught' | 'skipped' | 'rejected' | 'expired'
  type TraceEntry<N extends EventName = EventName, E = Args<N>, R = NextResult<N>> = Origin &
    Readonly<{
      event: N
      index: number
      received: E
      returned: R | undefined
      outcome: TraceOutcome
      reason?: string
      ms: number
      chunks?: number
    }>
}
