const seen = {}

async function submitOnce($, name) {
  if (name in seen) return
  seen[name] = 'waiting'
  seen[name] = await $.prompt.submit({ text: `from-${name}` }).then(
    () => 'entered',
    () => 'rejected',
  )
}

export function register(on) {
  on('prompt.submit', ($, e, next) => submitOnce($, 'submit').then(() => next(e)))
  on('tool.call', ($, e, next) => submitOnce($, 'tool').then(() => next(e)))
  on('classic.Stop', ($, e, next) => submitOnce($, 'stop').then(() => next(e)))
  on('turn.complete', ($, e, next) => submitOnce($, 'complete').then(() => next(e)))
  on('session.end', ($, e, next) => $.fs.write('out.json', JSON.stringify(seen)).then(() => next(e)))
}
