export const register = on => {
  on('session.start', async ($, e, next) => {
    const n = next as any
    return next(e)
  })
}
