const outcome = promise =>
  promise.then(
    value => ({ value }),
    error => ({ error: error.message }),
  )

export function register(on) {
  const seen = { heard: [] }
  on('session.start', async ($, e, next) => {
    await $.command.register({ name: 'probe', description: 'Runs the probe' })
    seen.early = await outcome($.mcp.call('plugin:probe:tiny', 'echo', { word: 'hi' }))
    return next(e)
  })

  on('classic.Elicitation', ($, e, next) => (seen.heard.push(e), e.message === 'block' ? { block: 'no' } : next(e)))
  on('classic.ElicitationResult', ($, e, next) => (seen.heard.push(e), seen.blocked ? { block: 'no' } : next(e)))

  on('command.run', { command: 'probe' }, async ($, e) => {
    seen.ask = await outcome($.mcp.call('plugin:probe:tiny', 'ask', { message: 'plain' }))
    seen.blocked = await outcome($.mcp.call('plugin:probe:tiny', 'ask', { message: 'block' }))
    seen.late = await outcome($.mcp.call('plugin:probe:tiny', 'ask', { message: 'late' }))
    seen.rich = await outcome($.mcp.call('plugin:probe:tiny', 'rich'))
    seen.empty = await outcome($.mcp.call('plugin:probe:tiny', 'empty'))
    await $.fs.write('out.json', JSON.stringify(seen))
    return { text: 'done' }
  })
}
