export function register(on) {
  on('session.start', async ($, e, next) => {
    await $.command.register({ name: 'probe', description: 'Ends the run with no request' })
    return next(e)
  })
  on('command.run', { command: 'probe' }, () => ({ text: 'done' }))
}
