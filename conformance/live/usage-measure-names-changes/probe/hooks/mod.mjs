export function register(on) {
  const seen = []
  on('session.start', async ($, e, next) => {
    await $.command.register({ name: 'probe', description: 'Runs the probe' })
    return next(e)
  })
  on('session.end', async ($, e, next) => {
    await $.fs.write('out.json', JSON.stringify(seen))
    return next(e)
  })
  on('session.measure', ($, e, next) => (seen.push(e.changed), next(e)))
  on('command.run', { command: 'probe' }, async $ => {
    const before = await $.session.usage()
    await $.clock.sleep(20)
    await $.model.fork({ prompt: 'ping' })
    const after = await $.session.usage()
    seen.push({ isFree: after.cost.usd === 0, isExtended: after.promptCache?.expiresAt > before.promptCache?.expiresAt })
    return { text: 'done' }
  })
}
