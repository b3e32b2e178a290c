export function register(on) {
  let ended
  on('session.end', ($, e, next) => {
    ended = e.sessionId
    return next(e)
  })
  on('turn.complete', async ($, e, next) => {
    const ask = id => $.session.messages({ id }).catch(error => ({ error: error.message }))
    if (ended) await $.fs.write('out.json', JSON.stringify({ saved: await ask(ended), own: (await ask(await $.session.id())).slice(-2), none: await ask('3b241101-e2bb-4255-8caf-4136c566a962') }))
    return next(e)
  })
}
