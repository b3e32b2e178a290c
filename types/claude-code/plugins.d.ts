// What a plugin is made of, as `plugin.register` and `plugin validate --json` report it.
declare module 'claude-code' {
  type Names = readonly string[]
  type Launch = { command: string; args?: Names }

  type PluginRegisterInput = {
    name: string
    version?: string
    root: string
    tier: Exclude<Tier, 'core'>
    provenance: string
    requiredByOrganization?: true
    uses: PluginRegisterUses
    provides: PluginProvides
    hosts: PluginHosts
    unread: readonly (keyof PluginProvides)[]
  }
  type PluginRegisterResult = Exclusive<{ allow: true } | { refuse: string }>
  type PluginRegisterUses = {
    events: Names
    calls: Names
    env?: Record<'reads' | 'writes', Names>
    hosts?: Record<'named' | 'unread', Names>
    registers?: Record<'agent' | 'command' | 'tool' | 'unread', Names>
    state?: { reads: readonly StateName[]; writes: readonly StateName[]; kept?: readonly StateName[] }
  }
  type PluginProvides = Record<
    'agents' | 'bin' | 'commands' | 'outputStyles' | 'skills' | 'themes' | 'workflows',
    Names
  > & {
    modules: readonly { path: string }[]
    hooks: readonly PluginHookEntry[]
    monitors: readonly { name: string; command: string }[]
    lspServers: readonly (Launch & { name: string })[]
    mcpServers: readonly { name: string; type: McpTransport | 'mcpb'; target: string; args?: Names }[]
  }
  type PluginHookEntry = { event: string; matcher?: string } & (
    | (Launch & { type: 'command' })
    | { type: 'http'; url: string }
    | { type: 'agent' | 'prompt'; prompt: string }
    | { type: 'mcp_tool'; server: string; tool: string }
  )
  type PluginHosts = {
    named: readonly { host: string; sources: readonly PluginHostSource[] }[]
    unread: readonly { kind: keyof PluginProvides; name?: string; reason: 'process' | 'unlisted' | 'url' }[]
    declared?: { plugin: boolean; servers: Names }
  }
  type PluginHostSource =
    | { type: 'module'; path: string }
    | { type: 'hook'; event: string; matcher?: string }
    | { type: 'mcp'; name: string }
    | { type: 'declared'; server?: string }

  type PluginValidateReport = {
    success: boolean
    strict: boolean
    target: string
    manifest: PluginValidateFile | null
    contents: PluginValidateFile[]
    advice: readonly PluginValidateAdvice[]
    provides: PluginProvides | null
    hosts: PluginHosts | null
    directory: PluginValidateDirectory | null
    runs: Record<string, readonly Record<string, unknown>[]> | null
  }
  type PluginValidateFile = {
    file: string
    type: 'agent' | 'command' | 'hooks' | 'marketplace' | 'mcp' | 'plugin' | 'skill'
    errors: PluginValidateFinding[]
    warnings: PluginValidateFinding[]
    notes: string[]
    modules: PluginValidateModule[] | null
    gatingHooks: PluginValidateGatingHook[]
    wasm: PluginValidateWasm[]
  }
  type PluginValidateFinding = { path: string; message: string; code: string | null }
  type PluginValidateAdvice = { file: string; message: string; installLine: string }
  type PluginValidateModule = {
    module: string
    hooks: readonly PluginValidateHook[]
    uses: Required<PluginRegisterUses>
    nouns: PluginValidateNouns | null
    clients: Names
    shaders: readonly PluginValidateShader[] | null
    nextTo: readonly TargetTier[]
    telemetry: readonly TelemetryDestination[]
    breaksPromptCache: boolean
  }
  type PluginValidateHook = {
    pattern: string
    matcher: PluginValidateMatcher
    defaultKeys: Names
    isGate: boolean
    hasCatch: boolean
  }
  type PluginValidateGatingHook = { module: string; pattern: string; hook: string; hasCatch: boolean }
  type PluginValidateMatcher =
    | { is: string | number | boolean | null }
    | { regex: string; flags: string }
    | { anyOf: PluginValidateMatcher[] }
    | { has: { [key: string]: PluginValidateMatcher } }
    | null
  type PluginValidateNouns = Record<'adds' | 'addsUnlessThere' | 'replaces', Names> & {
    withholds: Names | 'everything'
    streams?: Names
  }
  type PluginValidateDirectory = {
    profile: 'directory' | null
    findings: PluginValidateDirectoryFinding[]
    notes: string[]
    undecided: string[]
    incomplete: boolean
    failure: string | null
  }
  type PluginValidateDirectoryFinding = Record<'code' | 'file' | 'field' | 'message', string> & {
    title: string | null
    fix: string | null
    severity: 'error' | 'warning' | 'info'
    blocking: boolean
    hold: boolean
  }
  type PluginValidateWasm = { module: string; file: PluginValidateWasmFile | null }
  type PluginValidateWasmFile = {
    path: string
    size: number
    sha256: string
    imports: Record<'module' | 'name' | 'kind', string>[]
    exports: Record<'name' | 'kind', string>[]
  }
  type PluginValidateShader = {
    module: string
    verdict: 'any' | 'fast' | 'refused'
    cost: PluginValidateShaderCost | null
    refusal: { line: number | null; message: string } | null
  }
  type PluginValidatePerGpu = { weak: number; fast: number }
  type PluginValidateShaderCost = Record<'bits' | 'bytes' | 'guards' | 'steps', number> & {
    fps: 30 | 60
    sharpness: PluginValidatePerGpu
    dearest: readonly { line: number; share: number }[]
    reads: { pointers: boolean; scene: boolean; values: Names }
    passes: readonly ({ kind: 'buffer' | 'picture' | 'shapes' | 'table'; name: string; line: number } & Record<
      'startMs' | 'frameMs',
      PluginValidatePerGpu
    >)[]
  }
}
