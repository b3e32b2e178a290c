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
  on('model.fork', ($, e, next) => {
    seen.push(e)
    return e.prompt === 'REFUSE' ? { deny: 'no forks' } : next({ ...e, prompt: 'REWRITTEN' })
  })
  on('command.run', { command: 'probe' }, async $ => {
    seen.push((await $.model.complete({ from: {}, prompt: 'ASK', effort: 'low' })).isAnswered)
    seen.push(await $.model.complete({ from: {}, prompt: 'REFUSE' }).catch(error => error.message))
    return { text: 'done' }
  })
}
