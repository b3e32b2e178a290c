export function register(on) {
  const seen = []
  on('plugin.register', { name: 'other' }, ($, e, next) => {
    seen.push(e.provides)
    return next({ ...e, provides: { ...e.provides, hooks: e.provides.hooks.slice(0, 1), skills: [] } })
  })
  on('session.end', async ($, e, next) => {
    await $.fs.write('out.json', JSON.stringify(seen))
    return next(e)
  })
}
