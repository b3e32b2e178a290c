export function register(on) {
  const seen = []
  on('turn.start', ($, e, next) => ($.clock.after(300, () => $.turn.abort({ turnId: e.turnId })), next(e)))
  on('session.stop', ($, e, next) => (seen.push('stop'), next(e)))
  on('classic.Interrupt', ($, e, next) => (seen.push(`${e.source} ${e.reason} ${e.permission_mode}`), next(e)))
  on('turn.complete', async ($, e, next) => (await $.fs.write('out.json', JSON.stringify([...seen, e.reason])), next(e)))
}
