const ask = ($, prompt) => $.model.complete({ model: 'haiku', prompt })

export function register(on) {
  const sent = new Set()
  const trying = new Set()
  // Each way of spending goes on until it has once been let through.
  const once = async (name, spend) => {
    if (sent.has(name) || trying.has(name)) return
    trying.add(name)
    if (await spend()) sent.add(name)
    trying.delete(name)
  }
  on('session.start', async ($, e, next) => {
    await $.command.register({ name: 'unused', description: 'Never run' })
    $.clock.every(300, () => once('timer', async () => (await ask($, 'from-timer')).isAnswered))
    const again = () =>
      setTimeout(() => once('timeout', async () => (await ask($, 'from-timeout')).isAnswered).then(again), 400)
    again()
    $.clock.every(500, () => once('prompt', async () => !(await $.prompt.submit({ text: 'from-queue' })).drop))
    $.clock.every(1000, () => $.fs.write('sent.json', JSON.stringify([...sent].sort())))
    return next(e)
  })
}
