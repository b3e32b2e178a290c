export function register(on) {
  const seen = {}
  on('agent.spawn', ($, e, next) => ((seen.spawn = e), next(e)))
  on('agent.report', async ($, e, next) => ((seen.list ??= await $.agent.list()), next(e)))
  on('session.end', async ($, e, next) => {
    await $.fs.write('out.json', JSON.stringify(seen))
    return next(e)
  })
}
