const TIMES = 200

async function msEach(call) {
  const began = performance.now()
  for (let n = 0; n < TIMES; n++) await call()
  return (performance.now() - began) / TIMES
}

export function register(on) {
  on('session.start', async ($, e, next) => {
    await $.command.register({ name: 'time', description: 'Times three kinds of call' })
    return next(e)
  })
  on('command.run', { command: 'time' }, async $ => ({
    text: JSON.stringify({
      'model.complete': await msEach(() => $.model.complete({ model: 'haiku', prompt: 'x' })),
      'process.run': await msEach(() => $.process.run(['true'])),
      'fs.exists': await msEach(() => $.fs.exists('x')),
    }),
  }))
}
