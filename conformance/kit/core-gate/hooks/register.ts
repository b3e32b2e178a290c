import type { Register } from 'claude-code'

export const register: Register = on => {
  on('tool.run', { tool: 'mcp__runner__echo' }, (_, e) => ({ result: `echo ${e.word}` }))
  on('command.run', { command: 'shell' }, async ($, e) => ({
    text: JSON.stringify(await $.tool.call({ tool: 'Bash', command: e.args })),
  }))
}
