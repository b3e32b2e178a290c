export function register(on) {
  const seen = []

  on('session.end', async ($, e, next) => {
    await $.fs.write('out.json', JSON.stringify(seen))
    return next(e)
  })
}
