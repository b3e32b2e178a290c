export function register(on) {
  const seen = []
  on('skill.prompt', ($, e, next) => (seen.push(e), next(e)))
  on('turn.complete', async ($, e, next) => {
    seen.push((await $.command.list()).find(({ name }) => name === 'sub:two'))
    return next(e)
  })
  on('session.end', async ($, e, next) => {
    await $.fs.write('out.json', JSON.stringify(seen))
    return next(e)
  })
}
