export function register(on) {
  const seen = []
  on('session.start', async ($, e, next) => {
    await $.command.register({ name: 'probe', description: 'Runs the probe' })
    return next(e)
  })
  on('session.end', async ($, e, next) => {
    await $.fs.write('out.json', JSON.stringify(seen))
    return next(e)
  })
  on('classic.PreModelSwitch', ($, e, next) =>
    e.requested_model === 'opus' ? { permissionDecision: 'deny', permissionDecisionReason: 'too dear' } : next(e),
  )
  on('classic.PostModelSwitch', () => ({ additionalContext: ['SWITCHED'] }))
  on('turn.step', async function* ($, e, next) {
    seen.push(e.effort)
    return yield* next(e)
  })
}
