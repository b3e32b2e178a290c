export function register(on) {
  const seen = {}
  on('*', ($, e, next) => {
    if (/^classic|^agent.report/.test(next.event)) seen[next.event] = e
    return next(e)
  })
  on('session.end', async ($, e, next) => {
    await $.fs.write('out.json', JSON.stringify(seen))
    return next(e)
  })
}
