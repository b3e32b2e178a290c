export function register(on) {
  on('session.start', async ($, e, next) => {
    await $.command.register({ name: 'probe', description: 'Runs the probe' })
    return next(e)
  })
  on('command.run', { command: 'probe' }, async $ => {
    const { agents, skills } = (await $.session.usage({ breakdown: 'summary' })).context.breakdown
    const { value: servers } = await $.state.get({ plugin: 'engine', key: 'servers' })
    const { value: rules } = await $.state.get({ plugin: 'engine', key: 'rules' })
    const own = skills.skillFrontmatter.filter(skill => skill.source === 'plugin')
    await $.fs.write('out.json', JSON.stringify({ agents, skills: own, servers, rules }))
    return { text: 'done' }
  })
}
