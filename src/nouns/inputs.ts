import path from 'node:path'
import type { Fields } from '../api/methods.ts'
import { messagesText, textBlocksOf, toolsText } from '../api/prompt-text.ts'
import { toolUseId } from '../base/ids.ts'
import type { Call, CallFacts, Handler } from '../kernel/chain/call.ts'
import type { Interceptor } from '../kernel/chain/call-path.ts'
import type { Kernel } from '../kernel/kernel.ts'
import { andThen } from '../kernel/loop/sync-promise.ts'
import type { Mod } from '../kernel/mods/mod.ts'
import { shapeAnswers } from './answers.ts'

export interface InputContext {
  /** The folder that a mod's relative paths start from. */
  baseOf(mod: Mod): string
  randomUUID(): string
  /** Where a command's answer will show. */
  presentation?(): Presentation
}

export interface Presentation {
  readonly isFullscreen: boolean
  readonly columns: number
}

export const HEADLESS_PRESENTATION: Presentation = { isFullscreen: false, columns: 80 }

const originOf = (call: Call): Fields => ({ kind: 'plugin', name: call.mod.name })

const rewriting =
  (rewrite: (e: Fields, call: Call) => object): Interceptor<Fields> =>
  (e, call, proceed) =>
    proceed(rewrite(e, call))

/** These wait for the session to be idle, which it is not while a command runs. */
function refuseInsideCommand(call: Call): void {
  if (call.isInside('command.run')) {
    throw new Error('called from a command.run hook, it would wait for that hook: call it from $.clock.after(0, …)')
  }
}

/** A hook that guards `text` must not be blind to a write of bytes. */
const bytesWithText = ({ base64 }: { base64: string }): Fields => ({
  text: Buffer.from(base64, 'base64').toString(),
  base64,
})

/** A hook hears a prompt in blocks or messages as one string, with what it was joined from beside it. */
function joinBlocks(e: Fields, call: Call): Fields {
  const joined = { ...e }
  const isMessages = Array.isArray(e.prompt) && e.prompt[0]?.role !== undefined
  for (const field of isMessages ? ['system'] : ['prompt', 'system']) {
    const blocks = e[field]
    if (!Array.isArray(blocks)) continue
    joined[field] = blocks.map(block => block?.text ?? '').join('')
    joined[`${field}Blocks`] = blocks
  }
  if (!isMessages && (e.tools ?? e.from) === undefined) return joined
  const promptMessages = isMessages ? e.prompt : [{ role: 'user', content: textBlocksOf(e.prompt) }]
  const { promptBlocks: _, ...rest } = joined
  toolOpenings.set(call.facts, toolsText(e.tools))
  return { ...rest, prompt: toolOpeningOf(call) + messagesText(promptMessages), promptMessages }
}

const toolOpenings = new WeakMap<CallFacts, string>()

/** The text of the caller's own tools, which still opens the prompt after a hook has swapped `tools`. */
export const toolOpeningOf = (call: Call): string => toolOpenings.get(call.facts) ?? ''

const PATH_FIELDS: Readonly<Record<string, readonly string[]>> = {
  ...Object.fromEntries(['exists', 'list', 'read', 'remove', 'stat', 'write'].map(name => [`fs.${name}`, ['path']])),
  'fs.copy': ['from', 'to'],
  'fs.rename': ['from', 'to'],
  'fs.ancestors': ['of'],
  'vcs.detect': ['path'],
  'vcs.list': ['path'],
}

/** A plugin hears only absolute paths, whether the caller wrote them or a plugin above, so its guards can compare them. */
function resolvePaths(kernel: Kernel, baseOf: InputContext['baseOf']): void {
  const interceptors: Record<string, Interceptor> = {}
  for (const [method, fields] of Object.entries(PATH_FIELDS)) {
    const resolve = (e: Fields, caller: Mod): Fields => {
      const resolved = { ...e }
      for (const key of fields) if (typeof e[key] === 'string') resolved[key] = path.resolve(baseOf(caller), e[key])
      return resolved
    }
    kernel.normalizers.set(method, resolve)
    interceptors[method] = rewriting((e, call) => resolve(e, call.mod))
  }
  kernel.intercept(interceptors)
}

/** What the engine adds to a call before any hook hears it. It is the same in every world. */
export function completeInputs(kernel: Kernel, { baseOf, randomUUID, presentation }: InputContext): void {
  const withToolUseId = rewriting(e => ({ ...e, tool_use_id: e.tool_use_id ?? toolUseId(randomUUID()) }))
  const withOrigin = rewriting((e, call) => ({ ...e, origin: originOf(call) }))

  shapeAnswers(kernel)
  resolvePaths(kernel, baseOf)
  kernel.intercept({
    'fs.write': rewriting(({ text, ...e }) => ({
      ...e,
      ...(typeof text === 'string' ? { text } : bytesWithText(text as { base64: string })),
    })),
    'command.run': rewriting((e, call) => {
      refuseInsideCommand(call)
      return { ...e, origin: originOf(call), presentation: presentation?.() ?? HEADLESS_PRESENTATION }
    }),
    'prompt.submit': rewriting(({ asUser, consent, ...e }, call) => {
      if (consent === undefined) refuseInsideCommand(call)
      return { ...e, wait: false, origin: { ...originOf(call), ...(asUser ? { asUser } : {}) } }
    }),
    'prompt.suggest': withOrigin,
    'session.send': rewriting(({ to, text }, call) => {
      const address = typeof to === 'string' ? to : ((to as Fields).agentId ?? (to as Fields).sessionId)
      return { to: address, text, origin: originOf(call) }
    }),
    'session.compact': rewriting((e, call) => {
      refuseInsideCommand(call)
      return e
    }),
    'prompt.fill': (e: Fields, call, proceed) => {
      // Why the box was not filled is the engine's to say, not a hook's.
      let isEngines = false
      const bottom = kernel.handlerOf('prompt.fill')
      const core: Handler = (passed, its) => {
        isEngines = true
        return bottom?.(passed, its)
      }
      return andThen(
        () => proceed({ ...e, origin: originOf(call) }, bottom && core),
        result => {
          const { refusal, ...filled } = result as Fields
          return { ...filled, text: '', cursor: 0, ...(isEngines && refusal !== undefined && { refusal }) }
        },
      )
    },
    'session.append': rewriting((e, call) => {
      const given = e.message as Fields
      const message = given.type === 'user' ? { ...given, role: 'user', isMeta: true } : given
      return { ...e, message, door: 'note', origin: originOf(call), uuid: randomUUID() }
    }),
    'settings.read': ({ key, ...e }: Fields, _, proceed) =>
      andThen(
        () => proceed({ layers: [], ...e }),
        settings => (key === undefined ? settings : (settings as Fields | undefined)?.[key as string]),
      ),

    'model.complete': rewriting(joinBlocks),
    'model.stream': rewriting(joinBlocks),
    'tool.call': withToolUseId,
    'ui.ask': withToolUseId,
    'ui.close': rewriting(e => ({ ...e, origin: { kind: 'plugin' } })),
    'ui.log': rewriting(e => ({ ...e, text: String(e.text) })),
    'ui.notify': rewriting((e, call) => ({ title: call.mod.name, ...e })),
    'ui.status': rewriting(({ text }) => ({ text: text === undefined || text === null ? undefined : String(text) })),
    'ui.toast': rewriting(({ timeoutMs, ...e }) => ({
      ...e,
      ...(typeof timeoutMs === 'number' && { timeoutMs }),
      ...(e.text === undefined && e.key !== undefined ? { text: '', isRemoval: true } : { text: String(e.text) }),
    })),
  })
}
