const seen = { order: [], results: [], chunks: [] }
const HEARD = /^(prompt\.submit|turn\.complete|tool\.check|classic\.(UserPromptSubmit|PreToolUse|PostToolUse(Failure)?|Stop))$/

export function register(on) {
  on('*', ($, e, next) => {
    if (HEARD.test(next.event)) seen.order.push(next.event)
    if (next.event === 'turn.complete') seen.complete = e
    return next(e)
  })
  on('turn.step', async function* ($, e, next) {
    const stream = next(e)
    for await (const chunk of stream) {
      if (e.index === 0 && chunk.kind !== 'engine') seen.chunks.push(chunk)
      yield chunk
    }
    return stream.result
  })
  on('tool.call', async ($, e, next) => {
    const answer = await next(e)
    seen.results.push(answer)
    if (e.tool !== 'Read') return answer
    return { ...answer, result: { ...answer.result, file: { ...answer.result.file, content: 'rewritten' } } }
  })
  on('session.end', async ($, e, next) => {
    await $.fs.write('out.json', JSON.stringify(seen))
    return next(e)
  })
}
