export function register(on) {
  const seen = {}
  on('agent.spawn', ($, e, next) => ((seen.spawn = e), next(e)))
  on('session.start', async ($, e, next) => {
    await $.command.register({ name: 'probe', description: 'Runs the probe' })
    return next(e)
  })
  on('command.run', { command: 'probe' }, async $ => {
    await $.agent.spawn({ prompt: 'CHILD', subagentType: 'fork' })
    return { text: 'done' }
  })
  on('session.end', async ($, e, next) => {
    await $.fs.write('out.json', JSON.stringify(seen))
    return next(e)
  })
}
