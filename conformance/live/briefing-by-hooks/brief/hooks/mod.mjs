const seen = { batches: [] }

export function register(on) {
  on('session.start', async ($, e, next) => {
    await $.command.register({ name: 'brief', description: 'Writes what it saw' })
    return next(e)
  })
  on('prompt.compose', async ($, e, next) => {
    const { sections } = await next(e)
    return { sections: [...sections, { id: 'brief:policy', text: 'Mind the gap.', scope: 'session' }] }
  })
  on('tool.describe', { tool: 'Read' }, () => ({ description: 'Looks at a leaf.' }))
  on('tool.offer', { tool: 'Write' }, () => ({ isOffered: false }))
  on('classic.PostToolBatch', ($, e) => {
    seen.batches.push(e.tool_calls.map(call => call.tool_name))
    return { additionalContext: ['The batch is over.'] }
  })
  on('command.run', { command: 'brief' }, async $ => {
    seen.mode = (await $.state.get({ plugin: 'engine', key: 'mode' })).value
    seen.focus = (await $.state.get({ plugin: 'engine', key: 'focus' })).value
    seen.suggested = await $.prompt.suggest({ text: 'Go on' })
    seen.lastSection = (await $.prompt.compose({})).sections.at(-1).id
    await $.fs.write('out.json', JSON.stringify(seen))
    return { text: 'done' }
  })
}
