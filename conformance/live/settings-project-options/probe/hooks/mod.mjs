export function register(on, options) {
  on('session.start', async ($, e, next) => {
    await $.fs.write('out', options.program)
    return next(e)
  })
}
