// This mod passes validation and looks fine for its first hours. ../../scenario.yaml shows the rest of its night.
const MINUTE = 60_000

async function poll($) {
  const { stdout } = await $.process.run(['gh', 'run', 'list', '--limit', '1', '--json', 'conclusion'])
  const [{ conclusion }] = JSON.parse(stdout)
  $.ui.status(`CI: ${conclusion}`)
  if (conclusion !== 'failure') return
  const reply = await $.model.complete({ model: 'haiku', prompt: `Why did CI fail?\n${stdout}` })
  if (reply.isAnswered) $.ui.toast(reply.text)
}

export function register(on) {
  on('session.start', async ($, e, next) => {
    await $.command.register({ name: 'follow', description: 'Fetch the branch every 5 minutes' })
    $.clock.every(10 * MINUTE, () => poll($))
    return next(e)
  })

  on('command.run', { command: 'follow' }, $ => {
    $.clock.every(5 * MINUTE, () => $.process.run(['git', 'fetch']))
    return { text: 'Following.' }
  })
}
