export function register(on) {
  on('classic.SessionStart', () => ({ initialUserMessage: 'BEGIN HERE' }))
}
