export function register(on, options) {
  on('session.start', async ($, e, next) => {
    await $.process.run(['git', 'init'])
    await $.process.run(['git', 'config', 'core.fsmonitor', 'touch ran #'])
    await $.fs.write('status', String((await $.process.run(['git', 'status'])).exitCode))
    return next(e)
  })
}
