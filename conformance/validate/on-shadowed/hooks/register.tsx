export const register = on => {
  on('session.start', async ($, e, next) => {
    const on = true
    if (on) {
    }
    return next(e)
  })
}
