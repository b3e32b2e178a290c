export function register(on) {
  const seen = {}
  on('session.start', async ($, e, next) => {
    await $.tool.register({ name: 'fetch', description: 'Fetches a tool.', isDeferred: false })
    return next(e)
  })
  on('tool.call', ($, e, next) => next({ ...e, note: 'rewritten' }))
  on('tool.check', ($, e, next) => ((seen.check = e), next(e)))
  on('tool.run', ($, e) => ((seen.run = { ...e, shadowed: e.$shadowed }), { result: 'done' }))
  on('classic.PostToolUse', async ($, e, next) => {
    await $.fs.write('seen.json', JSON.stringify({ ...seen, after: e.tool_input }))
    return next(e)
  })
}
