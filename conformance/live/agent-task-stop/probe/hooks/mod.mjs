export function register(on) {
  const seen = {}
  on('turn.complete', ($, e, next) => ((seen.reason = e.reason), next(e)))
  on('agent.report', ($, e, next) => ((seen.report = e), next(e)))
  on('session.start', async ($, e, next) => {
    await $.command.register({ name: 'probe', description: 'Runs the probe' })
    return next(e)
  })
  on('command.run', { command: 'probe' }, async $ => {
    seen.direct = await $.tool.call({ tool: 'Agent', prompt: 'p', description: 'd' }).catch(() => 'refused')
    const { agentId } = await $.agent.spawn({ prompt: 'CHILD' })
    await $.clock.sleep(300)
    seen.stop = await $.tool.call({ tool: 'TaskStop', task_id: agentId })
    while (!seen.report) await $.clock.sleep(50)
    return { text: 'done' }
  })
  on('session.end', async ($, e, next) => {
    await $.fs.write('out.json', JSON.stringify(seen))
    return next(e)
  })
}
