// Which events a pattern and a matcher select, and what that says about `e`.
declare module 'claude-code' {
  type Namespace<N extends string = EventName> = N extends `${infer Noun}.${string}` ? Noun : never
  type Glob = '*' | `${Namespace}.*`
  type Negation = `!${EventName | `${Namespace}.*`}`
  type Pattern = EventName | Glob | Negation
  type PatternOver<N extends EventName> = N | `${Namespace<N>}.*` | '*' | Negation
  type Selected<P extends string> = P extends `!${infer Rest}`
    ? Exclude<EventName, Selected<Rest>>
    : Extract<EventName, P extends `${infer Prefix}*` ? `${Prefix}${string}` : P>

  /** Without its index signature, which would swallow the named keys. */
  type NamedFields<T> = { [K in keyof T as string extends K ? never : K]: T[K] }
  type FieldAt<T, K> = T extends unknown ? (K extends keyof T ? T[K] : never) : never

  /** Part of an event. A scalar is compared, a RegExp is tested, a list means any of, and an object is itself a part. */
  type Matcher<E> = {
    readonly [K in AnyKeyOf<NamedFields<E>>]?: MatcherValue<FieldAt<NamedFields<E>, K>>
  } & (string extends AnyKeyOf<E> ? Readonly<Record<string, unknown>> : unknown)
  type MatcherValue<V> = MatcherOne<V> | readonly MatcherOne<V>[]
  type MatcherOne<V, Item = ItemOf<V>> = unknown extends Item
    ? MatcherData
    :
        | Extract<Item, string | number | boolean | null>
        | RegExp
        | ([Extract<Item, object>] extends [never] ? never : Matcher<Extract<Item, object>>)
  type MatcherData =
    string | number | boolean | null | RegExp | readonly MatcherData[] | { readonly [key: string]: MatcherData }
  type ItemOf<V> = V extends readonly (infer Item)[] ? Item : V

  /** Inputs that a hook hears only when its matcher names their plugin. */
  type ByNameOnly<N> = N extends 'ui.render' ? PluginRenderInput : N extends 'state.get' ? StateRefsOf<'engine'> : never
  type MatcherFor<P extends Pattern> = Matcher<
    Args<Selected<P>> | ByNameOnly<Selected<P>> | (P extends 'ui.render' ? { plugin: '*' } : never)
  >

  type NarrowedValue<V, Wanted> = unknown extends V
    ? V
    : Wanted extends readonly (infer One)[]
      ? NarrowedValue<V, One>
      : Wanted extends RegExp | '*'
        ? V
        : V extends readonly unknown[]
          ? V
          : Wanted extends object
            ? V extends object
              ? Narrowed<V, Wanted>
              : never
            : V extends Wanted
              ? V
              : Wanted extends V
                ? Wanted
                : never
  type Misfits<E, M> = {
    [K in keyof M]-?: K extends keyof E ? ([NarrowedValue<E[K], M[K]>] extends [never] ? K : never) : K
  }[keyof M]
  /** The members of `E` that `M` can match, unchanged. */
  type KeptMembers<E, M> = E extends unknown ? ([Misfits<E, M>] extends [never] ? E : never) : never
  type WithMatched<E, M> = E extends unknown
    ? { [K in keyof E]: K extends keyof M ? NarrowedValue<E[K], M[K]> : E[K] }
    : never
  /** The members of `E` that `M` can match, with the matched fields narrowed. */
  type Narrowed<E, M> = WithMatched<KeptMembers<E, M>, M>

  type Candidates<N extends EventName, M> = N extends unknown
    ?
        | Args<N>
        | (M extends { plugin: unknown }
            ? M extends { component: unknown }
              ? ByNameOnly<N>
              : NamedOnly<ByNameOnly<N>, M['plugin']>
            : never)
    : never
  type NamedOnly<E, Plugin> = E extends { plugin: infer Own }
    ? string extends Own
      ? never
      : Own extends ItemOf<Plugin>
        ? E
        : never
    : never
  type MatchedNames<P extends Pattern, M> = P extends EventName ? P : HavingKeys<Selected<P>, keyof M>
  type HavingKeys<N, Keys> = N extends EventName ? ([Keys] extends [AnyKeyOf<Args<N>>] ? N : never) : never
  type KeptEvent<P extends Pattern, M> = KeptMembers<Candidates<MatchedNames<P, M>, M>, M>
  type MatchedEvent<P extends Pattern, M> = WithMatched<KeptEvent<P, M>, M>
  type MatchedResult<P extends Pattern, M> = EventResult<MatchedNames<P, M>>

  type MatchedHook<P extends Pattern, M> = P extends StreamingEventName
    ? MatchedStreamHook<P, M>
    : (
        $: EngineInterface,
        e: Frozen<MatchedEvent<P, M>>,
        next: Next<MatchedNames<P, M>, KeptEvent<P, M>, MatchedResult<P, M>>,
      ) => Awaitable<MatchedResult<P, M>>
  type MatchedStreamHook<P extends StreamingEventName, M> = (
    $: EngineInterface,
    e: Frozen<MatchedEvent<P, M>>,
    next: StreamNext<P, KeptEvent<P, M>, EventResult<P>>,
  ) => StreamHookBody<Chunk<P>, EventResult<P>>
}
