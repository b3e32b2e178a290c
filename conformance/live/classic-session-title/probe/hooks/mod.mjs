export function register(on) {
  const seen = []
  on('classic.SessionStart', () => ({ sessionTitle: 'first' }))
  on('classic.UserPromptSubmit', ($, e) => (seen.push(e.session_title ?? null), { sessionTitle: 'second' }))
  on('session.end', async ($, e, next) => (await $.fs.write('out.json', JSON.stringify(seen)), next(e)))
}
