const seen = {}

function submit($, name) {
  $.prompt.submit({ text: `from-${name}` }).then(
    () => (seen[name] = 'entered'),
    () => (seen[name] = 'rejected'),
  )
}

const answer = { text: 'done' }

export function register(on) {
  on('session.start', async ($, e, next) => {
    await $.command.register({ name: 'probe', description: 'Submits a prompt, and does not wait for it' })
    return next(e)
  })
  on('command.run', { args: 'sync' }, $ => {
    submit($, 'sync')
    return answer
  })
  on('command.run', { args: 'async' }, async $ => {
    submit($, 'async')
    return answer
  })
  on('command.run', { args: 'microtask' }, async $ => {
    submit($, 'microtask')
    await null
    await null
    return answer
  })
  on('command.run', { args: 'after' }, async $ => {
    await $.clock.now()
    submit($, 'after')
    return answer
  })
  on('command.run', { args: 'call' }, async $ => {
    submit($, 'call')
    await $.clock.now()
    return answer
  })
  on('command.run', { args: 'sleep' }, async $ => {
    submit($, 'sleep')
    await $.clock.sleep(100)
    return answer
  })
  on('command.run', { args: 'report' }, () => ({ text: JSON.stringify(seen) }))
}
