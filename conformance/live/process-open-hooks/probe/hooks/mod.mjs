const outcome = promise =>
  promise.then(
    value => ({ value }),
    error => ({ error: error.message }),
  )

export function register(on) {
  const seen = { heard: [] }
  on('session.start', async ($, e, next) => {
    await $.command.register({ name: 'probe', description: 'Runs the probe' })
    return next(e)
  })

  on('process.spawn', async function* ($, e, next) {
    seen.heard.push(e)
    if (e.input === 'secret' || e.argv[0] === 'denied') return { deny: 'not that' }
    if (e.argv[0] === 'faked') {
      yield { stream: 'stdout', text: 'made up' }
      return { value: { code: 3, signal: null } }
    }
    return yield* next(e.input === 'ping' ? { ...e, input: 'pong' } : e)
  })
  on('process.signal', ($, e, next) => ((seen.signal = e), next(e)))

  on('command.run', { command: 'probe' }, async ($, e) => {
    const { token, pid } = await $.process.open({ argv: ['cat'] })
    seen.types = [typeof token, typeof pid]
    await $.process.send({ token, text: 'ping' })
    seen.text = await $.process.read({ token })
    await $.process.send({ token, base64: '/wA=' })
    seen.bytes = await $.process.read({ token, as: 'bytes' })
    await $.process.send({ token, base64: 'aGk=' })
    seen.plain = await $.process.read({ token, as: 'bytes' })
    seen.refused = await outcome($.process.send({ token, text: 'secret' }))
    seen.badSignal = await outcome($.process.signal({ token, signal: 'SIGSEGV' }))
    await $.process.signal({ token, signal: 'SIGINT' })
    seen.exit = await $.process.read({ token })
    seen.after = await outcome($.process.read({ token }))
    seen.closeAfter = await outcome($.process.close({ token }))
    seen.forged = await outcome($.process.read({ token: 'x' }))
    seen.missing = await outcome($.process.open({ argv: ['no-such-program'] }))
    seen.withInput = await outcome($.process.open({ argv: ['true'], input: 'x' }))
    seen.denied = await outcome($.process.open({ argv: ['denied'] }))
    const faked = await $.process.open({ argv: ['faked'] })
    seen.faked = [Object.keys(faked), await outcome($.process.read({ token: faked.token })), await outcome($.process.read({ token: faked.token }))]
    const second = await $.process.open({ argv: ['sleep', '30'] })
    await $.process.end({ token: second.token })
    seen.endTwice = await outcome($.process.end({ token: second.token }))
    seen.sendAfterEnd = await outcome($.process.send({ token: second.token, text: 'x' }))
    const waiting = outcome($.process.read({ token: second.token }))
    await $.clock.sleep(20)
    await $.process.close({ token: second.token })
    seen.waiting = await waiting
    await $.fs.write('out.json', JSON.stringify(seen))
    return { text: 'done' }
  })
}
