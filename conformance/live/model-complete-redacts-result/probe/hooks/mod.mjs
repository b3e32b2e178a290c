const text = text => ({ type: 'text', text })

export function register(on) {
  on('session.start', async ($, e, next) => {
    await $.command.register({ name: 'probe', description: 'Runs the probe' })
    return next(e)
  })

  on('command.run', { command: 'probe' }, async $ => {
    const prompt = [
      { role: 'user', content: [text('Look it up.')] },
      { role: 'assistant', content: [text('Looking.'), { type: 'tool_use', id: 't1', name: 'find', input: {} }] },
      { role: 'user', content: [{ type: 'tool_result', tool_use_id: 't1', content: 'the key is SECRET' }] },
    ]
    const tools = [{ name: 'find', description: 'Finds', inputSchema: { type: 'object' } }]
    await $.model.complete({ model: 'haiku', prompt, tools })
    return { text: 'done' }
  })
}
