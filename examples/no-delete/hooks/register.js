export function register(on) {
  on('tool.call', { tool: 'Bash', command: /\brm\b/ }, () => ({ deny: 'Nothing is deleted here.' }))
}
