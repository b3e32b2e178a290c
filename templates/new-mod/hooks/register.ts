import { atom, type Register, read, update } from 'claude-code'

const MINUTE = 60_000

// State outlives a reload, where a variable would not. Its type is in ../types/index.d.ts.
const minutes = atom({ plugin: 'new-mod', key: 'minutes' } as const, 0)

export const register: Register = on => {
  on('session.start', async ($, e, next) => {
    // A reload ends this timer and raises session.start again.
    $.clock.every(MINUTE, async () => {
      const count = await update($, minutes, before => before + 1)
      $.ui.status(`${count} min`)
    })
    await $.command.register({ name: 'new-mod', description: 'Show how long this session has run' })
    return next(e)
  })

  on('command.run', { command: 'new-mod' }, async $ => ({ text: `Running for ${await read($, minutes)} min` }))
}
