import { expect, test } from 'vitest'
import { hooking, openAgent } from '../../test/support/agent.ts'
import { commandMod } from '../../test/support/session.ts'

test("a mod's run of a command hears the screen's width", async () => {
  const caller = hooking(
    `on('command.run', { command: 'go' }, ($, e, next) => (e.origin.kind === 'plugin' || $.clock.after(0, () => $.command.run({ command: 'width' })), next(e)))`,
  )
  const width = commandMod(
    'width',
    `if (e.origin.kind === 'plugin') globalThis.heard = e.presentation; return globalThis.heard`,
  )
  const { session, say } = await openAgent([caller, commandMod('go', ''), width])
  session.commands.presentation = { isFullscreen: true, columns: 200 }
  await say('/go', 10)
  expect(JSON.parse((await say('/width')).text).value).toEqual({ isFullscreen: true, columns: 200 })
})
