export function register(on) {
  const seen = {}
  on('session.send', ($, e, next) => ((seen.send ??= e), next(e)))
  on('session.receive', ($, e, next) => ((seen.receive = e), next({ ...e, text: `${e.text} AGAIN` })))
  on('session.start', async ($, e, next) => {
    await $.command.register({ name: 'probe', description: 'Runs the probe' })
    return next(e)
  })
  on('command.run', { command: 'probe' }, async $ => {
    await $.agent.spawn({ prompt: 'CHILD', name: 'kid' })
    await $.clock.sleep(500)
    seen.sent = await $.session.send({ to: 'kid', text: 'HELLO' })
    seen.lost = await $.session.send({ to: 'nobody', text: 'HELLO' })
    await $.fs.write('sent', 'yes')
    return { text: 'done' }
  })
  on('session.end', async ($, e, next) => {
    await $.fs.write('out.json', JSON.stringify(seen))
    return next(e)
  })
}
