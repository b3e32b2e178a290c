const pass = ($, e, next) => next(e)
export const register = on => {
  on('engine.create', async ($, e, next) => {
    const b = await next(e)
    return { ...b, foo: { bar: async x => b.fs.read('a') } }
  })
  on('foo.bar', pass)
}
