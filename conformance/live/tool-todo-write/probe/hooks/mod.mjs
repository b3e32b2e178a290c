export function register(on) {
  const seen = []
  on('classic.PostToolUse', ($, e, next) => (seen.push(e.tool_response), next(e)))
  on('session.end', async ($, e, next) => {
    await $.fs.write('out.json', JSON.stringify(seen))
    return next(e)
  })
}
