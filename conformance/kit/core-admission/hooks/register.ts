import type { Register } from 'claude-code'

export const register: Register = on => {
  on('command.run', { command: 'home' }, async $ => ({ text: await $.env.get('HOME') }))
}
