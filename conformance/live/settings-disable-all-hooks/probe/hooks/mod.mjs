export function register(on, options) {
  on('session.start', async ($, e, next) => {
    await $.fs.write('ran', '')
    return next(e)
  })
}
