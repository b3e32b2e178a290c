export const register = on => {
  on('engine.create', async ($, e, next) => {
    const b = await next(e)
    if (e.a) return b
    return { ...b, v: {} }
  })
}
