export function register(on) {
  const seen = {}
  on('*', ($, e, next) => {
    if (e.agentId ?? e.agent_id) seen[next.event] = next.origin.plugin
    return next(e)
  })
  on('session.start', async ($, e, next) => {
    await $.command.register({ name: 'probe', description: 'Runs the probe' })
    return next(e)
  })
  on('command.run', { command: 'probe' }, async $ => {
    await $.agent.spawn({ prompt: 'CHILD' })
    return { text: 'done' }
  })
  on('session.end', async ($, e, next) => {
    await $.fs.write('out.json', JSON.stringify(seen))
    return next(e)
  })
}
