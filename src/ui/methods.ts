// What happens to the screen's calls outside the chain. The test kit has these too, with no screen beneath them.
import type { EventOf } from 'claude-code'
import type { MethodOf, Methods } from '../kernel/events.ts'
import { attempt } from '../kernel/loop/sync-promise.ts'
import { askMethod } from './questions.ts'

const fill: MethodOf<'prompt.fill'> = {
  prepare: (args: EventOf['prompt.fill'], { origin }) => ({ ...args, origin }),
  // Why the box was not filled is the engine's to say, not a hook's.
  send(e, { mod }, proceed) {
    let isEngines = false
    const bottom = mod.kernel.handlerOf('prompt.fill')
    const core: Parameters<typeof proceed>[1] = (passed, call) => {
      isEngines = true
      return bottom?.(passed as never, call) as never
    }
    return attempt(() => proceed(e, bottom && core)).map(({ refusal, ...filled }) => ({
      ...filled,
      ...(isEngines && refusal !== undefined && { refusal }),
    }))
  },
  finish: filled => ({ ...filled, text: '', cursor: 0 }),
}

export const uiMethods = (randomUUID: () => string) =>
  ({
    'prompt.fill': fill,
    'prompt.suggest': { prepare: (args, { origin }) => ({ ...args, origin }) },
    'ui.ask': askMethod(randomUUID),
    'ui.close': { prepare: args => ({ ...args, origin: { kind: 'plugin' } }) },
    'ui.log': { prepare: args => ({ ...args, text: String(args.text) }) },
    'ui.notify': { prepare: (args, { mod }) => ({ title: mod.name, ...args }) },
    'ui.status': { prepare: ({ text }) => ({ text: text === undefined || text === null ? undefined : String(text) }) },
    'ui.toast': {
      prepare: ({ timeoutMs, ...args }) => ({
        ...args,
        ...(typeof timeoutMs === 'number' && { timeoutMs }),
        ...(args.text === undefined && args.key !== undefined
          ? { text: '', isRemoval: true }
          : { text: String(args.text) }),
      }),
    },
  }) satisfies Methods
