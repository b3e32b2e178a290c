export function register(on) {
  const seen = []
  on('prompt.mention', async ($, e, next) => {
    const result = await next(e)
    seen.push([e.mention, e.offset ?? null, e.limit ?? null, result.type])
    return result
  })
  on('session.end', async ($, e, next) => (await $.fs.write('out.json', JSON.stringify(seen)), next(e)))
}
