export function register(on) {
  const seen = []
  on('classic.PreToolUse', async ($, e, next) => {
    const answer = await next(e)
    seen.push(answer)
    return answer
  })
  on('session.end', async ($, e, next) => {
    await $.fs.write('out.json', JSON.stringify(seen))
    return next(e)
  })
}
