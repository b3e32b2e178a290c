// A module variable lasts until the mod reloads. Use `$.state` or `$.store` for what must last longer.
let successfulReads = 0

/** @type {import('claude-code').Register} */
export const register = on => {
  // Runs once, before the first prompt, and again whenever the mod reloads.
  on('session.start', async ($, e, next) => {
    await $.command.register({ name: 'readcount', description: 'Show how many Read calls have succeeded' })
    return next(e)
  })

  // `next` runs the tool, so what follows it can see how the call went.
  on('tool.call', { tool: 'Read' }, async (_$, e, next) => {
    const outcome = await next(e)
    if (outcome.deny === undefined && !outcome.isError) successfulReads += 1
    return outcome
  })

  // Answering without `next` ends the chain here: the model is never asked.
  on('command.run', { command: 'readcount' }, () => ({ text: `Successful reads observed: ${successfulReads}` }))
}
