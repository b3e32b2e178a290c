const outcome = promise => promise.then(value => ({ value }), error => ({ error: error.message }))

export function register(on) {
  const seen = {}
  on('session.start', async ($, e, next) => {
    await $.command.register({ name: 'probe', description: 'Runs the probe' })
    return next(e)
  })

  on('command.run', { command: 'probe' }, async ($, e) => {
    const calls = {
      noClip: $.audio.play({}),
      twoClips: $.audio.play({ asset: 'a.wav', base64: 'AAAA', mime: 'audio/wav' }),
      outside: $.audio.play({ asset: '../a.wav' }),
      loud: $.audio.play({ asset: 'a.wav' }, { gain: 9 }),
      nul: $.env.set('ZED', 'a\0'),
      long: $.session.redact('a'.repeat(100_001)),
      clip: $.audio.play({ asset: 'a.wav' }),
    }
    const outcomes = Object.entries(calls).map(async ([name, call]) => [name, 'error' in (await outcome(call))])
    seen.isRefused = Object.fromEntries(await Promise.all(outcomes))
    seen.logged = typeof (await $.telemetry.log({ to: 'collector', event: 'kept', attributes: {} }))
    seen.authorized = await $.session.authorize()
    seen.identity = Object.keys(await $.session.identity())
    await $.fs.write('out.json', JSON.stringify(seen))
    return { text: 'done' }
  })
}
