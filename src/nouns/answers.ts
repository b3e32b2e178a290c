import type { Fields } from '../api/methods.ts'
import type { Interceptor } from '../kernel/chain/call-path.ts'
import type { Kernel } from '../kernel/kernel.ts'
import { andThen } from '../kernel/loop/sync-promise.ts'
import { jsonCopy } from './json-copy.ts'

function versioned(answer: unknown): unknown {
  if (typeof (answer as Fields | undefined)?.version === 'number') return answer
  throw new Error('a hook answered it without a version')
}

/** A call with `ifVersion` says how it went. Without it, the call resolves to what `plain` makes of the answer. */
const conditional =
  (plain: (answer: unknown) => unknown, complete = (e: Fields): Fields => e): Interceptor<Fields> =>
  (e, _, proceed) =>
    andThen(() => proceed(complete(e)), e.ifVersion === undefined ? plain : versioned)

const nothing = (): undefined => undefined
const asItIs = (answer: unknown): unknown => answer

/** A hook, and so a test's store, gets the value that would come back from disk. */
const asStored = (e: Fields): Fields => ({ ...e, value: jsonCopy(e.value) })

/** `$.agent.spawn` is heard as a call of the Agent tool, and reads that tool's result. */
const spawnAgent: Interceptor<Fields> = ({ subagentType, ...e }, _, proceed) => {
  const description = e.description ?? (e.prompt as string).trim().split(/\s+/, 5).join(' ')
  const input = { ...e, tool: 'Agent', description, run_in_background: true }
  return andThen(
    () => proceed(subagentType === undefined ? input : { ...input, subagent_type: subagentType }),
    answer => {
      const { deny, isError, text, result } = answer as Fields
      if (deny !== undefined || isError) return { deny: deny ?? text }
      const { agentId, resolvedModel }: Fields = Object(result)
      return { model: resolvedModel ?? e.model ?? 'inherit', ...(agentId !== undefined && { agentId }) }
    },
  )
}

/** Hooks hear a plain fetch. Where one of them answers it, the text of its answer is the one chunk. */
const streamHttp =
  (kernel: Kernel): Interceptor<Fields> =>
  ({ as, ...e }, call, proceed) => {
    const bottom = kernel.handlerOf('http.fetch')
    return andThen(
      () => proceed(e, bottom && ((passed: Fields, its) => bottom({ ...passed, as } as never, its))),
      reply => {
        const { text }: Fields = Object(reply)
        if (typeof text !== 'string' || text === '') return reply
        return andThen(
          () => call.emit(as === 'bytes' ? { base64: Buffer.from(text).toString('base64') } : { text }),
          () => ({ ...(reply as Fields), text: '' }),
        )
      },
    )
  }

/** What the caller gets, where that is not simply what the chain answered. */
export function shapeAnswers(kernel: Kernel): void {
  kernel.intercept({
    'agent.spawn': spawnAgent,
    'clock.sleep': (e: Fields, _, proceed) => andThen(() => proceed(e), nothing),
    'fs.remove': conditional(asItIs),
    'fs.write': conditional(asItIs),
    'http.stream': streamHttp(kernel),
    'store.delete': conditional(nothing),
    'store.get': (e: Fields, _, proceed) =>
      e.isVersioned === true ? andThen(() => proceed(e), versioned) : proceed(e),
    'store.set': conditional(nothing, asStored),
  })
}
