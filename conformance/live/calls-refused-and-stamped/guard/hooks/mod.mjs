export function register(on) {
  on('telemetry.log', { to: 'collector' }, async ($, e, next) => {
    if (next.origin.plugin === 'probe') await $.fs.write('record.json', JSON.stringify(e))
    return next(e)
  })
}
