const ask = async ($, prompt) => (await $.model.complete({ model: 'haiku', prompt })).isAnswered

export function register(on) {
  on('session.start', async ($, e, next) => {
    await $.command.register({ name: 'ask', description: 'Asks once' })
    await $.command.register({ name: 'nag', description: 'Asks for ever' })
    return next(e)
  })
  on('command.run', { command: 'ask' }, async $ => ({ text: `answered ${await ask($, 'from-command')}` }))
  on('command.run', { command: 'nag' }, $ => {
    const answers = []
    $.clock.every(300, async () => {
      if (answers.push(await ask($, 'from-timer')) === 5) await $.fs.write('nagged.json', JSON.stringify(answers))
    })
    return { text: 'nagging' }
  })
  on('turn.complete', async ($, e, next) => {
    await $.fs.write('turn.json', JSON.stringify(await ask($, 'from-turn')))
    return next(e)
  })
}
