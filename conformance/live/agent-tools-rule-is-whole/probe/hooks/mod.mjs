export function register(on) {
  on('session.start', async ($, e, next) => {
    await $.agent.register({ name: 'git', description: 'Runs Git', prompt: 'Run Git.', tools: ['Bash(git *)'] })
    return next(e)
  })
}
