// The calls by which a mod spends at once: completions, compactions and agent CLIs.
import type { EngineInterface, ModelForkResult, On } from 'claude-code'
import { note } from './activity.ts'
import { isAgentCli, programOf } from './agent-cli.ts'
import { charge, type Guard, judge, modOf, type Ruling } from './judge.ts'
import { NO_USAGE } from './prices.ts'

const ABORTED = { value: { isAnswered: false, reason: 'aborted', usage: NO_USAGE } } as const
const CHARACTERS_PER_TOKEN = 4

function chargeReply($: EngineInterface, guard: Guard, ruling: Ruling, reply: ModelForkResult, model: string): void {
  guard.attention.answered(ruling.mod, ruling.cause)
  if ('usage' in reply) charge($, ruling, { model: reply.model ?? model, usage: reply.usage })
}

/** Gives the refusal, if there is one. What an agent CLI costs cannot be seen from here. */
export async function judgeProgram($: EngineInterface, guard: Guard, mod: string, program: string) {
  const ruling = await judge($, guard, mod, program)
  if (ruling.refusal === undefined) charge($, ruling, {})
  return ruling.refusal
}

async function beforeProcess($: EngineInterface, guard: Guard, mod: string, argv: readonly string[]) {
  const program = programOf(argv[0])
  const refusal = isAgentCli(argv) ? await judgeProgram($, guard, mod, program) : undefined
  if (refusal === undefined) note(mod, 'programs', program)
  return refusal
}

export function watchSpending(on: On, guard: Guard): void {
  on('model.complete', async ($, e, next) => {
    const mod = modOf(next.origin)
    if (!mod) return next(e)
    const ruling = await judge($, guard, mod, 'model.complete')
    if (ruling.refusal) return ABORTED
    const answer = await next(e)
    if (answer.value) chargeReply($, guard, ruling, answer.value, e.model)
    return answer
  })

  on('model.fork', async ($, e, next) => {
    const mod = modOf(next.origin)
    if (!mod) return next(e)
    const ruling = await judge($, guard, mod, 'model.fork')
    if (ruling.refusal) return ABORTED
    const answer = await next(e)
    if (answer.value) chargeReply($, guard, ruling, answer.value, await $.session.model())
    return answer
  })

  on('model.classify', async ($, e, next) => {
    const mod = modOf(next.origin)
    if (!mod) return next(e)
    const ruling = await judge($, guard, mod, 'model.classify')
    if (ruling.refusal) return { deny: ruling.refusal }
    const answer = await next(e)
    guard.attention.answered(mod, ruling.cause)
    // Its answer has no usage.
    const usage = { ...NO_USAGE, input_tokens: Math.ceil(e.text.length / CHARACTERS_PER_TOKEN) }
    if (answer.deny === undefined) charge($, ruling, { model: e.options?.model ?? 'haiku', usage })
    return answer
  })

  on('session.compact', async ($, e, next) => {
    const mod = modOf(next.origin)
    // A subagent's own compaction is part of a run that was allowed.
    if (!mod || e.agentId) return next(e)
    const ruling = await judge($, guard, mod, 'session.compact')
    if (ruling.refusal) return { skip: ruling.refusal }
    const answer = await next(e)
    if (answer.skip === undefined) charge($, ruling, { model: await $.session.model(), usage: answer.usage })
    return answer
  })

  on('process.run', async ($, e, next) => {
    const mod = modOf(next.origin)
    if (!mod) return next(e)
    const cause = guard.attention.causeOf(mod)
    const deny = await beforeProcess($, guard, mod, e.argv)
    return deny ? { deny } : next(e).finally(() => guard.attention.answered(mod, cause))
  })

  // It hears `$.process.open` too.
  on('process.spawn', async function* ($, e, next) {
    const mod = modOf(next.origin)
    const deny = mod && (await beforeProcess($, guard, mod, e.argv))
    return deny ? { deny } : yield* next(e)
  })
}
