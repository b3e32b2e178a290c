export function register(on) {
  const seen = []
  on('session.start', async ($, e, next) => {
    await $.command.register({ name: 'probe', description: 'Runs the probe' })
    return next(e)
  })
  on('session.end', async ($, e, next) => {
    await $.fs.write('out.json', JSON.stringify(seen))
    return next(e)
  })
  on('http.fetch', async ($, e, next) => {
    if (e.init.body.includes('REFUSE')) return { deny: 'not today' }
    if (e.init.body.includes('ANSWER')) {
      const content = [{ type: 'text', text: 'from the hook' }]
      const usage = { input_tokens: 1, output_tokens: 1 }
      const reply = { id: 'm', type: 'message', role: 'assistant', model: 'x', content, stop_reason: 'end_turn', usage }
      const headers = { 'content-type': 'application/json' }
      return { value: { status: 200, ok: true, headers, text: JSON.stringify(reply) } }
    }
    const answer = await next(e)
    seen.push(e.init.headers['x-api-key'], e.init.headers.authorization ?? null, answer.value)
    return answer
  })
}
