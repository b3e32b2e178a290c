// The kit that `plugin test` gives a test file.
declare module 'claude-code/testing' {
  import type * as Api from 'claude-code'

  /** Every plugin loads afresh for each test, at its first call on `$`. Register hooks with `on` before that. */
  const test: (name: string, ...rest: TestRest) => void
  const describe: (name: string, body: () => void) => void
  /** Sets the tier of the mod under test. */
  const tier: (tier: PluginTier) => void
  const expect: Expect
  const mock: Mock

  /** `$` raises events at the top of the chain. Hooks made with `on` stand beneath every plugin. */
  type TestBody = ($: Engine, on: Api.On) => unknown
  type TestRest = readonly [body: TestBody] | readonly [options: TestOptions, body: TestBody]
  type TestOptions = {
    /** The values of the mod's `userConfig`. */
    options?: Api.PluginOptions
    plugins?: readonly Plugin[]
    /** 5,000 by default. */
    timeoutMs?: number
  }
  type PluginTier = Exclude<Api.Tier, 'core'>
  /** A second plugin, written in the test. `register` is loaded from its source text, so it closes over nothing. */
  type Plugin = { name: string; tier?: PluginTier; register: Api.Register }

  type Engine = { [Noun in keyof Api.EventCalls]: EngineNoun<Noun> } & {
    ui: EngineMount & EnginePress & EngineInput & EngineSelect
    classic: EngineClassic
  }
  type EngineNounEvent<Noun extends keyof Api.EventCalls> = Exclude<keyof Api.EventCalls[Noun] & string, 'resolve'>
  type EngineNoun<Noun extends keyof Api.EventCalls> = {
    [Verb in EngineNounEvent<Noun>]: EngineCall<`${Noun}.${Verb}` & Api.EventName>
  }
  /** The kit fills in nothing, so a test gives the whole `e`. */
  type EngineCall<N extends Api.EventName> = N extends 'tool.call'
    ? EngineToolCall
    : N extends 'skill.prompt'
      ? Api.EventCalls['skill']['prompt']
      : N extends 'ui.render'
        ? <C extends Api.RenderComponent>(e: Api.RenderInput<C>) => Promise<Api.RenderElement>
        : (
            e: Api.Args<N>,
          ) => N extends Api.StreamingEventName
            ? Api.HookStream<Api.Chunk<N>, Api.ResultOf[N]>
            : Promise<Api.ResultOf[N]>
  type EngineToolCall = {
    <Name extends string>(e: Api.ToolCallArgs & Api.AgentLoop & { tool: Name }): Promise<Api.ToolCallResult<Name>>
    (e: Api.ToolCallArgs & Api.AgentLoop): Promise<Api.ToolCallResult>
  }
  type ClassicEvent = Exclude<Api.ClassicHookEvent, 'PreToolUse'>
  type ClassicFields<E extends ClassicEvent> = Api.ClassicOwnFields[E] & Partial<Api.BaseHookInput>
  type EngineClassic = { [E in ClassicEvent]: (e: ClassicFields<E>) => Promise<Api.ClassicResultOf[`classic.${E}`]> }

  /** Each of these hooks a noun with `on`, and answers it from memory. */
  type Mock = {
    clock: (on: Api.On, options?: MockClockOptions) => MockClock
    store: (on: Api.On, entries?: Readonly<Record<string, unknown>>) => void
    env: (on: Api.On, variables: Readonly<Record<string, string>>) => void
    session: (on: Api.On) => MockSession
  }
  type MockClockOptions = { now?: number }
  type MockClock = {
    now: () => number
    /** Fires the timers that fall due, in order, and lets each one's work settle. */
    advance: (ms: number) => Promise<void>
    set: (ms: number) => Promise<void>
    /** Waits for the work that needs no time to pass. */
    settle: () => Promise<void>
    sleep: (ms: number) => Promise<void>
  }
  type MockSession = { appended: () => readonly Api.SessionAppendInput[] }

  type Expect = Expecting & Matching
  type Expecting = (received: unknown, message?: string) => Expectation
  type Negatable<M> = M & { not: M }
  type Expectation = Negatable<Matchers> & Record<'resolves' | 'rejects', Negatable<AsyncMatchers>>
  type Checks<Done> = Record<
    'toBe' | 'toEqual' | 'toStrictEqual' | 'toContain' | 'toContainEqual',
    (expected: unknown) => Done
  > &
    Record<`toBe${'Defined' | 'Undefined' | 'Null' | 'NaN' | 'Truthy' | 'Falsy'}`, () => Done> &
    Record<`toBe${'Greater' | 'Less'}Than${'' | 'OrEqual'}`, (bound: number | bigint) => Done> &
    Record<'toStartWith' | 'toEndWith', (text: string) => Done> & {
      toMatch: (pattern: string | RegExp) => Done
      toMatchObject: (part: object) => Done
      toHaveLength: (length: number) => Done
      toHaveProperty: (path: string | readonly string[], value?: unknown) => Done
      toBeInstanceOf: (type: Constructor) => Done
      toThrow: (expected?: ThrowExpectation) => Done
    }
  type Matchers = Checks<void>
  type AsyncMatchers = Checks<Promise<void>>
  type Constructor = abstract new (...args: never[]) => unknown
  type WithMessage = { message: string }
  type ThrowExpectation = string | RegExp | Constructor | WithMessage
  /** Stands for many values inside an expected one. */
  type AsymmetricMatcher = { readonly text: string }
  type Matching = {
    anything: () => AsymmetricMatcher
    any: (type: Constructor) => AsymmetricMatcher
    arrayContaining: (items: readonly unknown[]) => AsymmetricMatcher
    objectContaining: (part: object) => AsymmetricMatcher
    stringContaining: (text: string) => AsymmetricMatcher
    stringMatching: (pattern: string | RegExp) => AsymmetricMatcher
  }

  type EngineMount = {
    /** Draws a site through the plugins, and keeps it drawn. */
    mount: <S extends Api.RenderSurface, C extends Api.RenderComponent>(
      target: MountTarget<S, C>,
    ) => Promise<Mounted<S, C>>
  }
  type MountTarget<
    S extends Api.RenderSurface = Api.RenderSurface,
    C extends Api.RenderComponent = Api.RenderComponent,
  > = Api.WithOptional<Api.RenderInputOf<C, S>, 'requestId'> & { plugin: string }
  type Mounted<
    S extends Api.RenderSurface = Api.RenderSurface,
    C extends Api.RenderComponent = Api.RenderComponent,
  > = DrawingActs<S, C> & ('Client' extends keyof Api.Elements[S] ? ClientActs : unknown)
  type MountedMembers<S extends Api.RenderSurface, C extends Api.RenderComponent = Api.RenderComponent> = DrawingActs<
    S,
    C
  > &
    ClientActs
  /** An act resolves once its handler's work and the redraws have settled. */
  type DrawingActs<S, C extends Api.RenderComponent> = {
    readonly surface: S
    drawn: (scope?: ClientScope) => Promise<Api.RenderElement>
    /** The outermost element that fits. */
    find: (query: ElementQuery) => Promise<FoundElement | undefined>
    findAll: (query: ElementQuery) => Promise<FoundElement[]>
    press: (target: MountPressTarget) => Promise<Api.UiPressResult | undefined>
    input: (target: MountInputTarget) => Promise<Api.UiInputResult | undefined>
    select: (target: MountSelectTarget) => Promise<Api.UiSelectResult | undefined>
    redraw: (props?: Api.RenderPropsOf[C]) => Promise<void>
    keepsBeneath: () => Promise<boolean>
    unmount: () => Promise<void>
  }
  type ClientActs = {
    key: (event: MountKeyEvent) => Promise<void>
    pointer: (event: MountPointerEvent) => Promise<void>
    post: (data: Api.JsonValue, scope?: ClientScope) => Promise<void>
    /** Moves the clock of `surface.every`. */
    advance: (ms: number) => Promise<void>
    resize: (size: MountResizeTarget) => Promise<void>
    setBeneath: (beneath: readonly Api.Beneath[], scope?: ClientScope) => Promise<void>
    setMotionReduced: (isReduced: boolean) => Promise<void>
    setWindowFocused: (isFocused: boolean) => Promise<void>
  }
  type ElementOfAct = Record<keyof ClientActs, 'Client'> & { input: 'Input'; select: 'Select' }
  /** `in` is the key of a `Client`. */
  type ClientScope = { in?: string }
  type ElementQuery = ClientScope & { type?: string; key?: string; text?: string | RegExp }
  type FoundElement = {
    type: string
    key: string | undefined
    text: string
    props: Record<string, unknown>
    children: unknown[]
  }
  type MountPressTarget = { key: string; plugin?: string; link?: Api.PressedLink }
  type MountInputTarget = { key: string; text: string; plugin?: string; kind?: 'change' | 'submit' }
  type MountSelectTarget = { key: string; value: string; plugin?: string }
  type MountKeyEvent = ClientScope & Api.ClientKeyEvent
  type MountPointerEvent = ClientScope & Api.ClientPointerEvent
  type MountResizeTarget = ClientScope & { columns: number; rows: number }

  type InAnyDrawing = { plugin: string; requestId?: string; surface?: Api.RenderSurface }
  type PressTarget = MountPressTarget & InAnyDrawing
  type InputTarget = MountInputTarget & InAnyDrawing
  type SelectTarget = MountSelectTarget & InAnyDrawing
  type EnginePress = { press: (target: PressTarget) => Promise<Api.UiPressResult | undefined> }
  type EngineInput = { input: (target: InputTarget) => Promise<Api.UiInputResult | undefined> }
  type EngineSelect = { select: (target: SelectTarget) => Promise<Api.UiSelectResult | undefined> }
}
