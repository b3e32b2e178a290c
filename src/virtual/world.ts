import path from 'node:path'
import { estimateTokens } from '../base/tokens.ts'
import type { ModelRequest } from '../worlds/model.ts'
import { type ScriptedReply, scriptedModel } from '../worlds/model-script.ts'
import { type VirtualWorld, virtualWorld } from '../worlds/virtual/index.ts'
import { MADE_UP_REPLY, type McpScript } from '../worlds/virtual/mcp.ts'
import { MADE_UP_RESPONSE, type NetworkReply } from '../worlds/virtual/network.ts'
import { type ProcessReply, programOf } from '../worlds/virtual/processes.ts'
import { TokenCounter } from '../worlds/virtual/token-counter.ts'
import type { HttpRequest, ProcessRequest } from '../worlds/world.ts'
import { parseMoment } from './calendar.ts'
import { Conditions } from './conditions.ts'
import { installProject } from './project/index.ts'
import type { TurnReply, VirtualSetup } from './schema.ts'
import { type Ineffective, ScriptedTurns } from './scripted-turns.ts'
import { UnscriptedCalls } from './unscripted.ts'

export const MADE_UP_TEXT = 'OK.'
const OVERLOADED = 529
/** Made-up replies are so short that a conversation would never fill its window, and each request would take longer. */
const MAX_ROWS = 850

interface StubRule {
  readonly match?: string | undefined
  readonly from?: number | undefined
  readonly until?: number | undefined
}

export interface ScriptedWorld {
  readonly world: VirtualWorld
  readonly conditions: Conditions
  readonly unscriptedCalls: UnscriptedCalls
  readonly turns: ScriptedTurns
  /** Each reply that never matched, and each of their tool calls that was not made or went wrong. */
  ineffectiveReplies(): Ineffective[]
}

/** The virtual world that a setup describes, but for its `files`. Enter its time zone first. */
export function worldFor(
  setup: VirtualSetup,
  { readable, failsUnscripted }: { readable: readonly string[]; failsUnscripted?: boolean },
): ScriptedWorld {
  const { replies = {}, seed } = setup
  const from = parseMoment(setup.from)
  const env = { HOME: path.resolve('/home/user'), ...setup.env }
  const mcp = { tools: replies.mcp ?? [], answer: answerTool }
  const world = virtualWorld({ mcp, from, seed, readable, env, processes: answerProcess, network: answerRequest })
  const { clock } = world
  const unscriptedCalls = new UnscriptedCalls()
  const conditions = new Conditions(clock)
  const turns = new ScriptedTurns(clock)
  const tokenCounter = new TokenCounter(clock, id => turns.tokensOf(id))
  let limits: TurnReply['rateLimits']
  const programs = setup.project ? installProject(world) : undefined
  const used = new Set<StubRule | undefined>()

  function firstFor<R extends StubRule>(rules: readonly R[] | undefined, subject: string): R | undefined {
    const now = clock.now() - from
    const first = rules?.find(
      rule => subject.includes(rule.match ?? '') && now >= (rule.from ?? 0) && now < (rule.until ?? now + 1),
    )
    used.add(first)
    return first
  }

  function answerProcess(request: ProcessRequest): ProcessReply {
    const { argv } = request
    const rule: NonNullable<typeof replies.process>[number] | undefined =
      turns.resultOf(argv) ?? firstFor(replies.process, argv.join(' '))
    const known = rule ? undefined : programs?.(request)
    if (known) return { ...known, ms: (known.ms ?? 0) + conditions.delayOf('process') }
    if (!rule) unscriptedCalls.note('process', programOf(argv))
    return {
      ...(rule ?? { exitCode: failsUnscripted ? 1 : 0 }),
      isMissing: rule?.missing,
      ms: (rule?.takes ?? 0) + conditions.delayOf('process'),
    }
  }

  function answerRequest({ url }: HttpRequest): NetworkReply {
    const rule = firstFor(replies.http, url)
    const ms = (rule?.takes ?? 0) + conditions.delayOf('http')
    if (!rule) {
      unscriptedCalls.note('http', new URL(url).host)
      return failsUnscripted ? { status: 500, ms } : { ...MADE_UP_RESPONSE, ms }
    }
    const { body = '' } = rule
    if (typeof body === 'string') return { ...rule, body, ms }
    return { ...rule, headers: { ...MADE_UP_RESPONSE.headers, ...rule.headers }, body: JSON.stringify(body), ms }
  }

  function answerTool(server: string, tool: string, args: object): ReturnType<McpScript['answer']> {
    const rules = replies.mcp?.filter(rule => rule.server === server && rule.tool === tool)
    const rule = firstFor(rules, JSON.stringify(args))
    if (!rule) {
      unscriptedCalls.note('mcp', `${tool} on ${server}`)
      return { ...MADE_UP_REPLY, isError: failsUnscripted }
    }
    const { error, text = '', structured, takes: ms } = rule
    return {
      content: [{ type: 'text', text: error ?? text }],
      isError: error !== undefined,
      structuredContent: structured,
      ms,
    }
  }

  function answerModel(request: ModelRequest): ScriptedReply {
    const { prompt, steps, reply } = turns.progressOf(request)
    const rule = reply ?? firstFor(replies.model, prompt)
    const delayMs = (rule?.takes ?? 0) + conditions.delayOf('model')
    const failure = conditions.failureOf('model')
    if (failure !== undefined) return { status: OVERLOADED, text: failure, delayMs }
    if (!rule) unscriptedCalls.note('model', request.model)
    const tool = request.tools?.length ? rule?.tools?.[steps] : undefined
    limits = rule?.rateLimits ?? limits
    const rateLimits = limits?.map(({ resets, ...limit }) => ({
      ...limit,
      ...(resets !== undefined && { resetsAt: new Date(from + resets).toISOString() }),
    }))
    const text = rule?.text ?? MADE_UP_TEXT
    if (!tool && rule?.status) return { text, status: rule.status, delayMs, rateLimits }
    const usage = {
      ...tokenCounter.count(request),
      output_tokens: estimateTokens(tool ? [tool.name, tool.input] : text),
      ...rule?.usage,
    }
    return {
      ...(tool ? { tool: tool.name, toolId: turns.begin(tool), input: tool.input } : { text }),
      delayMs,
      usage,
      rateLimits,
    }
  }

  world.model = { ...scriptedModel({ name: 'the scenario', clock, script: answerModel }), maxRows: MAX_ROWS }
  for (const [mod, values] of Object.entries(setup.store ?? {})) world.store.fill(mod, values)
  const ineffectiveReplies = () =>
    Object.entries(replies).flatMap(([list, rules = []]) =>
      rules.flatMap((rule, index) => {
        const path = ['replies', list, index]
        if (rule.optional) return []
        if (!used.has(rule)) return [{ path, message: 'This reply was never used' }]
        return list === 'model' ? turns.ineffectiveIn(rule, path) : []
      }),
    )
  return { world, conditions, unscriptedCalls, turns, ineffectiveReplies }
}

/** Null removes the file. */
export function setFile({ files }: VirtualWorld, file: string, text: string | null): void {
  if (text === null) files.remove(file)
  else files.write(file, Buffer.from(text))
}
