export function register(on) {
  const result = { stdout: 'OWN', stderr: '', interrupted: false }
  const content = [{ type: 'text', text: 'DRAWN' }]
  on('tool.call', { command: 'one' }, () => ({ result: 'text' }))
  on('tool.run', { command: 'two' }, () => ({ result: { stdout: 'only' } }))
  on('tool.call', { command: 'three' }, () => ({ result, content }))
  on('tool.run', { command: 'four' }, () => ({ result, content }))
  on('classic.PostToolUse', { tool_input: { command: 'echo five' } }, () => ({ updatedToolOutput: 'text' }))
}
