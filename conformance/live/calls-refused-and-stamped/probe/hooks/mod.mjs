const outcomeOf = call => call.then(() => 'resolved', () => 'rejected')

export function register(on) {
  on('session.start', async ($, e, next) => {
    await $.command.register({ name: 'probe', description: 'Runs the probe' })
    return next(e)
  })
  on('command.run', { command: 'probe' }, async $ => {
    const seen = [
      await outcomeOf($.fs.copy('a', 'a')),
      await outcomeOf($.fs.copy('a', 'link')),
      await outcomeOf($.audio.play({ base64: 'AAAA', mime: 'audio/wav' }, { shouldLoop: true })),
      await outcomeOf($.ui.view()),
      await outcomeOf($.ui.view({})),
    ]
    await $.telemetry.log({ to: 'collector', event: 'ran', attributes: { count: 1 } })
    await $.fs.write('out.json', JSON.stringify(seen))
    return { text: 'done' }
  })
}
