import type { Register } from 'claude-code'

export const register: Register = on => {
  on('command.run', { command: 'cwd' }, async $ => ({ text: await $.session.cwd().catch(() => 'none') }))
  on('command.run', { command: 'stray' }, $ => {
    void $.session.cwd()
    return { text: '' }
  })
  on('command.run', { command: 'ticks' }, $ => {
    $.clock.every(10, async () => {
      throw new Error('a tick')
    })
    return { text: '' }
  })
}
