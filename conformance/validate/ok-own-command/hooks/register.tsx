export const register = on => {
  on('command.run', { command: 'own' }, () => ({ text: 'a' }))
  on('command.run', { command: 'other' }, () => ({ text: 'a' }))
  on('session.start', ($, e, n) => $.command.register({ name: 'own' }))
  on('tool.call', { tool: 'mcp__s__t' }, () => ({}))
  on('tool.run', { tool: 'mcp__s__t' }, () => ({}))
  on('turn.start', ($, e, n) => $.tool.register({ name: 't' }))
}
