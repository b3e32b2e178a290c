export function register(on) {
  on('agent.offer', { agent: 'scout' }, async ($, e, next) => {
    await $.fs.write('out.json', JSON.stringify(e))
    return next(e)
  })
}
