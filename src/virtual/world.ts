import path from 'node:path'
import type { FieldPath } from '../base/schema.ts'
import { estimateTokens } from '../base/tokens.ts'
import type { ModelRequest } from '../worlds/model.ts'
import { latestText, type ScriptedReply, scriptedModel } from '../worlds/model-script.ts'
import { type VirtualWorld, virtualWorld } from '../worlds/virtual/index.ts'
import { MADE_UP_REPLY, type McpScript } from '../worlds/virtual/mcp.ts'
import { MADE_UP_RESPONSE, type NetworkReply } from '../worlds/virtual/network.ts'
import { type ProcessReply, programOf } from '../worlds/virtual/processes.ts'
import { TokenCounter } from '../worlds/virtual/token-counter.ts'
import type { HttpRequest, ProcessRequest } from '../worlds/world.ts'
import { parseMoment } from './calendar.ts'
import { Conditions } from './conditions.ts'
import type { VirtualSetup } from './schema.ts'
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

/** A turn's prompt, and how many tool calls the model has made for it. */
function progressOf(request: ModelRequest): { prompt: string; steps: number } {
  const { messages } = request
  const isResult = ({ content }: (typeof messages)[number]): boolean =>
    typeof content !== 'string' && content.some(block => block.type === 'tool_result')
  const asked = messages.findLastIndex(message => message.role === 'user' && !isResult(message))
  const prompt = latestText({ ...request, messages: messages.slice(Math.max(asked, 0), asked + 1) })
  return { prompt, steps: messages.slice(asked + 1).filter(({ role }) => role === 'assistant').length }
}

export interface ScriptedWorld {
  readonly world: VirtualWorld
  readonly conditions: Conditions
  readonly unscriptedCalls: UnscriptedCalls
  /** Where each reply that never matched stands in the setup. */
  unusedReplies(): FieldPath[]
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
  const tokenCounter = new TokenCounter(clock)
  const used = new Set<StubRule | undefined>()

  function firstFor<R extends StubRule>(rules: readonly R[] | undefined, subject: string): R | undefined {
    const now = clock.now() - from
    const first = rules?.find(
      rule => subject.includes(rule.match ?? '') && now >= (rule.from ?? 0) && now < (rule.until ?? now + 1),
    )
    used.add(first)
    return first
  }

  function answerProcess({ argv }: ProcessRequest): ProcessReply {
    const rule = firstFor(replies.process, argv.join(' '))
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
    const { prompt, steps } = progressOf(request)
    const rule = firstFor(replies.model, prompt)
    const delayMs = (rule?.takes ?? 0) + conditions.delayOf('model')
    const failure = conditions.failureOf('model')
    if (failure !== undefined) return { status: OVERLOADED, text: failure, delayMs }
    if (!rule) unscriptedCalls.note('model', request.model)
    const tool = request.tools?.length ? rule?.tools?.[steps] : undefined
    const rateLimits = rule?.rateLimits?.map(({ resets, ...limit }) => ({
      ...limit,
      ...(resets !== undefined && { resetsAt: new Date(from + resets).toISOString() }),
    }))
    const text = rule?.text ?? MADE_UP_TEXT
    if (!tool && rule?.status) return { text, status: rule.status, delayMs, rateLimits }
    const usage = { ...tokenCounter.count(request), output_tokens: estimateTokens(tool ?? text), ...rule?.usage }
    return { ...(tool ? { tool: tool.name, input: tool.input } : { text }), delayMs, usage, rateLimits }
  }

  world.model = { ...scriptedModel({ name: 'the scenario', clock, script: answerModel }), maxRows: MAX_ROWS }
  for (const [mod, values] of Object.entries(setup.store ?? {})) world.store.fill(mod, values)
  const unusedReplies = () =>
    Object.entries(replies).flatMap(([list, rules = []]) =>
      rules.flatMap((rule, index) => (used.has(rule) ? [] : [['replies', list, index]])),
    )
  return { world, conditions, unscriptedCalls, unusedReplies }
}

/** Null removes the file. */
export function setFile({ files }: VirtualWorld, file: string, text: string | null): void {
  if (text === null) files.remove(file)
  else files.write(file, Buffer.from(text))
}
