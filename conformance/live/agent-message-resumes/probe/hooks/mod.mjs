export function register(on) {
  const seen = {}
  on('agent.spawn', ($, e, next) => ((seen.spawn = e), next(e)))
  on('session.start', async ($, e, next) => {
    await $.command.register({ name: 'probe', description: 'Runs the probe' })
    return next(e)
  })
  on('command.run', { command: 'probe' }, async $ => {
    const { agentId } = await $.agent.spawn({ prompt: 'CHILD' })
    while ((await $.agent.list())[0].status !== 'completed') await $.clock.sleep(50)
    const message = { type: 'user', content: [{ type: 'text', text: 'note' }] }
    seen.append = await $.session.append({ agentId, message }).catch(() => 'refused')
    await $.session.send({ to: { agentId }, text: 'AGAIN' })
    return { text: 'done' }
  })
  on('session.end', async ($, e, next) => {
    await $.fs.write('out.json', JSON.stringify(seen))
    return next(e)
  })
}
