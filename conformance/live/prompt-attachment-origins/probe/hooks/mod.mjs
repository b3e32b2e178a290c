export function register(on) {
  const seen = []
  on('classic.SessionStart', () => ({ additionalContext: ['AT START'] }))
  on('prompt.submit', ($, e, next) => next({ ...e, context: ['AT SUBMIT'] }))
  on('tool.call', async ($, e, next) => ({ ...(await next(e)), context: ['AT CALL'] }))
  on('prompt.attachment', { type: 'hook_additional_context' }, ($, e, next) => {
    seen.push(`${e.origin.kind} ${e.origin.event}`)
    return e.origin.event === 'prompt.submit' ? { text: null } : next(e)
  })
  on('session.end', async ($, e, next) => (await $.fs.write('out.json', JSON.stringify(seen)), next(e)))
}
