const outcome = promise =>
  promise.then(
    value => ({ value }),
    error => ({ error: error.message }),
  )

export function register(on) {
  const seen = { heard: [] }
  on('session.start', async ($, e, next) => {
    await $.command.register({ name: 'probe', description: 'Runs the probe' })
    return next(e)
  })

  on('mcp.connect', async ($, e, next) => {
    if (next.origin.plugin === 'engine' && e.server.endsWith('held')) return { value: { isConnected: false, reason: 'disabled', message: 'later' } }
    const r = await next(e)
    if (next.origin.plugin === 'engine') seen.heard.push(e)
    return r
  })
  on('tool.call', async ($, e, next) => {
    if (e.word === 'no') return { deny: 'not that' }
    if (e.word === 'mine') return { result: 'made up' }
    return next(e)
  })

  on('command.run', { command: 'probe' }, async ($, e) => {
    seen.before = (await $.tool.list()).filter(tool => tool.mcp)
    seen.heldCall = await outcome($.mcp.call('plugin:probe:held', 'echo', { word: 'hi' }))
    for (const key of ['tiny', 'held', 'dies', 'plugin:probe:tiny', 'unset', 'same']) seen[key] = await outcome($.mcp.connect(key))
    seen.spelled = await outcome($.mcp.call('plugin_probe_tiny', 'sum', { a: 1, b: 2 }))
    seen.fail = await outcome($.mcp.call('plugin:probe:tiny', 'fail'))
    seen.denied = await outcome($.mcp.call('plugin:probe:tiny', 'echo', { word: 'no' }))
    seen.answered = await outcome($.mcp.call('plugin:probe:tiny', 'echo', { word: 'mine' }))
    seen.env = await outcome($.mcp.call('plugin:probe:tiny', 'env', { tool: 'x' }))
    seen.throws = await outcome($.mcp.call('plugin:probe:tiny', 'throws'))
    seen.exits = await outcome($.mcp.call('plugin:probe:tiny', 'exits'))
    seen.again = await outcome($.mcp.call('plugin:probe:tiny', 'echo', { word: 'again' }))
    await $.fs.write('out.json', JSON.stringify(seen))
    return { text: 'done' }
  })
}
