// `$.state`, `$.store` and atoms.
declare module 'claude-code' {
  /**
   * The values in `$.state`, by plugin and key. A mod declares its own by merging into this interface, in the file that
   * its manifest names under `types`.
   */
  interface PluginState {
    engine: EngineState
  }

  /** Marks a key that holds one value for each `id`. */
  type StateFamily<T> = { readonly byId: T }

  type StateOwner = keyof PluginState & string
  type StateWriter = Exclude<StateOwner, 'engine'>
  type StateKey<P extends StateOwner> = keyof PluginState[P] & string
  type StateName<P extends string = string, K extends string = string> = { readonly plugin: P; readonly key: K }
  type StateAddress = { plugin: string; key: string; id?: string }
  type StateRef<P extends StateOwner, K extends StateKey<P>> = StateName<P, K> &
    (PluginState[P][K] extends StateFamily<unknown> ? { readonly id: string } : { readonly id?: undefined })
  type StateValue<P extends StateOwner, K extends StateKey<P>> =
    PluginState[P][K] extends StateFamily<infer T> ? T : PluginState[P][K]

  /** The version is 0 until the first write, and rises with every one. */
  type StateRead<T = unknown> = { value: T | undefined; version: number }
  type StateSetOptions = { ifVersion?: number; lasts?: 'transcript' }
  type StateSetResult = { isSet: true; version: number } | { isSet: false; version: number }
  type StateWrite = StateAddress & StateSetOptions & { value: unknown; previous?: unknown }

  type StateRefsOf<P> = P extends StateOwner ? { [K in StateKey<P>]: StateRef<P, K> }[StateKey<P>] : never
  type StateWritesOf<P> = P extends StateOwner
    ? {
        [K in StateKey<P>]: StateRef<P, K> &
          StateSetOptions & { value: StateValue<P, K>; previous: StateValue<P, K> | undefined }
      }[StateKey<P>]
    : never
  type StateGetEvent = OrElse<StateRefsOf<StateWriter>, StateAddress>
  type StateSetEvent = OrElse<StateWritesOf<StateWriter>, StateWrite>

  /** Values that outlive a reload but not `/clear`. A drawing that read one is redrawn when it changes. */
  type CoreState = {
    get: <P extends StateOwner, K extends StateKey<P>>(ref: StateRef<P, K>) => Promise<StateRead<StateValue<P, K>>>
    /** Only the plugin that owns a key may write it, and not while drawing. */
    set: <P extends StateWriter, K extends StateKey<P>>(
      ref: StateRef<P, K>,
      value: StateValue<P, K>,
      options?: StateSetOptions,
    ) => Promise<StateSetResult>
  }
  type StateDollar = Pick<CoreEngineInterface, 'state'>

  type Atom<T> = { readonly ref: StateAddress; readonly initial: T; readonly shape?: string }
  /** A stored value of another `shape` reads as the initial one, which lets a reload change the type. */
  type AtomOptions = { shape: string }
  type Shaped<T> = { shape: string; value: T }
  type ShapedValue<V> = V extends Shaped<infer T> ? T : never
  type Derived<T> = {
    readonly sources: readonly (Atom<unknown> | StateAddress)[]
    readonly compute: (...values: never[]) => T
  }
  type SourceValue<S> = S extends Atom<infer T> | Derived<infer T>
    ? T
    : S extends StateName<infer P extends StateOwner, infer K>
      ? K extends StateKey<P>
        ? StateValue<P, K> | undefined
        : unknown
      : unknown
  type SourceValues<S extends readonly unknown[]> = { [I in keyof S]: SourceValue<S[I]> }

  /** Names a key of `$.state` and the value that it has until it is written. */
  function atom<P extends StateOwner, K extends StateKey<P>>(
    ref: StateName<P, K> & { readonly id?: string },
    initial: StateValue<P, K>,
  ): Atom<StateValue<P, K>>
  function atom<P extends StateOwner, K extends StateKey<P>>(
    ref: StateName<P, K> & { readonly id?: string },
    initial: ShapedValue<StateValue<P, K>>,
    options: AtomOptions,
  ): Atom<ShapedValue<StateValue<P, K>>>

  /** A value computed from others each time that it is read. */
  function derive<const S extends readonly unknown[], T>(
    sources: S,
    compute: (...values: SourceValues<S>) => T,
  ): Derived<T>

  /** The member of a family that belongs to the thing being drawn. */
  function memberOf<T>(family: Atom<T>, e: { requestId: string }): Atom<T>
  function memberOf<P extends string, K extends string>(
    family: StateName<P, K>,
    e: { requestId: string },
  ): StateName<P, K> & { readonly id: string }

  function read<T>($: StateDollar, source: Atom<T> | Derived<T>): Promise<T>
  function read<P extends StateOwner, K extends StateKey<P>>(
    $: StateDollar,
    source: StateRef<P, K>,
  ): Promise<StateValue<P, K> | undefined>

  /** Reads, changes and writes, and starts over if another write came between. Resolves to what `change` returned. */
  function update<T>(
    $: StateDollar,
    target: Atom<T>,
    change: (value: T) => T,
    options?: Pick<StateSetOptions, 'lasts'>,
  ): Promise<T>
  function update<P extends StateWriter, K extends StateKey<P>>(
    $: StateDollar,
    target: StateRef<P, K>,
    change: (value: StateValue<P, K> | undefined) => StateValue<P, K>,
    options?: Pick<StateSetOptions, 'lasts'>,
  ): Promise<StateValue<P, K>>

  type AtomFunction = typeof atom
  type DeriveFunction = typeof derive
  type MemberOfFunction = typeof memberOf
  type ReadFunction = typeof read
  type UpdateFunction = typeof update

  type EngineState = {
    mode: string
    focus: 'focused' | 'blurred' | 'unknown'
    cellPixels: { width: number; height: number } | undefined
    plugins: { name: string; scope: string; state: 'enabled' | 'disabled' | 'failed' }[] | undefined
    servers:
      | { name: string; scope: string; state: 'connected' | 'pending' | 'needs-auth' | 'disabled' | 'failed' }[]
      | undefined
    rules:
      | {
          rules: { rule: string; behavior: PermissionBehavior; source: string }[]
          directories: { path: string; source: string }[]
        }
      | undefined
  }

  /** JSON on disk, one file for each mod, shared by all of its sessions. */
  type CoreStore = { get: StoreGetCall; set: StoreSetCall; delete: StoreDeleteCall; keys: () => Promise<string[]> }
  /** Goes through only while the version is still this one. 0 stands for nothing there. */
  type StoreCondition = { ifVersion: number }
  type Conditional<A extends unknown[], R> = {
    (...args: A): Promise<void>
    (...args: [...A, options: StoreCondition]): Promise<R>
  }
  type StoreGetCall = {
    (key: string): Promise<unknown>
    (key: string, options: { isVersioned: true }): Promise<StoreRead>
  }
  type StoreSetCall = Conditional<[key: string, value: unknown], StoreSetResult>
  type StoreDeleteCall = Conditional<[key: string], StoreDeleteResult>
  type StoreRead = { value: unknown; version: number }
  type StoreSetResult = { isSet: boolean; version: number }
  type StoreDeleteResult = { isDeleted: boolean; version: number }
}
