// Slash commands, settings, skills and telemetry.
declare module 'claude-code' {
  type CoreCommand = {
    /** Adds `/name`. Answer it in a `command.run` hook. */
    register: (command: CommandSpec) => Promise<Disposing<{ command: string }>>
    list: () => Promise<CommandInfo[]>
    run: EventCalls['command']['run']
  }
  type CommandSpec = {
    name: string
    description: string
    argumentHint?: string
    aliases?: readonly string[]
    /** Runs at once, even during a turn. */
    immediate?: true
    isHidden?: true
    isTerminalOnly?: true
    isWorkspaceFree?: true
  }
  type CommandSource = 'builtin' | 'mcp' | 'plugin' | 'user'
  type CommandInfo = { name: string; description: string; source: CommandSource; plugin?: string }
  type CommandPresentation = { columns: number; isFullscreen: boolean; isColorless?: true }
  type CommandRunArgs = { command: string; args?: string }
  type CommandRunInput = { command: string; args: string; origin: PromptOrigin; presentation: CommandPresentation }
  type CommandRunResult = {
    text?: string
    /** Added to the conversation for the model. */
    context?: readonly string[]
    isTextDisplayOnly?: true
    /** The exit status of `-p "/name"`, from 0 to 255. */
    exitCode?: number
    ref?: number
  }
  type CommandDescribeResult = { description: string; argumentHint?: string; isHidden: boolean }
  type CommandDescribeInput = CommandDescribeResult & { command: string; immediate: boolean; provider: Origin }

  type CoreConfig = { list: () => Promise<ConfigRow[]>; set: EventCalls['config']['set'] }
  type ConfigValue = string | number | boolean | readonly string[]
  type ConfigKind = 'boolean' | 'choice' | 'number' | 'text'
  type ConfigOrigin = Kinds<'composer' | 'bridge'> | ByPlugin
  type ConfigRow = ConfigSetArgs & {
    label: string
    description?: string
    kind: ConfigKind
    options?: readonly string[]
    provider: Origin
    isLocked: boolean
  }
  type ConfigSetArgs = { key: string; value: ConfigValue }
  type ConfigSetInput = ConfigSetArgs & { previous: ConfigValue; provider: Origin; origin: ConfigOrigin }
  type ConfigSetResult = ValueOrDeny<ConfigValue>
  type ConfigDescribeResult = { label: string; description?: string; isHidden: boolean }
  type ConfigDescribeInput = ConfigDescribeResult & { key: string; provider: Origin }

  type Settings = Readonly<Record<string, unknown>>
  type SettingsSource = 'user' | 'project' | 'local' | 'flag' | 'policy'
  type SettingsLayerSource = SettingsSource | 'plugin'
  type SettingsLayer = { source: SettingsLayerSource; settings: Settings }
  type SettingsReadInput = { source?: SettingsSource; layers: readonly SettingsLayer[] }
  type SettingsReadArgs = Partial<SettingsReadInput>
  type SettingsKeyRead = { key: string; source?: SettingsSource }
  type SettingsObjectRead = { key?: undefined; source?: SettingsSource }
  type SettingsReadOverloads = {
    (args: SettingsKeyRead): Promise<unknown>
    (args?: SettingsObjectRead): Promise<Settings>
  }

  type SkillSource =
    `${'user' | 'project' | 'policy'}Settings` | 'built-in' | 'mcp' | 'plugin' | 'syncedSkills' | (string & {})
  type SkillFrontmatterValue = JsonValue
  type SkillFrontmatterList = readonly JsonValue[]
  type SkillFrontmatter = { readonly [key: string]: JsonValue }
  type SkillPromptInput = {
    skill: string
    text: string
    source: SkillSource
    frontmatter: SkillFrontmatter
    frontmatterProblem?: string
    pluginName?: string
    path?: string
  }
  type SkillPromptArgs = WithOptional<SkillPromptInput, 'frontmatter' | 'source'>
  type SkillPromptResult = { text: string }

  type AttributionTextKind = 'commit' | 'pr' | 'exemption' | 'remedy'
  type AttributionTextInput = { kind: AttributionTextKind; text: string }
  type AttributionTextResult = { text: string }

  type CoreTelemetry = {
    log: (entry: TelemetryLogArgs) => Promise<void>
    mark: (entry: TelemetryMarkInput) => Promise<void>
  }
  type TelemetryDestination = TelemetryLogInput['to']
  type TelemetryChoice = { value: string; of: readonly string[] }
  type TelemetryProp = number | boolean | TelemetryChoice
  type TelemetryAttribute = ConfigValue
  type TelemetrySpan = { traceId: string; spanId: string; traceFlags: number }
  type TelemetryRowEntry = { to: 'anthropic'; event: string; props?: Readonly<Record<string, TelemetryProp>> }
  type TelemetryRowArgs = WithOptional<TelemetryRowEntry, 'to'>
  type TelemetryRecordArgs = {
    to: 'collector'
    event: string
    attributes?: Readonly<Record<string, TelemetryAttribute>>
  }
  type TelemetryRecordEntry = Required<TelemetryRecordArgs> & { loggedAt: string; span?: TelemetrySpan }
  type TelemetryLogArgs = TelemetryRowArgs | TelemetryRecordArgs
  type TelemetryLogInput = TelemetryRowEntry | TelemetryRecordEntry
  type TelemetryLogResult = ValueOrDeny<undefined>
  type TelemetryMarkKind = 'ok' | 'sad' | 'bad'
  type TelemetryMarkInput = Pick<TelemetryRowEntry, 'props'> & {
    feature: string
    kind: TelemetryMarkKind
    reason?: string
  }
  type TelemetryMarkResult = ValueOrDeny<undefined>
}
